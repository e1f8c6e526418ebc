package pixie

import (
	"context"
	"math"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/walker"
)

// planWalk is the literal simulation, as in Eksombatchai et al., "Pixie: A System for Recommending
// 3+ Billion Items to 200+ Million Users in Real-Time" (2018). Its error falls with the square root
// of the steps, and its cost does not depend on the size of the graph.
func planWalk(ctx context.Context, t *task) (plan, error) {
	if groups, items := t.options.Groups, t.graph.Items.Len(); groups != nil && len(groups) != items {
		return plan{}, fault.Usage.Errorf("the groups cover %d items and the graph has %d: make them from this graph", len(groups), items)
	}
	defer progress.Begin(ctx, "prepare", 0).End()
	tables, err := walker.NewTables(ctx, t.graph.Baskets, t.graph.Holders, t.graph.Copies, t.options.BasketBias)
	if err != nil {
		return plan{}, err
	}
	mostBuyers := uint32(1)
	if len(t.graph.ItemBuyers) > 0 {
		mostBuyers = slices.Max(t.graph.ItemBuyers)
	}
	newWorker := func() worker {
		s := &simulator{task: t, walker: tables.NewWalker(), mostBuyers: float64(mostBuyers), sums: make([]float64, len(t.mass))}
		return func(ctx context.Context, picks []*pick) error { return s.score(ctx, picks[0]) }
	}
	return plan{batch: 1, newWorker: newWorker}, nil
}

// simulator is one worker of the walk engine.
type simulator struct {
	*task
	walker     *walker.Walker
	mostBuyers float64

	shares  []float64 // for each item of the query, its share of the steps
	sums    []float64 // for each item, what the query's walks have given it
	reached []uint32  // the items with a sum
}

func (s *simulator) score(ctx context.Context, p *pick) error {
	if p.own == onlyOwn {
		return nil // No walk's visits to its own start are offered, so there are none to take off.
	}
	weight := s.allocate(p)
	if len(p.items) == 1 && weight > 0 {
		s.offerAlone(p, weight)
		return context.Cause(ctx)
	}
	for i, item := range p.items {
		if share := s.shares[i]; share > 0 && ctx.Err() == nil {
			s.add(item, s.walker.Visit(item, s.planFor(share)), weight*share)
		}
	}
	for _, item := range s.reached {
		visits := s.sums[item]
		if s.options.Boost {
			visits *= visits
		}
		p.offer(item, float32(visits))
		s.sums[item] = 0
	}
	s.reached = s.reached[:0]
	return context.Cause(ctx)
}

// offerAlone serves a query of one item, whose visits need no summing.
func (s *simulator) offerAlone(p *pick, weight float64) {
	start := p.items[0]
	visits := s.walker.Visit(start, s.planFor(1))
	perVisit := float32(weight / float64(visits.Steps))
	for _, item := range visits.Items {
		if item != start {
			p.offer(item, perVisit*float32(visits.Counts[item]))
		}
	}
}

// allocate shares the steps out among the query's items, and returns the weight of those that can
// be walked from.
func (s *simulator) allocate(p *pick) (weight float64) {
	s.shares = s.shares[:0]
	total := 0.0
	for i, item := range p.items {
		share, buyers := 0.0, float64(s.graph.ItemBuyers[item])
		if buyers > 0 {
			share = float64(sparse.At(p.weights, i))
			weight += share
			if s.options.StepsByDegree {
				share *= buyers * (s.mostBuyers - math.Log(buyers))
			}
		}
		s.shares = append(s.shares, share)
		total += share
	}
	for i, share := range s.shares {
		if share > 0 {
			s.shares[i] /= total
		}
	}
	return weight
}

func (s *simulator) planFor(share float64) walker.Plan {
	o := &s.options
	return walker.Plan{
		Seed: uint64(o.Seed), Alpha: o.Alpha, Steps: int(math.Ceil(share * float64(o.Steps))),
		StopItems: o.StopItems, StopVisits: o.StopVisits,
		Groups: o.Groups, Bias: o.AttributeBias,
	}
}

// add counts one walk's shares of visits, times weight. The boost sums their square roots.
func (s *simulator) add(start uint32, visits walker.Visits, weight float64) {
	perVisit := weight / float64(visits.Steps)
	for _, item := range visits.Items {
		if item == start {
			continue
		}
		gain := perVisit * float64(visits.Counts[item])
		if s.options.Boost {
			gain = math.Sqrt(gain)
		}
		if s.sums[item] == 0 {
			s.reached = append(s.reached, item)
		}
		s.sums[item] += gain
	}
}
