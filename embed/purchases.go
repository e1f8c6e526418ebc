package embed

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/parallel"
)

// purchaseMethod factors the buyers × items matrix N, as it is or normalized, into U·Σ·Vᵀ. Then
// Zᵀ = [U; V]·√(Σ/2) minimises ‖A − ZᵀZ‖ for the adjacency A over buyers and items.
//
// It works on NᵀN, so nothing as tall as the buyers is stored. Its context K has Z's items as NᵀN·K,
// and Z's buyers as N·K·Σ.
type purchaseMethod struct{ *Model }

// smoothing is what the normalized method adds to the degrees (Qin and Rohe, 2013).
type smoothing struct {
	Item  float64 `json:"item"`
	Buyer float64 `json:"buyer"`
}

func (p purchaseMethod) factor(ctx context.Context, graph *bipartite.Graph) error {
	degrees := itemDegrees(graph)
	added := p.Options.Smoothing * floats.Sum(degrees)
	p.smoothing = smoothing{added / float64(len(degrees)), added / float64(graph.Buyers())}
	basketScales, itemScales := p.basketScales(graph, nil), p.itemScales(degrees)

	// Dividing N by its norm keeps any weights within single precision.
	total := sumOfSquares(graph.Baskets, basketScales, itemScales)
	dense.Scale(itemScales, 1/math.Sqrt(total))
	gram := sparse.NewGram(graph.Baskets, basketScales, itemScales)
	solver := p.Options.solver()
	solver.Emphasis = rootsOverMean(degrees)
	found, err := solver.iterate(ctx, len(degrees), operatorOf(gram))
	if gram.Discard(); err != nil {
		return err
	}
	values, mix, recombine := found.nystrom(p.Dimensions)
	floats.Scale(total, values)
	p.record(values, total)

	var scaled, fromBasis mat.Dense
	scaled.Mul(mix, p.powers(math.Sqrt(0.5), 0.5))
	fromBasis.Mul(recombine, &scaled)
	p.context = dense.New(len(degrees), dense.Padded(p.Dimensions))
	dense.Multiply(p.context, found.basis, &fromBasis)
	p.rows = narrow(found.image, &scaled, found.basis)
	dense.Scale(itemScales, 1/math.Sqrt(total))
	scaleRows(p.context, itemScales)
	return nil
}

func (p purchaseMethod) project(_ context.Context, graph *bipartite.Graph) (*dense.Matrix, error) {
	context := p.itemContext().Matrix(graph.Items)
	vectors := dense.New(context.Height, context.Width)
	sparse.NewGram(graph.Baskets, p.basketScales(graph, p.Items.Match(graph.Items)), nil).Apply(vectors, context)
	scaleRows(vectors, p.itemScales(itemDegrees(graph)))
	return vectors, nil
}

// scale returns what the method multiplies the edges of a node by.
func (p purchaseMethod) scale(degree, smoothing float64) float64 {
	switch {
	case p.Options.Method == Adjacency:
		return 1
	case degree == 0:
		return 0
	}
	return 1 / math.Sqrt(degree+smoothing)
}

func (p purchaseMethod) itemScales(degrees []float64) []float32 {
	scales := make([]float32, len(degrees))
	for item, degree := range degrees {
		scales[item] = float32(p.scale(degree, p.smoothing.Item))
	}
	return scales
}

// basketScales returns each basket's factor in NᵀN: its squared scale, once for each of its buyers.
func (p purchaseMethod) basketScales(graph *bipartite.Graph, known []uint32) []float32 {
	scales := make([]float32, len(graph.Copies))
	for basket, copies := range graph.Copies {
		scale := p.scale(basketDegree(graph.Baskets, basket, known), p.smoothing.Buyer)
		scales[basket] = float32(float64(copies) * scale * scale)
	}
	return scales
}

// basketDegree sums a basket's weights. Given known, it leaves out the items that are ids.None there.
func basketDegree(baskets *sparse.Matrix[float32], basket int, known []uint32) (degree float64) {
	if known == nil {
		return baskets.RowSum(basket)
	}
	items, weights := baskets.Row(basket)
	for i, item := range items {
		if known[item] != ids.None {
			degree += float64(sparse.At(weights, i))
		}
	}
	return degree
}

// itemDegrees sums each item's weights over its buyers.
func itemDegrees(graph *bipartite.Graph) []float64 {
	degrees := make([]float64, graph.Items.Len())
	for item := range degrees {
		baskets, weights := graph.Holders.Row(item)
		if weights == nil {
			degrees[item] = float64(graph.ItemBuyers[item])
		}
		for i, weight := range weights {
			degrees[item] += float64(graph.Copies[baskets[i]]) * float64(weight)
		}
	}
	return degrees
}

// rootsOverMean returns how large each item's entries in the leading vectors are likely to be.
// Their squares have a mean of 1.
func rootsOverMean(degrees []float64) []float32 {
	roots, mean := make([]float32, len(degrees)), floats.Sum(degrees)/float64(len(degrees))
	for item, degree := range degrees {
		roots[item] = float32(math.Sqrt(degree / mean))
	}
	return roots
}

// sumOfSquares returns the trace of sparse.NewGram with the same arguments.
func sumOfSquares(m *sparse.Matrix[float32], rowScales, columnScales []float32) (total float64) {
	for r, rowScale := range rowScales {
		columns, values := m.Row(r)
		sum := 0.0
		for i, column := range columns {
			value := float64(sparse.At(values, i)) * float64(sparse.At(columnScales, int(column)))
			sum += value * value
		}
		total += float64(rowScale) * sum
	}
	return total
}

func scaleRows(m *dense.Matrix, factors []float32) {
	parallel.Do(m.Height, rowsPerTask, func(_, from, to int) {
		for r := from; r < to; r++ {
			dense.Scale(m.Row(r), float64(factors[r]))
		}
	})
}

func operatorOf(gram *sparse.Gram) Operator {
	return func(dst, src *dense.Matrix) error {
		gram.Apply(dst, src)
		return nil
	}
}
