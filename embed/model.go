package embed

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/progress"
)

// Model is a factored graph: the items' vectors, and what it takes to place new items and buyers among them.
type Model struct {
	Vectors
	Options Options // with the defaults that depend on the graph filled in
	// SingularValues are those of the factored matrix, largest first.
	SingularValues []float64
	// Fit is the share of that matrix's sum of squares that the factors account for.
	Fit float64
	// Notes are saved with the model, for the caller's own use.
	Notes map[string]string

	// context times an item's row of the matrix gives its vector. It has a row for each of Items or,
	// for roles, for each feature.
	context   *dense.Matrix
	rotation  *mat.Dense // from the singular vectors' axes to the present ones
	smoothing smoothing
	unsized   bool // the options left the dimensions to the graph
}

// A method is one choice of matrix.
type method interface {
	// factor fills in the model's vectors, context, singular values and fit.
	factor(ctx context.Context, graph *bipartite.Graph) error
	// project multiplies the graph's matrix by the model's context.
	project(ctx context.Context, graph *bipartite.Graph) (*dense.Matrix, error)
}

func (m *Model) method() method {
	switch m.Options.Method {
	case DeepWalk, Node2Vec:
		return walkMethod{m}
	case Roles:
		return roleMethod{m}
	}
	return purchaseMethod{m}
}

// Fit factors the graph. The model numbers its items as the graph does.
func Fit(ctx context.Context, graph *bipartite.Graph, options Options) (*Model, error) {
	err := options.Check()
	if err != nil {
		return nil, err
	}
	unsized := options.Dimensions == 0
	if options.Dimensions, err = options.dimensionsFor(graph); err != nil {
		return nil, err
	}
	defer progress.Begin(ctx, "embed", 0).End()
	m := &Model{Vectors: Vectors{Items: graph.Items, Dimensions: options.Dimensions}, Options: options, unsized: unsized}
	if err := m.method().factor(ctx, graph); err != nil {
		return nil, err
	}
	if options.Method != Roles {
		m.clearIslands(graph)
	}
	m.rotate(m.signs())
	return m, nil
}

// record notes the squared singular values of a matrix whose squares sum to total.
func (m *Model) record(eigenvalues []float64, total float64) {
	for _, value := range eigenvalues {
		m.SingularValues = append(m.SingularValues, math.Sqrt(value))
		if value > 0 {
			m.Fit = min(1, m.Fit+value/total)
		}
	}
}

// powers returns the diagonal matrix of factor·σ^exponent, with 0 where σ is.
func (m *Model) powers(factor, exponent float64) *mat.DiagDense {
	diagonal := mat.NewDiagDense(m.Dimensions, nil)
	for i, value := range m.SingularValues {
		if value > 0 {
			diagonal.SetDiag(i, factor*math.Pow(value, exponent))
		}
	}
	return diagonal
}

// itemContext returns the context of a method that has one for each item.
func (m *Model) itemContext() *Vectors { return &Vectors{m.Items, m.Dimensions, m.context} }

// FoldIn returns the model's own vectors, and one for each item of the graph that had none.
// The graph should hold the whole histories of the new items' buyers, since what else they bought
// is what places an item.
func (m *Model) FoldIn(ctx context.Context, graph *bipartite.Graph) (*Vectors, error) {
	isKnown := func(number uint32) bool { return number != ids.None }
	if m.Options.Method != Roles && !slices.ContainsFunc(m.Items.Match(graph.Items), isKnown) {
		return nil, fault.Data.Errorf("the model knows none of the items bought: give it this shop's purchases, with those of older items")
	}
	defer progress.Begin(ctx, "embed", 0).End()
	projected, err := m.method().project(ctx, graph)
	if err != nil {
		return nil, err
	}
	items, numbers, _, err := graph.Items.Rename(nil, m.Items.Texts())
	if err != nil {
		return nil, err
	}
	all := &Vectors{items, m.Dimensions, m.Matrix(items)}
	for item, number := range numbers {
		if vector := all.Of(number); dense.Length(vector) == 0 {
			copy(vector, projected.Row(item))
		}
	}
	return all, nil
}
