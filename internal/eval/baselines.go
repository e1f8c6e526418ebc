package eval

import (
	"context"
	"math"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/seq"
)

// neighbours is how many related items each of a user's items votes for.
const neighbours = 100

// baselines scores bestsellers, co-purchase counts and cosine on an unweighted graph of the kept purchases.
func (h *Holdout) baselines(ctx context.Context, graph *bipartite.Graph) ([]*Score, error) {
	b := baselines{graph, topk.NewOrder(graph.Items.Places())}
	own, depth := b.eachItem(), h.K
	if h.Task == Users {
		own, depth = h.historiesIn(graph.Items), max(h.K, neighbours)
	}
	counts, cosine, err := b.related(ctx, depth)
	if err == nil && h.Task == Users {
		if counts, err = b.votes(ctx, own, counts, h.K); err == nil {
			cosine, err = b.votes(ctx, own, cosine, h.K)
		}
	}
	if err != nil {
		return nil, err
	}
	bestsellers := b.bestsellers(own, h.K)
	return []*Score{h.score("bestsellers", bestsellers, graph.Items), h.score("counts", counts, graph.Items), h.score("cosine", cosine, graph.Items)}, nil
}

// historiesIn returns what each judged buyer has seen, under the numbers of items.
func (h *Holdout) historiesIn(items *ids.Table) [][]uint32 {
	labels, histories := items.Match(h.items), make([][]uint32, len(h.rows))
	for buyer := range histories {
		seen, _ := h.seen.Row(buyer)
		for _, item := range seen {
			if labels[item] != ids.None {
				histories[buyer] = append(histories[buyer], labels[item])
			}
		}
		slices.Sort(histories[buyer])
	}
	return histories
}

type baselines struct {
	*bipartite.Graph
	order *topk.Order
}

func (b baselines) eachItem() [][]uint32 {
	return slices.Collect(slices.Chunk(seq.Count(b.Items.Len()), 1))
}

// bestsellers lists for each owner the k items with the most buyers, less its own.
func (b baselines) bestsellers(own [][]uint32, k int) [][]topk.Entry {
	lists := make([][]topk.Entry, len(own))
	for owner := range lists {
		lists[owner] = make([]topk.Entry, 0, k)
		for item := uint32(0); int(item) < b.Items.Len() && len(lists[owner]) < k; item++ {
			if !seq.Holds(own[owner], item) {
				lists[owner] = append(lists[owner], topk.Entry{Item: item, Score: float32(b.ItemBuyers[item])})
			}
		}
	}
	return lists
}

// related ranks each item's pairs by the buyers that they share, and by their cosine.
func (b baselines) related(ctx context.Context, k int) (counts, cosine [][]topk.Entry, err error) {
	scale := make([]float32, b.Items.Len())
	for item, buyers := range b.ItemBuyers {
		scale[item] = float32(1 / math.Sqrt(float64(max(1, buyers))))
	}
	counts, cosine = make([][]topk.Entry, len(scale)), make([][]topk.Entry, len(scale))
	return counts, cosine, b.each(ctx, len(scale), func(item int, t *tally) {
		var buffer [256]sparse.Run
		holders, _ := b.Holders.Row(item)
		for baskets := range slices.Chunk(holders, len(buffer)) {
			for i, basket := range baskets {
				buffer[i] = sparse.Run{From: b.Baskets.Starts[basket], To: b.Baskets.Starts[basket+1], Weight: float32(b.Copies[basket])}
			}
			t.AddRuns(b.Baskets, buffer[:len(baskets)])
		}
		t.Sums[item] = 0
		counts[item], cosine[item] = t.best(k, 1, nil), t.best(k, scale[item], scale)
	})
}

// votes sums the related items of each history's items.
func (b baselines) votes(ctx context.Context, histories [][]uint32, related [][]topk.Entry, k int) ([][]topk.Entry, error) {
	lists := make([][]topk.Entry, len(histories))
	return lists, b.each(ctx, len(histories), func(user int, t *tally) {
		for _, item := range histories[user] {
			for _, entry := range related[item] {
				t.AddAt(entry.Item, entry.Score)
			}
		}
		for _, item := range histories[user] {
			t.Sums[item] = 0
		}
		lists[user] = t.best(k, 1, nil)
	})
}

// tally is one worker's sums for one list.
type tally struct {
	*sparse.Accumulator

	selector *topk.Selector
}

// each gives work an empty tally for each of so many lists.
func (b baselines) each(ctx context.Context, lists int, work func(list int, t *tally)) error {
	tallies := parallel.PerWorker(func() *tally { return &tally{sparse.NewAccumulator(b.Items.Len()), b.order.Selector()} })
	return parallel.Spans(ctx, lists, 16, func(worker, from, to int) {
		for t, list := tallies(worker), from; list < to; list++ {
			work(list, t)
			t.Reset()
		}
	})
}

// best returns the k largest sums, each times factor and its item's scale, if there are scales.
func (t *tally) best(k int, factor float32, scale []float32) []topk.Entry {
	t.selector.Reset(k)
	for _, item := range t.Touched {
		t.selector.Add(item, factor*t.Sums[item]*sparse.At(scale, int(item)))
	}
	return t.selector.Append(make([]topk.Entry, 0, min(k, len(t.Touched))))
}
