package pixie

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

// links returns the chain as a plain graph, whose nodes are the items and then the baskets.
//
// A round trip is two of its steps, so a damping of √d for each step is d for each trip, and the
// items × items matrix is never built. The items then hold 1/(1+√d) of a ranking that starts on them.
func (s *Scorer) links() (pagerank.Graph[float32], error) {
	holders, baskets := s.graph.Holders, s.graph.Baskets
	items, edges := holders.Height(), len(holders.Columns)
	if 2*edges > sparse.MaxEntries {
		return pagerank.Graph[float32]{}, fault.Data.Errorf("%d edges are past the limit of %d: use part of the data", edges, sparse.MaxEntries/2)
	}
	both := &sparse.Matrix[float32]{
		Width:   items + baskets.Height(),
		Starts:  concat(holders.Starts[:items], baskets.Starts),
		Columns: concat(holders.Columns, baskets.Columns),
		Values:  concat(holders.Values, baskets.Values),
	}
	for i := range edges {
		both.Columns[i] += uint32(items)
	}
	for node := items; node <= both.Width; node++ {
		both.Starts[node] += uint32(edges)
	}
	bias := slices.Repeat([]float64{1}, both.Width)
	power := lastPower{exponent: s.options.BasketBias}
	for basket, copies := range s.graph.Copies {
		if baskets.Len(basket) > 0 {
			bias[items+basket] = float64(copies) * power.of(baskets.RowSum(basket))
		}
	}
	return pagerank.Graph[float32]{Out: both, In: both, Bias: bias}, nil
}

// PageRank ranks the items as the nodes of a graph whose links are round trips.
// The teleport holds item numbers; an empty one is even over all items.
// An item without buyers hands its rank to the teleport.
func (s *Scorer) PageRank(ctx context.Context, teleport pagerank.Vector, options pagerank.Options) (pagerank.Ranking, error) {
	if err := settings.Check("pagerank", options); err != nil {
		return pagerank.Ranking{}, err
	}
	links, err := s.links()
	if err != nil {
		return pagerank.Ranking{}, err
	}
	items := s.graph.Items.Len()
	if slices.ContainsFunc(teleport.Nodes, func(node uint32) bool { return int(node) >= items }) {
		return pagerank.Ranking{}, fault.Usage.Errorf("a teleport node is past the graph's %d items: take numbers from Graph.Items", items)
	}
	if len(teleport.Nodes) == 0 {
		teleport = pagerank.Even(items)
	}
	return rankItems(ctx, links, items, teleport, options)
}

func rankItems(ctx context.Context, links pagerank.Graph[float32], items int, teleport pagerank.Vector, options pagerank.Options) (pagerank.Ranking, error) {
	const leastTolerance = 1e-12
	steps := options
	steps.Damping = math.Sqrt(options.Damping)
	steps.DeadEnds = pagerank.ToTeleport // The other choice would lead to baskets too.

	// Scaling the items' part up to a sum of 1 scales the error with it.
	scale := 1 + steps.Damping
	steps.Tolerance = max(leastTolerance, options.Tolerance/scale)
	scaled := func(step pagerank.Step) pagerank.Step {
		step.Bound *= scale
		return step
	}
	if options.Trace != nil {
		steps.Trace = func(step pagerank.Step) { options.Trace(scaled(step)) }
	}
	ranking, err := pagerank.Rank(ctx, links, teleport, steps)
	if err != nil {
		return pagerank.Ranking{}, err
	}
	scores := slices.Clone(ranking.Scores[:items])
	floats.Scale(1/floats.Sum(scores), scores)
	return pagerank.Ranking{Scores: scores, Step: scaled(ranking.Step)}, nil
}

// concat is slices.Concat in memory that the guard knows of. It keeps nil values nil.
func concat[T memory.Plain](first, second []T) []T {
	if first == nil {
		return nil
	}
	return append(append(memory.Make[T](len(first) + len(second))[:0], first...), second...)
}
