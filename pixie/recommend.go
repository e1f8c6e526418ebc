package pixie

import (
	"context"
	"math"
	"sync"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/seq"
)

// Recommend returns a list for each row of queries, which is a user's history or a cart. An item's
// score is the sum of its scores for the row's items, each times its weight.
func (s *Scorer) Recommend(ctx context.Context, queries *sparse.Matrix[float32], request Request) (*Result, error) {
	if err := s.checkQueries(queries); err != nil {
		return nil, err
	}
	t, p, err := s.prepare(ctx, s.biased(queries), nil, request)
	if err != nil {
		return nil, err
	}
	if request.KeepOwn {
		if err := t.keepOwn(ctx, p); err != nil {
			return nil, err
		}
	}
	return t.result(ctx, p, seq.Count(queries.Height()))
}

// Recommender answers one cart at a time, with the engine's set-up already paid for.
// It is safe for concurrent use.
type Recommender struct {
	task    task
	plan    plan
	keepOwn bool
	pickers sync.Pool
}

// Recommender gets the engine ready for carts like the graph's own baskets.
func (s *Scorer) Recommender(ctx context.Context, request Request) (*Recommender, error) {
	t, p, err := s.prepare(ctx, s.graph.Baskets, nil, request)
	if err != nil {
		return nil, err
	}
	r := &Recommender{task: *t, plan: p, keepOwn: request.KeepOwn}
	r.pickers.New = func() any { return t.newPicker(p) }
	return r, nil
}

// Cart returns the list for a cart. Its item numbers must rise; nil weights are all 1.
func (r *Recommender) Cart(ctx context.Context, items []uint32, weights []float32) ([]topk.Entry, error) {
	t := r.task
	t.queries = &sparse.Matrix[float32]{Starts: []uint32{0, uint32(len(items))}, Columns: items, Values: weights}
	if err := t.checkQueries(t.queries); err != nil {
		return nil, err
	}
	t.queries = t.biased(t.queries)
	if r.keepOwn {
		if err := t.keepOwn(ctx, r.plan); err != nil {
			return nil, err
		}
	}
	w, _ := r.pickers.Get().(*picker)
	defer r.pickers.Put(w)
	lists := make([][]topk.Entry, 1)
	err := w.fill(ctx, &t, lists, []uint32{0})
	return lists[0], err
}

func (s *Scorer) checkQueries(queries *sparse.Matrix[float32]) error {
	if queries.Values != nil && len(queries.Values) != len(queries.Columns) {
		return fault.Usage.Errorf("there are %d query items and %d weights: give each item one", len(queries.Columns), len(queries.Values))
	}
	for row := range queries.Height() {
		items, weights := queries.Row(row)
		for i, item := range items {
			if int(item) >= s.graph.Items.Len() || i > 0 && item <= items[i-1] {
				return fault.Usage.Errorf("query %d holds item number %d: give numbers from Graph.Items, rising, each once", row, item)
			}
			if weight := sparse.At(weights, i); !(weight >= 0 && weight <= math.MaxFloat32) {
				return fault.Data.Errorf("query %d has a weight of %v: weights must be finite and not negative", row, weight)
			}
		}
	}
	return nil
}
