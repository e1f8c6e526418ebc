package pagerank

import (
	"math"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/memory"
)

// Graph is a directed graph with non-negative weights, as a square matrix.
//
// One of Out and In is enough. Push reads Out and the other methods read In; whichever is needed and
// missing costs a transposition. An undirected graph gives the same matrix for both.
type Graph[V sparse.Value] struct {
	Out *sparse.Matrix[V] // row x holds the links that leave x
	In  *sparse.Matrix[V] // row y holds the links that enter y

	// Bias, if set, holds a positive factor for each node, which multiplies every link into it.
	Bias []float64
}

// Nodes returns the number of nodes.
func (g Graph[V]) Nodes() int { return g.either().Height() }

// Links returns the number of links.
func (g Graph[V]) Links() int { return len(g.either().Columns) }

func (g Graph[V]) either() *sparse.Matrix[V] {
	if g.Out != nil {
		return g.Out
	}
	return g.In
}

func (g Graph[V]) outgoing() *sparse.Matrix[V] {
	if g.Out != nil {
		return g.Out
	}
	return g.In.Transpose()
}

func (g Graph[V]) incoming() *sparse.Matrix[V] {
	if g.In != nil {
		return g.In
	}
	return g.Out.Transpose()
}

func (g Graph[V]) check() error {
	links := g.either()
	switch {
	case links == nil || links.Height() < 1:
		return fault.Data.Errorf("the graph has no nodes")
	case links.Height() != links.Width:
		return fault.Data.Errorf("the matrix is %d by %d: a graph needs a square one", links.Height(), links.Width)
	case slices.ContainsFunc(links.Values, badWeight):
		return fault.Data.Errorf("a link's weight is negative, NaN or infinite: weights must be finite and at least 0")
	case g.Bias != nil && (len(g.Bias) != links.Width || slices.ContainsFunc(g.Bias, badWeight) || slices.Contains(g.Bias, 0)):
		return fault.Data.Errorf("the bias needs one finite, positive factor for each node")
	}
	return nil
}

func badWeight[V sparse.Value](weight V) bool {
	return !(weight >= 0 && float64(weight) <= math.MaxFloat64)
}

// outWeights returns the total weight that leaves each node. It needs Out.
func (g Graph[V]) outWeights() []float64 {
	totals := memory.Make[float64](g.Nodes())
	for node := range totals {
		targets, weights := g.Out.Row(node)
		for i, target := range targets {
			totals[node] += float64(sparse.At(weights, i)) * sparse.At(g.Bias, int(target))
		}
	}
	return totals
}

// rowScales turns each node's outgoing weight, in place, into the factor that makes its links sum to 1.
// A dead end keeps its 0.
func rowScales(scales []float64) ([]float64, error) {
	for node, total := range scales {
		if total == 0 {
			continue
		}
		if total < 1e-290 || total > 1e290 {
			return nil, fault.Data.Errorf("the weights that leave one node sum to %g: rescale them to between 1e-290 and 1e290", total)
		}
		scales[node] = 1 / total
	}
	return scales, nil
}
