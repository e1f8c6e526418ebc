package pixie

import (
	"context"
	"fmt"

	"github.com/alsobought/alsobought/internal/progress"
)

const (
	nextToNothing = 40e6  // a cost that nobody notices
	smallJob      = 100e6 // the cost under which being exact is not worth saving on
	farShort      = 0.035 // a shortfall that no small step closes
)

// calibrate searches for the effort, by trying ever larger ones on a sample of the queries.
func (t *task) calibrate(ctx context.Context, known neighbourTables) (calibration, error) {
	work := t.workload()
	if t.options.Agreement == 1 || work.exactCost() <= smallJob || !work.allows(work.firstEffort()) {
		return calibration{Exact: true}, nil
	}
	defer progress.Begin(ctx, "calibrate", 0).End()
	reference := t.newReference()
	s := &search{task: t, work: work, reference: reference, check: t.newCheck(reference), neighbours: known}
	best, err := s.begin(ctx)
	for err == nil && best.model != nil && (best.shortfall > 0 || s.certaintyIsCheap(best.model.effort)) {
		if best.shortfall > 0 {
			best, err = s.improve(ctx, best)
		} else {
			best, err = s.widen(ctx, best)
		}
	}
	switch {
	case err != nil:
		return calibration{}, err
	case best.model == nil:
		return s.giveUp(ctx)
	}
	best.Effort = best.model.String()
	return calibration{Effort: best.model.effort, Agreement: best.Agreement}, nil
}

// giveUp does for every query what the reference did for the sample.
func (s *search) giveUp(ctx context.Context) (calibration, error) {
	trips := s.reference.mostTrips
	v, err := s.check.judge(ctx, s.task.powerPlan(trips))
	v.Effort = fmt.Sprintf("%d whole trips", 1+trips)
	return calibration{Exact: trips == 0 || v.shortfall > 0, WholeTrips: trips, Agreement: v.Agreement}, err
}

type search struct {
	task       *task
	work       workload
	reference  *reference
	check      *check
	neighbours neighbourTables
	// rankIsFutile is set once a larger factor has not helped. It is the one step that is costly even to try.
	rankIsFutile bool
}

// trial is an effort and how it did on the sample.
type trial struct {
	verdict
	model *model
}

// begin tries the first effort. If that falls far short it leaps, since small steps would cost more:
// each factor is solved from nothing, and a narrow margin takes a large sample to prove.
func (s *search) begin(ctx context.Context) (trial, error) {
	if err := s.check.grow(ctx, both); err != nil {
		return trial{}, err
	}
	first := s.work.firstEffort()
	s.work.ceiling = min(s.work.ceiling, s.work.wholeCost(1+s.reference.mostTrips))
	best, err := s.try(ctx, first)
	if err != nil || best.shortfall <= farShort || best.model.Rank > 0 {
		return best, err
	}
	enough := min(farShort, best.shortfall/2)
	for _, leap := range s.work.leaps(first) {
		from := best.model.effort
		to := from.atLeast(leap)
		if !s.work.allows(to) {
			break
		}
		next, err := s.try(ctx, to)
		if err != nil || next.shortfall <= enough {
			return next, err
		}
		if next.shortfall <= best.shortfall*3/4 {
			best = next
		} else if to.Rank > from.Rank {
			s.rankIsFutile = true
		}
	}
	return best, nil
}

// improve takes the cheapest step that closes a good part of the shortfall, or else the one that gains
// most for its cost. A larger sample is a step too, if what is missing may be only certainty.
// With no step left, it returns a trial without a model.
func (s *search) improve(ctx context.Context, current trial) (trial, error) {
	const goodPart = 1.0 / 3
	from := current.model.effort
	best, bestRate := trial{}, 0.0
	for _, step := range s.work.steps(from) {
		extra := s.work.cost(step) - s.work.cost(from)
		if current.hopeful && s.reference.cost(s.check.growth(), s.work) < extra {
			return s.widen(ctx, current)
		}
		if step.Rank > from.Rank && (s.rankIsFutile || bestRate*extra > current.shortfall) {
			continue
		}
		next, err := s.try(ctx, step)
		if err != nil {
			return trial{}, err
		}
		switch gain := current.shortfall - next.shortfall; {
		case !s.helps(current, next):
			s.rankIsFutile = s.rankIsFutile || step.Rank > from.Rank
		case gain >= goodPart*current.shortfall:
			return next, nil
		case gain > bestRate*extra:
			best, bestRate = next, gain/max(1, extra)
		}
	}
	if best.model == nil && s.work.allows(deeper(from)) {
		// The factor may be what holds a deeper effort back, so a large step gives it another chance.
		s.rankIsFutile = s.rankIsFutile && from.Rounds < 2
		return s.try(ctx, deeper(from))
	}
	return best, nil
}

// certaintyIsCheap reports whether a larger sample costs little beside the lists. A small one can miss
// the few queries that go badly, and then understates its own error too.
func (s *search) certaintyIsCheap(e effort) bool {
	return len(s.check.rows) < largestSample && s.reference.cost(s.check.growth(), s.work) <= max(nextToNothing, s.work.cost(e)/12)
}

// helps reports whether next clears the target, or is better than current by more than a place or two.
func (s *search) helps(current, next trial) bool {
	return next.shortfall <= 0 || current.shortfall-next.shortfall > (1-s.task.options.Agreement)/25
}

func (s *search) try(ctx context.Context, e effort) (trial, error) {
	m, err := s.task.newModel(ctx, e, s.neighbours)
	if err != nil {
		return trial{}, err
	}
	v, err := s.check.judge(ctx, m.plan())
	return trial{v, m}, err
}

// widen judges the same effort on a larger sample.
func (s *search) widen(ctx context.Context, current trial) (trial, error) {
	if err := s.check.grow(ctx, current.doubt); err != nil {
		return trial{}, err
	}
	v, err := s.check.judge(ctx, current.model.plan())
	return trial{v, current.model}, err
}
