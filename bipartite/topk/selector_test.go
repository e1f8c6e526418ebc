package topk_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alsobought/alsobought/bipartite/topk"
)

func ExampleSelector() {
	best := topk.NewOrder([]uint32{3, 2, 1, 0}).Selector()
	best.Reset(2)
	for item, score := range []float32{0.5, 0.1, 0.5, 0} {
		best.Add(uint32(item), score)
	}
	for _, entry := range best.Append(nil) {
		fmt.Println(entry.Item, entry.Score)
	}
	// Output:
	// 2 0.5
	// 0 0.5
}

func TestSelectorMatchesAFullSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		count, k := random.IntN(400), 1+random.IntN(60)
		places := make([]uint32, count)
		for item, place := range random.Perm(count) {
			places[item] = uint32(place)
		}
		best := topk.NewOrder(places).Selector()
		best.Reset(k)
		var want []topk.Entry
		for item := range uint32(count) {
			score := float32(random.IntN(30) - 3)
			if score == -3 {
				score = float32(math.NaN())
			}
			best.Add(item, score)
			if score > 0 {
				want = append(want, topk.Entry{Item: item, Score: score})
			}
		}
		slices.SortFunc(want, func(a, b topk.Entry) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(places[a.Item], places[b.Item]))
		})
		if got := best.Append(nil); !slices.Equal(got, want[:min(k, len(want))]) {
			t.Fatalf("the best %d of %d: got %v, want the first of %v", k, count, got, want)
		}
	}
}
