package pixie

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"sync"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

const (
	firstFloor = 3e-5 // the residual for each link that the search for a floor starts from
	floorStep  = 2    // how far the floor falls after each verdict against it
	probes     = 16   // the queries that tell what pushing locally costs
)

// planPush is the engine with a certificate. It takes the first trip exactly and pushes the rest as
// residual. Its visits are never too high, so what they lack of their true total is their L1 error.
//
// It pushes locally, node by node, while a query's residual stays in a small part of the graph. Where
// that costs more than a lane of a panel, it pushes every node at once, a whole trip at a time.
// Unless a tolerance is set, it does the cheapest of either that reaches the agreement.
func planPush(ctx context.Context, t *task) (plan, error) {
	links, err := t.links()
	if err != nil {
		return plan{}, err
	}
	e := &pushEngine{task: t, work: t.workload(), step: math.Sqrt(1 - t.options.Alpha), tolerance: cmp.Or(t.options.PushTolerance, negligible)}
	e.spectral, err = pagerank.NewSpectral(ctx, links, pagerank.PushOptions{
		Damping: e.step, Normalize: true, Tolerance: e.tolerance, MaxRounds: math.MaxInt,
	})
	if err != nil {
		return plan{}, err
	}
	defer progress.Begin(ctx, "calibrate", 0).End()
	if t.options.PushTolerance == 0 && t.options.Agreement < 1 && e.work.exactCost() > smallJob {
		p, err := t.newCheck(t.newReference()).firstToClear(ctx, e.cheapestFirst(ctx), plan{})
		if err != nil || p.newWorker != nil {
			return p, err
		}
	}
	p := e.certifying(ctx)
	p.agreement = Agreement{} // No sample was judged, so there is no effort to report.
	return p, nil
}

type pushEngine struct {
	*task
	work      workload
	spectral  *pagerank.Spectral[float32]
	step      float64 // the damping of half a round trip
	tolerance float64
}

// certainTrips returns how many whole trips bring every query within the tolerance.
func (e *pushEngine) certainTrips() int { return tripsToLeave(e.tolerance, e.options.Alpha) }

// certifying returns the cheaper way to the tolerance.
func (e *pushEngine) certifying(ctx context.Context) plan {
	trips, probe := e.certainTrips(), e.newLocalPush()
	// The floors on the way keep a probe from costing much more than the trips that it loses to.
	for floor := range e.floors() {
		cost, certain := e.probe(ctx, probe, floor)
		if cost > e.wholeCost(trips) {
			return e.wholePlan(trips)
		}
		if certain {
			break
		}
	}
	return e.localPlan(0)
}

// cheapestFirst yields ever closer plans of both kinds, in the order of their costs.
func (e *pushEngine) cheapestFirst(ctx context.Context) iter.Seq[plan] {
	return func(yield func(plan) bool) {
		trips, probe := 2, e.newLocalPush()
		for floor := range e.floors() {
			for cost, _ := e.probe(ctx, probe, floor); e.wholeCost(trips) < cost; trips += max(1, trips/3) {
				if trips >= e.certainTrips() || !yield(e.wholePlan(trips)) {
					return
				}
			}
			if !yield(e.localPlan(floor)) {
				return
			}
		}
	}
}

// floors falls until what is left on all the links together is negligible.
func (e *pushEngine) floors() iter.Seq[float64] {
	return func(yield func(float64) bool) {
		last := negligible / max(1, 2*e.work.edges)
		for floor := firstFloor; floor > last && yield(floor); floor /= floorStep {
		}
	}
}

// probe returns what a query costs at this floor, and whether it then meets the tolerance, judging by a few.
func (e *pushEngine) probe(ctx context.Context, push *localPush, floor float64) (cost float64, certain bool) {
	count, certain := min(probes, e.queries.Height()), true
	for i := range count {
		var p pick
		p.items, p.weights = e.queries.Row((2*i + 1) * e.queries.Height() / (2 * count))
		if push.start(&p) > 0 {
			estimate, _ := push.pusher.RankAbove(ctx, push.source, floor) // The plan will meet any error too.
			cost += localCost(estimate) / float64(count)
			certain = certain && estimate.Bound <= e.tolerance
		}
	}
	return cost * e.work.crowding(), certain
}

// wholeCost is one query's share of so many whole trips.
func (e *pushEngine) wholeCost(trips int) float64 {
	return float64(max(1, trips-1)) * e.work.passCost() / min(sparse.Lanes, max(1, e.work.queries))
}

func (e *pushEngine) localPlan(floor float64) plan {
	var worst largest
	newWorker := func() worker {
		push := e.newLocalPush()
		return func(ctx context.Context, picks []*pick) error { return push.score(ctx, picks[0], floor, &worst) }
	}
	return plan{batch: 1, newWorker: newWorker, errorBound: worst.get, agreement: Agreement{Effort: fmt.Sprintf("floor %.2g", floor)}}
}

// wholePlan pushes a panel of queries for so many trips. A list that is short by then is made locally.
func (e *pushEngine) wholePlan(trips int) plan {
	var worst largest
	newWorker := func() worker {
		walk, local := e.newPowerWalk(), sync.OnceValue(e.newLocalPush)
		return func(ctx context.Context, picks []*pick) error {
			walk.begin(picks)
			for range trips - 1 {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				walk.move()
				walk.count()
			}
			offerPanel(walk.visits, picks)
			for lane, p := range picks {
				if trips >= e.certainTrips() || p.isFilledBy(len(p.best.Append(nil))) {
					worst.add(walk.left)
					continue
				}
				p.reset(p.want)
				p.settleOwn(func(items []uint32) {
					worst.add(walk.left)
					for _, item := range items {
						p.offer(item, walk.visits[item][lane])
					}
				})
				if err := local().score(ctx, p, firstFloor, &worst); err != nil {
					return err
				}
			}
			return nil
		}
	}
	return plan{batch: sparse.Lanes, newWorker: newWorker, errorBound: worst.get, agreement: Agreement{Effort: fmt.Sprintf("%d whole trips", trips)}}
}

// largest keeps the largest number that any goroutine has added.
type largest struct {
	lock  sync.Mutex
	value float64
}

func (l *largest) add(value float64) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.value = max(l.value, value)
}

func (l *largest) get() float64 {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.value
}
