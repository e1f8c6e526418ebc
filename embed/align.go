package embed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/internal/fault"
)

// Alignment says how well vectors match the earlier ones that they were turned toward.
type Alignment struct {
	Items        int     `json:"items"` // with a vector in both
	MedianCosine float64 `json:"median_cosine"`
}

// Align rotates the model so that its vectors point as nearly as they can the way earlier ones do
// (orthogonal Procrustes). Each item counts alike. Lengths and cosines within the model do not change.
//
// Under the default dimensions a small graph's vectors follow its size, so the two sets may differ in
// length. The shorter ones are then filled up with zeros.
func (m *Model) Align(earlier *Vectors) (Alignment, error) {
	if m.unsized && earlier.Dimensions <= usualDimensions {
		m.widen(max(m.Dimensions, earlier.Dimensions))
		earlier = &Vectors{earlier.Items, m.Dimensions, widened(earlier.rows, m.Dimensions)}
	}
	if earlier.Dimensions != m.Dimensions {
		return Alignment{}, fault.Data.Errorf("the earlier vectors have %d dimensions and the new ones %d: set embed.dimensions to match, or start afresh without embed.align_with",
			earlier.Dimensions, m.Dimensions)
	}
	// With each target divided by both lengths, a dot product is a cosine.
	theirs := earlier.Matrix(m.Items)
	targets, shared := dense.New(theirs.Height, theirs.Width), []int{}
	for item := range theirs.Height {
		target := targets.Row(item)
		copy(target, theirs.Row(item))
		if inverse := 1 / dense.Length(m.rows.Row(item)); dense.Normalize(target) > 0 && inverse < math.MaxFloat32 {
			dense.Scale(target, inverse)
			shared = append(shared, item)
		}
	}
	if len(shared) == 0 {
		return Alignment{}, fault.Data.Errorf("no item has both an earlier vector and a new one: point embed.align_with at this shop's item vectors")
	}
	var svd mat.SVD
	if !svd.Factorize(dense.Gram(m.rows, targets).Slice(0, m.Dimensions, 0, m.Dimensions), mat.SVDThin) {
		return Alignment{}, fault.Bug.Errorf("the rotation toward the earlier vectors did not converge")
	}
	var left, right, rotation mat.Dense
	svd.UTo(&left)
	svd.VTo(&right)
	rotation.Mul(&left, right.T())
	m.rotate(&rotation)
	return Alignment{len(shared), medianDot(m.rows, targets, shared)}, nil
}

// widen adds dimensions in which every vector is zero.
func (m *Model) widen(dimensions int) {
	added := dimensions - m.Dimensions
	m.rows, m.context = widened(m.rows, dimensions), widened(m.context, dimensions)
	m.SingularValues = append(m.SingularValues, make([]float64, added)...)
	m.rotation = mat.DenseCopyOf(m.rotation.Grow(added, added))
	for c := m.Dimensions; c < dimensions; c++ {
		m.rotation.Set(c, c, 1)
	}
	m.Dimensions, m.Options.Dimensions = dimensions, dimensions
}

// widened returns rows with room for so many dimensions. It may share their memory.
func widened(rows *dense.Matrix, dimensions int) *dense.Matrix {
	if rows.Width >= dimensions {
		return rows
	}
	wide := dense.New(rows.Height, dense.Padded(dimensions))
	for r := range rows.Height {
		copy(wide.Row(r), rows.Row(r))
	}
	return wide
}

func medianDot(a, b *dense.Matrix, rows []int) float64 {
	dots := make([]float64, len(rows))
	for i, r := range rows {
		for c, value := range a.Row(r) {
			dots[i] += float64(value) * float64(b.Row(r)[c])
		}
	}
	slices.Sort(dots)
	return dots[len(dots)/2]
}

// signs returns the reflection after which each dimension is skewed to the positive side. That depends
// on all the items, and so is steadier than the sign of any one.
func (m *Model) signs() *mat.Dense {
	cubes := make([]float64, m.Dimensions)
	for item := range m.rows.Height {
		for c, value := range m.Of(uint32(item)) {
			cubes[c] += float64(value) * float64(value) * float64(value)
		}
	}
	reflection := mat.NewDense(m.Dimensions, m.Dimensions, nil)
	for c, cube := range cubes {
		reflection.Set(c, c, math.Copysign(1, cube))
	}
	return reflection
}

func (m *Model) rotate(rotation *mat.Dense) {
	dense.Multiply(m.rows, m.rows, rotation)
	dense.Multiply(m.context, m.context, rotation)
	if m.rotation == nil {
		m.rotation = rotation
	} else {
		m.rotation.Mul(m.rotation, rotation)
	}
}
