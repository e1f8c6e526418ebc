package walker

import (
	"math"
	"unsafe"

	"github.com/alsobought/alsobought/bipartite/topk"
)

// Visits is the outcome of the walks from one item.
type Visits struct {
	Items  []uint32 // those visited, each once
	Counts []uint32 // by item number
	Steps  int      // the sum of the counts
}

// tally counts visits.
type tally struct {
	counts, visited []uint32
	steps           int
	sweeps          bool   // it finds the visited items at the end, rather than noting each on the way
	enough          uint32 // if not 0, settled counts the items with so many visits
	settled         int
}

func newTally(items int) tally {
	// Each item is written down before it is known to be new, which takes one spare place.
	return tally{counts: make([]uint32, items), visited: make([]uint32, 0, items+1)}
}

// reset empties the tally, and gets it ready for about so many steps.
func (t *tally) reset(steps int, enough uint32) {
	if t.sweeps {
		clear(t.counts)
	} else {
		for _, item := range t.visited {
			t.counts[item] = 0
		}
	}
	*t = tally{counts: t.counts, visited: t.visited[:0], sweeps: enough == 0 && steps > len(t.counts)/8, enough: enough}
}

// add counts a visit to each item.
func (t *tally) add(items []uint32) {
	t.steps += len(items)
	counts := t.counts
	if t.sweeps {
		for _, item := range items {
			counts[item]++
		}
		return
	}
	visited, distinct, settled := t.visited[:cap(t.visited)], len(t.visited), t.settled
	for _, item := range items {
		visits := counts[item] + 1
		counts[item] = visits
		visited[distinct] = item
		distinct += count(visits == 1)
		settled += count(visits == t.enough)
	}
	t.visited, t.settled = visited[:distinct], settled
}

func (t *tally) settledBesides(item uint32) int { return t.settled - count(t.counts[item] >= t.enough) }

func (t *tally) visits() Visits {
	if t.sweeps {
		// Read as floats, the counts keep their order, and 1 is the smallest above zero.
		floats := unsafe.Slice((*float32)(unsafe.Pointer(&t.counts[0])), len(t.counts))
		t.visited = topk.Reaching(t.visited, floats, math.SmallestNonzeroFloat32)
	}
	return Visits{t.visited, t.counts, t.steps}
}
