package pixie

import (
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
)

// workload sizes a task, so that efforts can be compared by their cost. Costs are in nanoseconds of
// one core, roughly. They come from counts and never from a clock, so a rerun makes the same choices.
type workload struct {
	items, edges float64
	queries      float64
	queryItems   float64 // in all the queries together
	firstTrips   float64 // additions to make the first trip from every item
	paired       bool    // trips go by pairs of items, in place of baskets
	sets         bool    // some queries have several items
	alpha        float64
	k            int
	ceiling      float64 // the cost of doing without estimates
}

func (t *task) workload() workload {
	baskets := t.graph.Baskets
	w := workload{
		items: float64(baskets.Width), edges: float64(len(baskets.Columns)), alpha: t.options.Alpha, k: t.k,
		queries: float64(t.queries.Height()), queryItems: float64(len(t.queries.Columns)),
	}
	w.sets, w.paired = t.hasSets(), t.pairs.complete()
	for basket := range baskets.Height() {
		length := baskets.Len(basket)
		w.firstTrips += float64(length * min(length, giantLength(0)))
	}
	w.ceiling = w.exactCost()
	return w
}

// crowding is how much slower a random access gets as the items outgrow the caches.
func (w workload) crowding() float64 { return 1 + min(w.items/120_000, 3) }

// passCost is that of one trip for a panel of queries.
func (w workload) passCost() float64 {
	entries := 2.2 * w.edges
	if w.paired {
		entries = 0.8 * min(w.edges, w.items*w.items)
	}
	return (entries + 15*w.items) * w.crowding()
}

// wholeCost is that of so many passes for every query.
func (w workload) wholeCost(passes int) float64 {
	return math.Ceil(w.queries/sparse.Lanes) * float64(passes) * w.passCost()
}

func (w workload) exactCost() float64 { return w.wholeCost(tripsToLeave(negligible, w.alpha)) }

// tripsToLeave returns after how many trips the later ones hold at most this share of the visits.
func tripsToLeave(share, alpha float64) int {
	return int(min(math.MaxInt32, max(1, math.Ceil(math.Log(share)/math.Log1p(-alpha)))))
}

func (w workload) cost(e effort) float64 {
	rank, reach := float64(e.Rank), min(float64(e.Reach), 4*w.firstTrips/w.items)
	factor := float64(factorPasses(w.alpha)) * (rank/sparse.Lanes*w.passCost() + w.items*rank*(3+rank/20) + 9*rank*rank*rank)
	additions := w.firstTrips
	if w.sets {
		additions += 1.5 * w.queryItems * reach
	}
	additions += 1.5 * w.queries * float64(e.Rounds*e.Pushes) * reach
	scored := w.queries * float64(e.Candidates+e.Rounds*e.Pushes)
	return factor + (1.5*additions+scored*(30+rank/4))*w.crowding()
}

// allows reports whether an effort makes sense for the task, and needs memory in proportion to it.
func (w workload) allows(e effort) bool {
	if w.alpha == 1 && (e.Rank > 0 || e.Rounds > 0 || e.Echo) {
		return false // There are no later trips to estimate.
	}
	numbers := 1<<26 + 8*w.edges
	return float64(e.Rank) <= min(w.items/2, numbers/w.items) &&
		float64(max(e.Candidates, e.Reach, e.Pushes)) <= 3*max(w.items, 256) && w.cost(e) < w.ceiling
}
