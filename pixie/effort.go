package pixie

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
)

// effort is how hard the auto engine tries. As every part grows, its lists become the exact ones.
// Snapshots hold it as JSON.
type effort struct {
	Rank       int  // of the factor, beside the known eigenvector
	Candidates int  // how many items are scored for each list
	Reach      int  // how many neighbours an item has
	Pushes     int  // how many items pass their walkers on in each round
	Rounds     int  // of pushes
	Echo       bool // guess later trips from the first, in place of pushing
}

func (e effort) String() string {
	text := fmt.Sprintf("rank %d, %d candidates", e.Rank+1, e.Candidates)
	if e.Rounds > 0 {
		text += fmt.Sprintf(", %d×%d pushes to %d neighbours", e.Rounds, e.Pushes, e.Reach)
	}
	if e.Echo {
		text += ", echo"
	}
	return text
}

// isPlain reports whether all later visits are taken as settled. The rough score is then close to the final one.
func (e effort) isPlain() bool { return e.Rank == 0 && e.Rounds == 0 && !e.Echo }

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

// firstEffort is the least that makes sense, unless a factor costs next to nothing.
func (w workload) firstEffort() effort {
	e := effort{Candidates: 3*w.k/2 + 18, Reach: 48}
	if w.sets {
		e.Candidates += e.Candidates / 4
		e.Reach = max(96, e.Candidates)
	}
	if more := w.withFactor(e); w.cost(more)-w.cost(e) <= 2*nextToNothing {
		return more
	}
	return e
}

// withFactor returns e with a factor that is large enough for most data, as far as the task allows.
func (w workload) withFactor(e effort) effort {
	for _, rank := range []int{4 * sparse.Lanes, 2 * sparse.Lanes} {
		if next := e.with(func(e *effort) { e.Rank, e.Candidates = rank, e.Candidates+e.Candidates/4 }); w.allows(next) {
			return next
		}
	}
	return e
}

// leaps returns the efforts that go far beyond e in one respect, cheapest first.
func (w workload) leaps(e effort) []effort {
	return w.cheapestFirst(e, w.withFactor(e), e.with(func(e *effort) { e.Pushes, e.Rounds = 64, 1 }))
}

// cheapestFirst sorts those of the efforts that differ from e and are allowed.
func (w workload) cheapestFirst(e effort, efforts ...effort) []effort {
	efforts = slices.DeleteFunc(efforts, func(other effort) bool { return other == e || !w.allows(other) })
	slices.SortStableFunc(efforts, func(a, b effort) int { return cmp.Compare(w.cost(a), w.cost(b)) })
	return efforts
}

// steps returns the efforts that go one step beyond e in one respect, cheapest first.
func (w workload) steps(e effort) []effort {
	steps := []effort{
		e.with(func(e *effort) { e.Candidates *= 2 }),
		e.with(func(e *effort) { e.Rank, e.Echo = max(2*sparse.Lanes, 2*e.Rank), false }),
		e.with(func(e *effort) { e.Pushes, e.Rounds, e.Echo = max(24, 2*e.Pushes), max(1, e.Rounds), false }),
	}
	if w.sets || e.Rounds > 0 {
		steps = append(steps, e.with(func(e *effort) { e.Reach *= 3 }))
	}
	if e.Rounds > 0 {
		steps = append(steps, e.with(func(e *effort) { e.Rounds *= 2 }))
	} else if !e.Echo && e.Rank == 0 {
		steps = append(steps, e.with(func(e *effort) { e.Echo = true }))
	}
	return w.cheapestFirst(e, steps...)
}

// deeper is the step in several respects at once, for when none helps alone.
func deeper(e effort) effort {
	if e.Rounds >= 2 {
		e.Candidates, e.Reach = 2*e.Candidates, 2*e.Reach
	}
	e.Pushes, e.Rounds, e.Echo = max(24, 2*e.Pushes), e.Rounds+1, false
	return e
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

func (e effort) atLeast(o effort) effort {
	return effort{max(e.Rank, o.Rank), max(e.Candidates, o.Candidates), max(e.Reach, o.Reach), max(e.Pushes, o.Pushes), max(e.Rounds, o.Rounds), e.Echo || o.Echo}
}

func (e effort) with(change func(*effort)) effort {
	change(&e)
	return e
}
