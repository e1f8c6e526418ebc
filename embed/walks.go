package embed

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
)

// walkMethod factors the matrix that DeepWalk and node2vec factor implicitly (Qiu et al., 2018),
//
//	log max(1, vol(G)/(b·T) · Σ Pʳ·D⁻¹), for r from 1 to T,
//
// on the rows and columns of items. It estimates each row from walks that start at its item, and
// returns U·√Σ.
type walkMethod struct{ *Model }

func (w walkMethod) factor(ctx context.Context, graph *bipartite.Graph) error {
	if w.Options.Samples == 0 {
		w.Options.Samples = usualSamples(graph)
	}
	matrix, err := logMatrix(ctx, graph, w.Options)
	if err != nil {
		return err
	}
	defer matrix.Discard()
	ones := slices.Repeat([]float32{1}, matrix.Height())
	gram := sparse.NewGram(matrix, ones, nil)
	spectrum, err := w.Options.solver().Solve(ctx, matrix.Width, operatorOf(gram))
	if gram.Discard(); err != nil {
		return err
	}
	w.record(spectrum.Values, sumOfSquares(matrix, ones, nil))
	w.context = spectrum.Vectors
	dense.Multiply(w.context, w.context, w.powers(1, -0.5))
	w.rows = w.multiply(matrix, graph)
	return nil
}

// usualSamples keeps the cost in step with the graph's size, and the matrix of a large one near a gigabyte.
func usualSamples(graph *bipartite.Graph) int {
	const perEdge, perItem, inAll, fewest = 32, 500, 1 << 27, 128
	items := graph.Items.Len()
	return max(fewest, min(max(perItem, perEdge*graph.Edges()/items), inAll/items))
}

func (w walkMethod) project(ctx context.Context, graph *bipartite.Graph) (*dense.Matrix, error) {
	matrix, err := logMatrix(ctx, graph, w.Options)
	if err != nil {
		return nil, err
	}
	defer matrix.Discard()
	return w.multiply(matrix, graph), nil
}

func (w walkMethod) multiply(matrix *sparse.Matrix[float32], graph *bipartite.Graph) *dense.Matrix {
	vectors := dense.New(matrix.Height(), w.context.Width)
	sparse.Multiply(vectors, matrix, w.itemContext().Matrix(graph.Items))
	return vectors
}
