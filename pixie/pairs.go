package pixie

import (
	"sync"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/parallel"
)

// pairs keeps rows of mass(i)·T(i,j) that are far shorter than the baskets that they sum. Those are
// some bestsellers' rows or, where many buyers share few items, all. They take less memory than the graph.
type pairs struct {
	rows     lazy[sparse.PackedRow]
	complete func() bool // whether all rows are kept
	findAll  func()
}

func (c *chain) newPairs() pairs {
	items := c.graph.Items.Len()
	if items > sparse.MaxPackedWidth {
		return pairs{complete: func() bool { return false }}
	}
	return pairs{make(lazy[sparse.PackedRow], items), sync.OnceValue(c.pairsFit), sync.OnceFunc(c.findAllPairs)}
}

// pairsFit reports whether there are fewer pairs of items than edges, judging by a sample.
func (c *chain) pairsFit() bool {
	items, room := len(c.mass), len(c.graph.Baskets.Columns)
	stride, trip := items/128+1, c.newFirstTrip(1)
	for item := stride / 2; item < items && room > 0; item += stride {
		holders, weights := c.graph.Holders.Row(item)
		trip.spreadBaskets(holders, weights, 1)
		room -= stride * len(trip.Touched)
		for _, giant := range trip.owing {
			room -= stride * c.graph.Baskets.Len(trip.giants.first+int(giant))
		}
		trip.reset()
	}
	return room > 0
}

func (c *chain) keepsPairsOf(item uint32) bool {
	const worthKeeping = 16 // additions for each item that a row could hold
	holders, _ := c.graph.Holders.Row(int(item))
	items := len(c.pairs.rows)
	return items > 0 && int(item) < len(c.graph.Baskets.Columns)/(2*items) && c.additions(holders) > worthKeeping*items || c.pairs.complete()
}

func (c *chain) findAllPairs() {
	trips := parallel.PerWorker(func() *firstTrip { return c.newFirstTrip(0) })
	parallel.Do(len(c.mass), 4, func(worker, from, to int) {
		for item := from; item < to; item++ {
			c.pairs.rows.of(uint32(item), trips(worker).findPairs)
		}
	})
}

func (f *firstTrip) findPairs(item uint32) *sparse.PackedRow {
	if f.whole == nil {
		f.whole = f.chain.newFirstTrip(0)
	}
	defer f.whole.reset()
	holders, weights := f.chain.graph.Holders.Row(int(item))
	f.whole.spreadBaskets(holders, weights, 1)
	return f.whole.Pack()
}

// multiplyPairs sets dst(j) to Σ src(i)·mass(i)·T(i,j) in each lane, on one thread.
func (c *chain) multiplyPairs(dst, src sparse.Panel) {
	if !c.pairs.complete() {
		sparse.MultiplyGram(dst, c.graph.Baskets, c.flow, src)
		return
	}
	c.pairs.findAll()
	lines, columns := src.Matrix(), make([]uint32, len(src))
	for item := range dst {
		kept := c.pairs.rows[item].Load()
		sparse.Combine(dst[item][:], kept.Columns(columns), kept.Values, lines)
	}
}
