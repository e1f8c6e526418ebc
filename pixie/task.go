package pixie

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/progress"
)

// task is a set of queries that each want a list.
type task struct {
	*Scorer
	queries *sparse.Matrix[float32] // queries × items
	sales   []uint32                // how much each query matters; nil if all matter alike
	k       int
	filter  Filter

	worth []float32
	own   ownItems
	self  *selfVisits // for withOwn
}

// hasSets reports whether the queries are histories or carts, which are longer than one item.
func (t *task) hasSets() bool { return len(t.queries.Columns) > t.queries.Height() }

// worthOf returns what one visit adds to each item's score.
func (t *task) worthOf(penalized bool) []float32 {
	worth := make([]float32, len(t.penalty))
	for item := range worth {
		switch {
		case t.filter.Listable != nil && !t.filter.Listable[item]:
		case penalized:
			worth[item] = t.penalty[item]
		default:
			worth[item] = 1
		}
	}
	return worth
}

// lists runs the plan on the given queries, and returns their lists in the same order.
func (t *task) lists(ctx context.Context, p plan, rows []uint32, stage progress.Stage) ([][]topk.Entry, error) {
	// Small spans keep the workers level, since a bestseller costs thousands of times a rare item.
	span := p.batch * max(1, min(32, len(rows)/256)/p.batch)
	lists := make([][]topk.Entry, len(rows))
	pickers := parallel.PerWorker(func() *picker { return t.newPicker(p) })
	err := parallel.Each(ctx, (len(rows)+span-1)/span, func(worker, number int) error {
		from, to := number*span, min(len(rows), (number+1)*span)
		defer stage.Advance(int64(to - from))
		return pickers(worker).fill(ctx, t, lists[from:to], rows[from:to])
	})
	return lists, err
}

// picker is one worker with its picks.
type picker struct {
	score   worker
	picks   []*pick
	scratch []topk.Entry
}

func (t *task) newPicker(p plan) *picker {
	picks := make([]*pick, p.batch)
	for i := range picks {
		picks[i] = &pick{best: t.order.Selector()}
		if t.filter.NewJudge != nil {
			picks[i].judge = t.filter.NewJudge()
		}
	}
	return &picker{score: p.newWorker(), picks: picks}
}

// fill sets lists to those of the task's given queries.
func (w *picker) fill(ctx context.Context, t *task, lists [][]topk.Entry, rows []uint32) error {
	for from := 0; from < len(rows); from += len(w.picks) {
		batch := rows[from:min(len(rows), from+len(w.picks))]
		open := make([]*pick, 0, len(batch))
		for i, row := range batch {
			p := w.picks[i]
			p.worth, p.own, p.self = t.worth, t.own, t.self
			if p.begin(t.queries, int(row), t.k); len(p.items) > 0 {
				open = append(open, p)
			}
		}
		for len(open) > 0 {
			if err := w.score(ctx, open); err != nil {
				return err
			}
			open = slices.DeleteFunc(open, func(p *pick) bool {
				return w.settle(p, t.k, &lists[from+slices.Index(w.picks, p)])
			})
		}
	}
	return nil
}

// settle stores a pick's list, or else has it ask for more, since quotas took too much.
func (w *picker) settle(p *pick, k int, list *[]topk.Entry) (settled bool) {
	if w.scratch, settled = p.appendList(w.scratch[:0], k); settled {
		*list = slices.Clone(w.scratch)
	} else {
		p.reset(4 * p.want)
	}
	return settled
}
