package clitest

import (
	"math/rand/v2"
	"time"
)

// Purchase is a row of an input with the default column names.
type Purchase struct {
	User  int64     `parquet:"user_id"`
	Item  int64     `parquet:"item_id"`
	Order int64     `parquet:"order_id"`
	Time  time.Time `parquet:"purchased_at,timestamp(millisecond)"`
}

// Shop invents purchases of 400 items, an order an hour from the start of 2025. The seed decides
// which items go together, so two seeds give unrelated lists.
func Shop(seed uint64, orders int) []Purchase {
	const items, shelfSize, basketSize = 400, 10, 4
	random := rand.New(rand.NewPCG(seed, 0))
	shelves := random.Perm(items)
	var rows []Purchase
	for order := range int64(orders) {
		shelf := shelves[random.IntN(items/shelfSize)*shelfSize:]
		at := time.Date(2025, time.January, 1, int(order), 0, 0, 0, time.UTC)
		user := random.Int64N(int64(orders))
		for _, place := range random.Perm(shelfSize)[:basketSize] {
			rows = append(rows, Purchase{1 + user, int64(shelf[place]), 1 + order, at})
		}
	}
	return rows
}
