package pixie

import (
	"context"
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
)

// powerWalk follows the whole distribution of walkers for a panel of queries, trip by trip.
type powerWalk struct {
	*chain
	alpha         float64
	left          float64 // the share of the visits that later trips hold
	trips         int
	first         *firstTrip
	walkers, next sparse.Panel
	visits        sparse.Panel
}

func (s *Scorer) newPowerWalk() *powerWalk {
	items := len(s.mass)
	return &powerWalk{
		chain: s.chain, alpha: s.options.Alpha, first: s.newFirstTrip(0),
		walkers: sparse.NewPanel(items), next: sparse.NewPanel(items), visits: sparse.NewPanel(items),
	}
}

// begin makes the first trip, which is still sparse.
func (w *powerWalk) begin(picks []*pick) {
	clear(w.walkers)
	for lane, p := range picks {
		w.first.spreadQuery(p)
		for _, item := range w.first.Touched {
			w.walkers[item][lane] = w.first.Sums[item]
		}
		w.first.reset()
	}
	w.left, w.trips = 1, 0
	clear(w.visits)
	w.count()
}

// goOn makes so many more trips, or fewer if those that are left hold no more than the uncounted share of the visits.
func (w *powerWalk) goOn(ctx context.Context, trips int, uncounted float64) error {
	for ; trips > 0 && w.left > uncounted && ctx.Err() == nil; trips-- {
		w.trip()
	}
	return context.Cause(ctx)
}

func (w *powerWalk) trip() {
	w.move()
	if w.trips++; w.trips%32 == 0 && w.settled() {
		w.visits.Add(float32(w.left), w.walkers)
		w.left = 0
		return
	}
	w.count()
}

func (w *powerWalk) move() {
	w.walkers.Scale(w.perMass)
	w.multiplyPairs(w.next, w.walkers)
	w.walkers, w.next = w.next, w.walkers
}

// settled reports whether the last trip left every lane as it was. Then so will all later ones,
// however many a small alpha calls for.
func (w *powerWalk) settled() bool {
	var moved, total [sparse.Lanes]float64
	for item, mass := range w.mass {
		for lane, walkers := range w.walkers[item] {
			moved[lane] += math.Abs(float64(walkers - w.next[item][lane]*mass))
			total[lane] += float64(walkers)
		}
	}
	for lane := range moved {
		if moved[lane] > stillness*total[lane] {
			return false
		}
	}
	return true
}

func (w *powerWalk) count() {
	w.visits.Add(float32(w.alpha*w.left), w.walkers)
	w.left *= 1 - w.alpha
}

// estimate sets w.next to the visits so far, and a guess at those of the trips that are left.
func (w *powerWalk) estimate(picks []*pick) {
	copy(w.next, w.visits)
	if w.left <= negligible {
		return
	}
	// The longer some walkers have stayed unsettled, the more slowly they settle.
	fade := max(0, 1-1/(float64(w.trips)+0.5))
	lasting := w.alpha * fade / (1 - (1-w.alpha)*fade)
	w.next.Add(float32(w.left*lasting), w.walkers)
	parts := w.components()
	unsettled := sparse.NewPanel(parts.count)
	for lane, p := range picks {
		for i, item := range p.items {
			unsettled[parts.of[item]][lane] += float32(w.left*(1-lasting)) * sparse.At(p.weights, i)
		}
	}
	for item, component := range parts.of {
		w.next[item:item+1].Add(parts.settled[item], unsettled[component:])
	}
}

func (w *powerWalk) discard() {
	w.walkers.Discard()
	w.next.Discard()
	w.visits.Discard()
}
