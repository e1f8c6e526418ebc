package pixie

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/pixie/pagerank"
)

// shortFloorStep is how far one query's floor falls each time that its list comes up short.
const shortFloorStep = 16

// localPush pushes one query until no item or basket holds more than a floor for each of its links.
// That caps its work whatever the graph's size.
type localPush struct {
	*pushEngine
	pusher *pagerank.Pusher[float32]
	trip   *firstTrip
	source pagerank.Vector
}

func (e *pushEngine) newLocalPush() *localPush {
	return &localPush{pushEngine: e, pusher: e.spectral.NewPusher(), trip: e.newFirstTrip(0)}
}

// localCost returns what an estimate cost, in the units of a workload.
func localCost(estimate pagerank.Estimate) float64 {
	return float64(4*estimate.Links + 30*len(estimate.Scores.Nodes))
}

// score offers p its visits, and adds the share of all visits that they lack to worst.
func (w *localPush) score(ctx context.Context, p *pick, floor float64, worst *largest) error {
	walkers := w.start(p)
	if walkers == 0 {
		return nil
	}
	estimate, err := w.pusher.RankAbove(ctx, w.source, floor)
	for err == nil && estimate.Bound > w.tolerance && !p.isFilledBy(w.allowed(p, estimate.Scores.Nodes)) {
		floor /= shortFloorStep
		estimate, err = w.pusher.RankAbove(ctx, w.source, floor)
	}
	missing := 1.0
	for i, node := range estimate.Scores.Nodes {
		if int(node) < len(w.mass) {
			share := estimate.Scores.Values[i] * (1 + w.step)
			p.offer(node, float32(share*walkers))
			missing -= share
		}
	}
	worst.add(missing)
	return err
}

// start sets the source to where the query's walkers stand after one trip, and returns their weight.
func (w *localPush) start(p *pick) (walkers float64) {
	w.trip.reset()
	w.trip.spreadQuery(p)
	w.source = pagerank.Vector{Nodes: w.trip.Touched, Values: w.source.Values[:0]}
	for _, item := range w.source.Nodes {
		w.source.Values = append(w.source.Values, float64(w.trip.Sums[item]))
	}
	return floats.Sum(w.source.Values)
}

// allowed counts the nodes that p may list, up to as many as it wants.
func (w *localPush) allowed(p *pick, nodes []uint32) (found int) {
	for _, node := range nodes {
		if int(node) < len(w.mass) && p.allows(node) {
			if found++; found == p.want {
				break
			}
		}
	}
	return found
}

// isFilledBy reports whether so many allowed items are all that the pick can use.
func (p *pick) isFilledBy(found int) bool {
	if found >= p.want {
		return true
	}
	scope, known := p.scope()
	for _, item := range scope {
		if p.allows(item) {
			found--
		}
	}
	return known && found == 0
}
