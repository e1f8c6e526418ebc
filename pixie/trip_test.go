package pixie

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/internal/seq"
)

// skewedChain has baskets of the given lengths in turn. Each holds item 0, and favours low ids.
func skewedChain(baskets, items int, lengths ...int) *chain {
	random := rand.New(rand.NewPCG(5, 6))
	held, weights := make([][]int64, baskets), make([][]float32, baskets)
	for basket := range held {
		held[basket], weights[basket] = []int64{0}, []float32{1}
		for range lengths[basket%len(lengths)] {
			held[basket] = append(held[basket], int64(float64(items)*random.Float64()*random.Float64()))
			weights[basket] = append(weights[basket], 1+random.Float32())
		}
	}
	return newChain(graphtest.Weighted(held, weights), 0.5)
}

func TestEveryWayToMakeATripGivesTheSameWalkers(t *testing.T) {
	for name, c := range map[string]struct {
		*chain
		complete, keepsBestseller, hasGiants bool
	}{
		"few pairs":    {chain: skewedChain(3000, 60, 8), complete: true, keepsBestseller: true},
		"a bestseller": {chain: skewedChain(3000, 1000, 12), keepsBestseller: true},
		"giants":       {chain: skewedChain(40, 6000, 5, 9, 30, 2500), hasGiants: true},
	} {
		trip, items := c.newFirstTrip(10), seq.Count(len(c.mass))
		if c.pairs.complete() != c.complete || c.keepsPairsOf(0) != c.keepsBestseller || len(trip.owed) > 0 != c.hasGiants {
			t.Fatalf("%s: all pairs kept %v, the first item's %v, %d giants", name, c.pairs.complete(), c.keepsPairsOf(0), len(trip.owed))
		}
		for _, item := range []uint32{0, 7, uint32(len(items) - 1)} {
			alone, from, to := make([]float32, len(items)), sparse.NewPanel(len(items)), sparse.NewPanel(len(items))
			trip.spread(item, 1)
			trip.read(alone, items)
			trip.reset()
			from[item][3] = c.perMass[item]
			c.multiplyPairs(to, from)
			for other, want := range c.tripFrom(item) {
				if slices.ContainsFunc([]float32{alone[other], to[other][3]}, func(got float32) bool { return math.Abs(float64(got)-want) > 1e-4*want }) {
					t.Fatalf("%s: from %d to %d is %v alone and %v in a panel, not %v", name, item, other, alone[other], to[other][3], want)
				}
			}
		}
	}
}
