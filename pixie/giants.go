package pixie

import (
	"sort"
	"sync"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/seq"
)

// giants are the baskets too long to spread whole: one of n items costs n² when each of them is a query.
// A trip spreads only a giant's two ends: its bestsellers, which later trips favour, and its rarest items,
// which the penalty favours. It adds the middle afterwards, for the few items that turn out to matter.
type giants struct {
	first   int                     // the number of the first such basket
	end     uint32                  // how many items each end has
	middles *sparse.Matrix[float32] // items × giants; nil if there are none
}

// giantLength is the longest basket that is spread whole, given the length of an end.
func giantLength(end int) int { return max(1024, 16*end) }

// giantCache keeps the giants for each length of an end, since all workers need the same.
type giantCache struct {
	sync.Mutex
	byEnd map[int]giants
}

// giantsWithEnds returns the giants whose ends have that length. With 0, no basket is one.
func (c *chain) giantsWithEnds(end int) giants {
	c.giants.Lock()
	defer c.giants.Unlock()
	if _, known := c.giants.byEnd[end]; !known {
		c.giants.byEnd[end] = findGiants(c.graph.Baskets, end)
	}
	return c.giants.byEnd[end]
}

func findGiants(baskets *sparse.Matrix[float32], end int) giants {
	g := giants{first: sort.Search(baskets.Height(), func(b int) bool { return end > 0 && baskets.Len(b) > giantLength(end) }), end: uint32(end)}
	if g.first == baskets.Height() {
		return g
	}
	middles := &sparse.Matrix[float32]{Width: baskets.Width, Starts: []uint32{0}}
	for basket := g.first; basket < baskets.Height(); basket++ {
		items, weights := baskets.Row(basket)
		middles.Columns = append(middles.Columns, items[end:len(items)-end]...)
		middles.Values = append(middles.Values, seq.Span(weights, end, len(items)-end)...)
		middles.Starts = append(middles.Starts, uint32(len(middles.Columns)))
	}
	g.middles = middles.Transpose()
	return g
}
