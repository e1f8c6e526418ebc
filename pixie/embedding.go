package pixie

import (
	"context"
	"fmt"
	"sort"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/embed/nearest"
	"github.com/alsobought/alsobought/internal/progress"
)

// Embedding is the name of the engine that lists the nearest vectors, and the source of its rows.
const Embedding = "embedding"

const (
	embeddingBatch = 512
	// Up to this many items, an exact search costs little more than checking a pruned one.
	exactNeighbours = 8192
)

// planEmbedding scores by the cosine of the items' vectors. On a large catalog it prunes its search
// as far as a sample of exact lists allows.
func planEmbedding(ctx context.Context, t *task) (plan, error) {
	vectors := t.options.Vectors
	if vectors == nil {
		options := embed.DefaultOptions()
		options.Seed = t.options.Seed
		model, err := embed.Fit(ctx, t.graph, options)
		if err != nil {
			return plan{}, err
		}
		vectors = &model.Vectors
	}
	defer progress.Begin(ctx, "index", 0).End()
	index, err := nearest.NewIndex(ctx, vectors.Matrix(t.graph.Items))
	if err != nil {
		return plan{}, err
	}
	if t.graph.Items.Len() <= exactNeighbours || t.queries.Height() == 0 || t.options.Agreement == 1 {
		return t.searchPlan(index, nearest.Exact), nil
	}
	t.worth = t.worthOf(false)
	return t.prunedPlan(ctx, index)
}

func (t *task) searchPlan(index *nearest.Index, reach float32) plan {
	newWorker := func() worker {
		searcher := index.NewSearcher(reach)
		return func(_ context.Context, picks []*pick) error {
			queries := make([]nearest.Query, len(picks))
			for i, p := range picks {
				queries[i] = vectorQuery{p}
			}
			searcher.Search(queries)
			return nil
		}
	}
	group := func(row uint32) uint32 {
		if items, _ := t.queries.Row(int(row)); len(items) > 0 {
			return index.Cell(items[0])
		}
		return 0
	}
	return plan{batch: embeddingBatch, newWorker: newWorker, group: group, source: Embedding, noPenalty: true}
}

// vectorQuery lets the index search for a pick.
type vectorQuery struct{ *pick }

func (q vectorQuery) Items() ([]uint32, []float32)     { return q.items, q.weights }
func (q vectorQuery) Floor() float32                   { return q.best.Floor() }
func (q vectorQuery) Offer(item uint32, score float32) { q.offer(item, score) }

// prunedPlan widens the search until its recall on a sample clears the target.
func (t *task) prunedPlan(ctx context.Context, index *nearest.Index) (plan, error) {
	widening := func(yield func(plan) bool) {
		for reach := float32(0.04); reach < 2; reach *= 1.25 {
			p := t.searchPlan(index, reach)
			if p.agreement.Effort = fmt.Sprintf("reach %.2f", reach); !yield(p) {
				return
			}
		}
	}
	exact := t.searchPlan(index, nearest.Exact)
	return t.newCheck(exactSearch{t, exact, map[uint32][]topk.Entry{}}).firstToClear(ctx, widening, exact)
}

// exactSearch is the oracle for a pruned search.
type exactSearch struct {
	task  *task
	plan  plan
	lists map[uint32][]topk.Entry
}

func (s exactSearch) solve(ctx context.Context, rows []uint32) error {
	lists, err := s.task.lists(ctx, s.plan, rows, progress.Unwatched)
	for i, list := range lists {
		s.lists[rows[i]] = list
	}
	return err
}

// shareHeld counts an item that ties with the true list's last as found.
func (s exactSearch) shareHeld(row uint32, list []topk.Entry) float64 {
	truth := s.lists[row]
	if len(truth) == 0 {
		return 1
	}
	found := sort.Search(len(list), func(i int) bool { return list[i].Score < truth[len(truth)-1].Score })
	return min(1, float64(found)/float64(len(truth)))
}
