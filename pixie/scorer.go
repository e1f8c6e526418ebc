// Package pixie ranks related items by a random walk with restart on the graph of buyers and items.
//
// A round trip goes from an item to one of its buyers, then to one of that buyer's items. A walker
// starts at the query item, counts a visit after each round trip, and then jumps back to the query
// with probability Alpha. An item's score is its share of the visits, divided by its popularity to
// the power PopularityPenalty. Several engines compute that one score; see Options.
package pixie

import (
	"cmp"
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/seq"
)

// Scorer makes lists from one graph and one set of options. It is safe for concurrent use.
type Scorer struct {
	*chain
	options Options
	engine  engine
	penalty []float32 // 1 / n^β for each item
}

// New returns a Scorer for the graph.
func New(ctx context.Context, graph *bipartite.Graph, options Options) (*Scorer, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	defer progress.Begin(ctx, "prepare", 0).End()
	return newScorer(newChain(graph, options.BasketBias), options)
}

// With returns a Scorer for the same graph and other options. While BasketBias stays the same, the
// two share whatever either has learnt about the graph, so trying many settings is cheap.
func (s *Scorer) With(ctx context.Context, options Options) (*Scorer, error) {
	if options.BasketBias != s.options.BasketBias {
		return New(ctx, s.graph, options)
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	return newScorer(s.chain, options)
}

// Options returns the scorer's settings.
func (s *Scorer) Options() Options { return s.options }

func newScorer(c *chain, options Options) (*Scorer, error) {
	penalty := make([]float32, len(c.popularity))
	power := lastPower{exponent: -options.PopularityPenalty}
	for item, popularity := range c.popularity {
		penalty[item] = float32(power.of(cmp.Or(float64(popularity), 1)))
	}
	found, err := engineNamed(options.Engine)
	if options.filters() {
		found = planSpectral
	}
	return &Scorer{c, options, found, penalty}, err
}

// Request says which lists to make.
type Request struct {
	TopK   int
	Filter Filter
	// Items, if not nil, has Related make only these items' lists. They are the same as in a full run.
	Items []uint32
	// KeepOwn lets a user's or cart's list hold its own items, scored by the visits from the others.
	KeepOwn bool
}

// Result holds the lists, by the number of their item or query.
type Result struct {
	topk.Lists
	Agreement Agreement
}

// Agreement is the share of the exact lists that the engine's lists held, on a sample of queries.
type Agreement struct {
	AnyItem float64 `json:"any_item"` // with queries drawn evenly
	BySales float64 `json:"by_sales"` // with items drawn in proportion to their buyers
	Sample  int     `json:"sample"`   // how many queries were checked; 0 if the engine does not check
	Effort  string  `json:"effort"`   // what it took to get there

	// ErrorBound, if the engine certifies one, is the most by which any query's shares of visits are off, in L1.
	ErrorBound float64 `json:"error_bound,omitempty"`
}

// Related returns each item's related items.
func (s *Scorer) Related(ctx context.Context, request Request) (*Result, error) {
	everyItem := seq.Count(s.graph.Items.Len())
	t, p, err := s.prepare(ctx, eachAlone(everyItem, len(everyItem)), s.graph.ItemBuyers, request)
	if err != nil {
		return nil, err
	}
	if request.Items == nil {
		return t.result(ctx, p, everyItem)
	}
	for _, item := range request.Items {
		if int(item) >= len(everyItem) {
			return nil, fault.Usage.Errorf("item number %d is past the graph's %d items: take numbers from Graph.Items", item, len(everyItem))
		}
	}
	return t.result(ctx, p, request.Items)
}

// prepare sets up a task, and gets the engine ready for it.
func (s *Scorer) prepare(ctx context.Context, queries *sparse.Matrix[float32], sales []uint32, request Request) (*task, plan, error) {
	t, err := s.newTask(queries, sales, request)
	if err == nil {
		err = t.foreseeRoom(ctx)
	}
	if err != nil {
		return nil, plan{}, err
	}
	p, err := s.engine(ctx, t)
	if p.noPenalty {
		t.worth = t.worthOf(false)
	}
	return t, p, err
}

func (s *Scorer) newTask(queries *sparse.Matrix[float32], sales []uint32, request Request) (*task, error) {
	items := s.graph.Items.Len()
	if request.TopK < 1 {
		return nil, fault.Config.Errorf("output.top_k is %d: set it to 1 or more", request.TopK)
	}
	if listable := request.Filter.Listable; listable != nil && len(listable) != items {
		return nil, fault.Usage.Errorf("the filter covers %d items and the graph has %d: make it from this graph", len(listable), items)
	}
	t := &task{Scorer: s, queries: queries, sales: sales, k: max(1, min(request.TopK, items)), filter: request.Filter}
	t.worth = t.worthOf(true)
	return t, nil
}

func (t *task) result(ctx context.Context, p plan, rows []uint32) (*Result, error) {
	if err := t.checkRoom(ctx, p, rows); err != nil {
		return nil, err
	}
	stage := progress.Begin(ctx, "score", int64(len(rows)))
	defer stage.End()
	if p.group != nil {
		rows = slices.SortedFunc(slices.Values(rows), func(a, b uint32) int { return cmp.Compare(p.group(a), p.group(b)) })
	}
	lists, err := t.lists(ctx, p, rows, stage)
	if err != nil {
		return nil, err
	}
	entries := make([][]topk.Entry, t.queries.Height())
	for i, row := range rows {
		entries[row] = lists[i]
	}
	if p.errorBound != nil {
		p.agreement.ErrorBound = p.errorBound()
	}
	return &Result{topk.Lists{Entries: entries, Sources: []string{cmp.Or(p.source, "walk")}}, p.agreement}, nil
}

// eachAlone returns a query for each of the items.
func eachAlone(items []uint32, width int) *sparse.Matrix[float32] {
	return &sparse.Matrix[float32]{Width: width, Starts: seq.Count(len(items) + 1), Columns: items}
}
