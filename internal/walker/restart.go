package walker

import "math"

// Plan describes a walk with restart. A step is a round trip: item, buyer, item.
type Plan struct {
	Seed  uint64
	Alpha float64 // the probability of a restart after each step
	Steps int     // the budget, which is met on average; under 2³⁰

	// The walk ends early once StopItems items besides the query have StopVisits visits each.
	// A StopItems of 0 never ends it.
	StopItems, StopVisits int

	// Within a basket, an item of the query's group weighs Bias times as much. Group 0 is no group.
	Groups []uint32
	Bias   float64
}

// watchedCohort is how many walks start between two looks at whether to end early.
const watchedCohort = 256

// Visit walks from query and counts the visits. They are valid until the next call.
//
// The stretches between restarts are independent, so a cohort of them runs side by side. One is as
// good as another, so rather than toss a coin for each, a trip ends the share of them that is due.
// A cohort runs to its end even after an early stop: cutting it short would favour the nearest items.
func (w *Walker) Visit(query uint32, plan Plan) Visits {
	w.tally.reset(plan.Steps, uint32(plan.StopVisits*count(plan.StopItems > 0)))
	if !w.begin(query, plan.Seed) {
		return w.tally.visits()
	}
	size := cohort
	if plan.StopItems > 0 {
		size = watchedCohort
	}
	favoured := plan.Bias > 1 && plan.Groups != nil && plan.Groups[query] != 0
	limit := 2*plan.Steps + watchedCohort // With a tiny alpha, one stretch could outlast any budget.
	for unstarted := max(1, int(math.Round(plan.Alpha*float64(plan.Steps)))); unstarted > 0; unstarted -= size {
		for items := w.gather(query, min(size, unstarted)); len(items) > 0 && w.tally.steps < limit; {
			if favoured {
				w.favouringTrip(items, &plan, plan.Groups[query])
			} else {
				w.trip(len(items))
			}
			w.tally.add(items)
			items = items[:w.roundByChance(float64(len(items))*(1-plan.Alpha))]
		}
		if plan.StopItems > 0 && w.tally.settledBesides(query) >= plan.StopItems {
			break
		}
	}
	return w.tally.visits()
}

func (w *Walker) favouringTrip(items []uint32, plan *Plan, group uint32) {
	w.stagedTrip(len(items))
	keep := [2]uint64{odds(1 / plan.Bias), odds(1)}
	w.itemMove.redraw(&w.coins, w.stops[:len(items)], items, func(lane int) uint64 {
		return keep[count(plan.Groups[items[lane]] == group)]
	})
}

// roundByChance returns a whole number whose mean is value.
func (w *Walker) roundByChance(value float64) int {
	var coin uint64
	w.coins, coin = w.coins.next()
	whole, fraction := math.Modf(value)
	return int(whole) + count(coin>>32 < odds(fraction))
}
