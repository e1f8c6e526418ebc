package bipartite

import (
	"math"
	"math/bits"
	"slices"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/radix"
)

// FromMatrix returns the graph of a buyers × items matrix of positive weights, which it leaves as
// it is. Row r stands for copies[r] buyers, or for one if copies is nil. Empty rows are dropped.
// Every item is kept, but is numbered anew: Items.Match tells how.
func FromMatrix(items *ids.Table, buyers *sparse.Matrix[float32], copies []uint32) *Graph {
	return canonical(items, buyers.Clone(), copies, func(uint32) bool { return true })
}

// Buyers returns the number of buyers.
func (g *Graph) Buyers() int { return sum(g.Copies) }

// Edges returns the number of distinct pairs of a buyer and an item.
func (g *Graph) Edges() int { return sum(g.ItemBuyers) }

func sum(counts []uint32) (total int) {
	for _, count := range counts {
		total += int(count)
	}
	return total
}

// canonical numbers items and baskets as Graph describes, and uses up buyers.
// An item that nobody bought stays only if keepUnsold says so.
func canonical(items *ids.Table, buyers *sparse.Matrix[float32], copies []uint32, keepUnsold func(item uint32) bool) *Graph {
	if !slices.ContainsFunc(buyers.Values, func(weight float32) bool { return weight != 1 }) {
		buyers.Values = nil
	}
	copies = dropEmptyRows(buyers, copies)
	counts, places := countBuyers(buyers, copies), items.Places()
	order, _ := radix.Order(items.Len(), func(_ int, elements []uint32, words []uint64) bool {
		for i, item := range elements {
			words[i] = uint64(^counts[item])<<32 | uint64(places[item])
		}
		return true
	})
	order = slices.DeleteFunc(order, func(item uint32) bool { return counts[item] == 0 && !keepUnsold(item) })

	g := &Graph{Items: items.Select(order), ItemBuyers: make([]uint32, len(order))}
	labels := make([]uint32, items.Len())
	for number, item := range order {
		labels[item], g.ItemBuyers[number] = uint32(number), counts[item]
	}
	buyers.Relabel(labels, len(order))
	g.Baskets, g.Copies = distinctBaskets(buyers, copies)
	buyers.Discard()
	g.Holders = g.Baskets.Transpose()
	return g
}

// dropEmptyRows returns the copies of the rows that stay.
func dropEmptyRows(buyers *sparse.Matrix[float32], copies []uint32) (staying []uint32) {
	for row, count := range copies {
		if buyers.Len(row) > 0 {
			staying = append(staying, count)
		}
	}
	starts := slices.Compact(buyers.Starts)
	memory.Discard(buyers.Starts[len(starts):])
	buyers.Starts = starts
	return staying
}

// countBuyers returns how many buyers each item has.
func countBuyers(buyers *sparse.Matrix[float32], copies []uint32) []uint32 {
	return countInParallel(buyers.Width, buyers.Height(), 1<<13, func(counts []uint32, from, to int) {
		if copies == nil {
			for _, item := range buyers.Columns[buyers.Starts[from]:buyers.Starts[to]] {
				counts[item]++
			}
			return
		}
		for buyer := from; buyer < to; buyer++ {
			items, _ := buyers.Row(buyer)
			for _, item := range items {
				counts[item] += copies[buyer]
			}
		}
	})
}

// countInParallel has tally raise some counters for each span of 0 to count, and returns their totals.
func countInParallel(counters, count, span int, tally func(counts []uint32, from, to int)) []uint32 {
	partial := make([][]uint32, parallel.Workers())
	parallel.Do(count, span, func(worker, from, to int) {
		if partial[worker] == nil {
			partial[worker] = make([]uint32, counters)
		}
		tally(partial[worker], from, to)
	})
	total := make([]uint32, counters)
	for _, counts := range partial {
		for i, count := range counts {
			total[i] += count
		}
	}
	return total
}

// distinctBaskets sorts the rows by length and content, and merges those that are equal.
func distinctBaskets(buyers *sparse.Matrix[float32], copies []uint32) (*sparse.Matrix[float32], []uint32) {
	order, repeats := radix.Order(buyers.Height(), basketWords(buyers))
	defer memory.Discard(order)
	distinct, merged := order[:0], memory.Make[uint32](len(order))[:0]
	for place, buyer := range order {
		count := uint32(1)
		if copies != nil {
			count = copies[buyer]
		}
		if repeats[place] {
			merged[len(merged)-1] += count
		} else {
			distinct, merged = append(distinct, buyer), append(merged, count)
		}
	}
	return buyers.TakeRows(distinct), merged
}

// basketWords spells a row as its length, then its items, several to a word, then its weights.
func basketWords(buyers *sparse.Matrix[float32]) radix.Words {
	itemBits := max(bits.Len(uint(buyers.Width)), 1)
	itemsPerWord := 64 / itemBits
	return func(depth int, rows []uint32, words []uint64) bool {
		length := buyers.Len(int(rows[0]))
		itemWords := (length + itemsPerWord - 1) / itemsPerWord
		switch {
		case depth == 0:
			for i, row := range rows {
				words[i] = uint64(buyers.Len(int(row)))
			}
		case depth <= itemWords:
			from := (depth - 1) * itemsPerWord
			to := min(from+itemsPerWord, length)
			// The first two loops overlap the cache misses that the third would wait for one by one.
			for i, row := range rows {
				words[i] = uint64(buyers.Starts[row]) + uint64(from)
			}
			for i, at := range words {
				words[i] = at | uint64(buyers.Columns[at])<<32
			}
			for i, at := range words {
				word := at >> 32
				for _, item := range buyers.Columns[uint32(at):][1 : to-from] {
					word = word<<(itemBits%64) | uint64(item)
				}
				words[i] = word
			}
		case buyers.Values != nil && depth <= itemWords+length:
			for i, row := range rows {
				words[i] = uint64(math.Float32bits(buyers.Values[int(buyers.Starts[row])+depth-itemWords-1]))
			}
		default:
			return false
		}
		return true
	}
}
