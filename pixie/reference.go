package pixie

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/seq"
)

// tie is the relative difference under which two scores are equal but for rounding.
const tie = 1e-5

// reference is the oracle for the walk. It runs the exact engine's iteration, but only
// until more trips stop changing the lists, and estimates the trips that are left.
type reference struct {
	task *task

	mutex         sync.Mutex
	truths        map[uint32]truth
	idle          []*powerWalk
	trips, panels int
	mostTrips     int // that a panel took
}

type truth struct {
	length int
	right  []uint32 // the list's items and any tied with its last, sorted
}

func (t *task) newReference() *reference { return &reference{task: t, truths: map[uint32]truth{}} }

func (r *reference) shareHeld(row uint32, list []topk.Entry) float64 {
	truth, held := r.truths[row], 0
	if truth.length == 0 {
		return 1
	}
	for _, entry := range list {
		if seq.Holds(truth.right, entry.Item) {
			held++
		}
	}
	return min(1, float64(held)/float64(truth.length))
}

// cost returns what solving so many more queries would cost.
func (r *reference) cost(queries int, w workload) float64 {
	return float64(queries/sparse.Lanes) * float64(r.trips) / float64(r.panels) * w.passCost()
}

func (r *reference) solve(ctx context.Context, rows []uint32) error {
	rows = seq.Distinct(rows)
	_, err := r.task.lists(ctx, plan{batch: sparse.Lanes, newWorker: func() worker { return r.solvePanel }}, rows, progress.Unwatched)
	for _, walk := range r.idle {
		walk.discard() // The panels are large, and a factor may need the room.
	}
	r.idle = nil
	return err
}

func (r *reference) solvePanel(ctx context.Context, picks []*pick) error {
	walk := r.borrow()
	walk.begin(picks)
	lists := make([][]topk.Entry, len(picks))
	trips, err := r.converge(ctx, walk, picks, lists)
	if err != nil {
		return err
	}
	truths := r.truthsOf(walk, picks, lists)

	r.mutex.Lock()
	defer r.mutex.Unlock()
	for lane, p := range picks {
		r.truths[uint32(p.row)] = truths[lane]
	}
	r.idle, r.trips, r.panels, r.mostTrips = append(r.idle, walk), r.trips+trips, r.panels+1, max(r.mostTrips, trips)
	return nil
}

// converge makes trips until the lists hold still, and returns how many it made.
func (r *reference) converge(ctx context.Context, walk *powerWalk, picks []*pick, lists [][]topk.Entry) (trips int, err error) {
	// Lists can drift too slowly to notice, so they are not even compared until most visits are counted.
	const mostLeft = 0.26
	// A trip that changes few places is followed by others that change fewer, in about this ratio.
	tolerance := (1 - r.task.options.Agreement) / 5 * min(1, walk.alpha/(1-walk.alpha))
	for ; ctx.Err() == nil; trips++ {
		if walk.left*(1-walk.alpha) <= mostLeft {
			changed := r.relist(walk, picks, lists)
			if walk.left <= negligible || walk.left <= mostLeft && changed <= tolerance && trips > 0 {
				return trips, nil
			}
		}
		walk.trip()
	}
	return trips, context.Cause(ctx)
}

// relist brings lists up to the walk's last trip, and returns the share of their items that is new.
// It leaves the estimated visits in the walk's spare panel.
func (r *reference) relist(walk *powerWalk, picks []*pick, lists [][]topk.Entry) float64 {
	walk.estimate(picks)
	for _, p := range picks {
		p.reset(p.want)
	}
	offerPanel(walk.next, picks)
	fresh, all := 0, 0
	for lane, p := range picks {
		before := itemsOf(lists[lane])
		lists[lane], _ = p.appendList(lists[lane][:0], r.task.k)
		for _, entry := range lists[lane] {
			if !seq.Holds(before, entry.Item) {
				fresh++
			}
		}
		all += len(lists[lane])
	}
	return float64(fresh) / float64(max(1, all))
}

func (r *reference) truthsOf(walk *powerWalk, picks []*pick, lists [][]topk.Entry) []truth {
	truths := make([]truth, len(picks))
	var low, high [sparse.Lanes]float32
	for lane := range low {
		low[lane] = math.MaxFloat32
	}
	for lane, list := range lists {
		truths[lane] = truth{len(list), itemsOf(list)}
		if len(list) > 0 {
			last := list[len(list)-1].Score
			low[lane], high[lane] = last*(1-tie), last*(1+tie)
		}
	}
	visits, worth := walk.next, r.task.worth
	for item := visits.NextReaching(0, worth, &low); item < len(visits); item = visits.NextReaching(item+1, worth, &low) {
		for lane := range picks {
			if score := visits[item][lane] * worth[item]; score >= low[lane] && score <= high[lane] {
				truths[lane].right = append(truths[lane].right, uint32(item))
			}
		}
	}
	for _, truth := range truths {
		slices.Sort(truth.right)
	}
	return truths
}

func itemsOf(list []topk.Entry) []uint32 {
	items := make([]uint32, len(list))
	for i, entry := range list {
		items[i] = entry.Item
	}
	slices.Sort(items)
	return items
}

func (r *reference) borrow() *powerWalk {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.idle) == 0 {
		return r.task.newPowerWalk()
	}
	walk := r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	return walk
}
