package pixie

import (
	"cmp"
	"fmt"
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

func (e effort) atLeast(o effort) effort {
	return effort{max(e.Rank, o.Rank), max(e.Candidates, o.Candidates), max(e.Reach, o.Reach), max(e.Pushes, o.Pushes), max(e.Rounds, o.Rounds), e.Echo || o.Echo}
}

func (e effort) with(change func(*effort)) effort {
	change(&e)
	return e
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
