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
	p := t.powerPlan(math.MaxInt)
	p.agreement = Agreement{AnyItem: 1, BySales: 1, Effort: "exact"}
	return p, nil
}

// powerPlan makes at most so many trips after the first, and estimates the rest.
func (t *task) powerPlan(trips int) plan {
	return plan{batch: sparse.Lanes, newWorker: func() worker {
		walk := t.newPowerWalk()
		return func(ctx context.Context, picks []*pick) error {
			walk.begin(picks)
			err := walk.goOn(ctx, trips, negligible)
			walk.estimate(picks)
			offerPanel(walk.next, picks)
			return err
		}
	}}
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
