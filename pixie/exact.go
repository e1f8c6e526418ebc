package pixie

import (
	"context"
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
)

const (
	negligible = 1e-7 // the share of the visits that single precision can no longer tell from none
	stillness  = 2e-6 // the share of the walkers that rounding alone may move in one trip
)

// planExact is the reference engine: power iteration on a panel of queries, until the trips that
// are left hold a negligible share of the visits. Every query costs passes over the whole graph.
func planExact(_ context.Context, t *task) (plan, error) {
	newWorker := func() worker {
		walk := t.newPowerWalk()
		return func(ctx context.Context, picks []*pick) error {
			for walk.begin(picks); walk.left > negligible; walk.trip() {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
			}
			offerPanel(walk.visits, picks)
			return nil
		}
	}
	return plan{batch: sparse.Lanes, newWorker: newWorker, agreement: Agreement{AnyItem: 1, BySales: 1, Effort: "exact"}}, nil
}

// offerPanel offers each pick its lane of visits.
func offerPanel(visits sparse.Panel, picks []*pick) {
	var floors [sparse.Lanes]float32
	for lane := range floors {
		floors[lane] = math.MaxFloat32
	}
	for lane, p := range picks {
		floors[lane] = p.best.Floor()
	}
	worth := picks[0].worth
	for item := visits.NextReaching(0, worth, &floors); item < len(visits); item = visits.NextReaching(item+1, worth, &floors) {
		for lane, p := range picks {
			p.offer(uint32(item), visits[item][lane])
			floors[lane] = p.best.Floor()
		}
	}
}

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

func (w *powerWalk) discard() {
	w.walkers.Discard()
	w.next.Discard()
	w.visits.Discard()
}
