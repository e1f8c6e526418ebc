package pixie

import (
	"math"
	"sync"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
)

// chain holds the probabilities of a round trip, in factored form:
//
//	T(i,j) = Σ w(u,i) · flow(u) · w(u,j) / mass(i), over the baskets u
//
// So mass(i)·T(i,j) is symmetric, and in the long run a walker visits items in proportion to their mass.
type chain struct {
	graph *bipartite.Graph
	order *topk.Order

	flow       []float32 // for each basket: its copies · d^(γ-1), where d is its total weight
	outlets    []outlet  // for each basket, and one more
	mass       []float32 // for each item: Σ copies · w · d^γ
	perMass    []float32 // 1/mass, or 0 for an item without buyers
	stay       []float32 // for each item: T(i,i)
	popularity []float32 // for each item: Σ copies · w

	components   func() *components
	giants       giantCache
	pairs        pairs
	factors      factorCache
	projectors   projectorCache
	calibrations calibrations
}

// outlet keeps a basket's flow beside the start of its row, so that a first trip misses the cache once for both.
type outlet struct {
	start uint32
	flow  float32
}

// blankChain returns a chain whose probabilities are yet to be worked out or loaded.
func blankChain(graph *bipartite.Graph) *chain {
	baskets := graph.Baskets
	c := &chain{
		graph: graph, order: topk.NewOrder(graph.Items.Places()), outlets: memory.MakeRecords[outlet](baskets.Height() + 1),
		giants: giantCache{byEnd: map[int]giants{}},
	}
	c.pairs = c.newPairs()
	c.outlets[baskets.Height()].start = uint32(len(baskets.Columns))
	return c
}

func newChain(graph *bipartite.Graph, basketBias float64) *chain {
	baskets, items := graph.Baskets.Height(), graph.Items.Len()
	c := blankChain(graph)
	c.flow, c.mass, c.perMass = memory.Make[float32](baskets), make([]float32, items), make([]float32, items)
	c.stay, c.popularity = make([]float32, items), make([]float32, items)
	c.components = sync.OnceValue(c.findComponents)
	// Each basket's flow and size, side by side so that an edge misses the cache once.
	flows := memory.MakeRecords[[2]float32](baskets)
	defer memory.DiscardRecords(flows)
	parallel.Do(baskets, 1<<14, func(_, from, to int) {
		power := lastPower{exponent: basketBias - 1}
		for basket := from; basket < to; basket++ {
			size := graph.Baskets.RowSum(basket)
			flow := float32(float64(graph.Copies[basket]) * power.of(size))
			c.flow[basket], c.outlets[basket], flows[basket] = flow, outlet{graph.Baskets.Starts[basket], flow}, [2]float32{flow, float32(size)}
		}
	})
	parallel.Do(items, 256, func(_, from, to int) {
		for item := from; item < to; item++ {
			c.weighItem(item, flows)
		}
	})
	return c
}

func (c *chain) weighItem(item int, flows [][2]float32) {
	holders, weights := c.graph.Holders.Row(item)
	var mass, stay, popularity float64
	if weights == nil {
		for _, basket := range holders {
			flow := float64(flows[basket][0])
			mass, stay = mass+flow*float64(flows[basket][1]), stay+flow
		}
		popularity = float64(c.graph.ItemBuyers[item])
	}
	for i, weight := range weights {
		basket, weight := holders[i], float64(weight)
		flow := weight * float64(flows[basket][0])
		mass, stay = mass+flow*float64(flows[basket][1]), stay+flow*weight
		popularity += weight * float64(c.graph.Copies[basket])
	}
	if mass > 0 {
		c.mass[item], c.perMass[item] = float32(mass), float32(1/mass)
		c.stay[item], c.popularity[item] = float32(stay/mass), float32(popularity)
	}
}

// lastPower raises numbers to one exponent, and remembers the last, since they come in runs.
type lastPower struct{ exponent, base, power float64 }

func (l *lastPower) of(base float64) float64 {
	if base != l.base {
		l.base, l.power = base, math.Pow(base, l.exponent)
	}
	return l.power
}
