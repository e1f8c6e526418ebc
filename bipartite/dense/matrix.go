// Package dense holds tall blocks of vectors and the kernels that multiply them.
package dense

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/internal/memory"
)

// Matrix is a row-major matrix.
type Matrix struct {
	Height, Width int
	Values        []float32
}

// New returns a matrix of zeros.
func New(height, width int) *Matrix {
	return &Matrix{height, width, memory.Make[float32](height * width)}
}

// From returns m in single precision, with zeros up to the given width.
func From(m mat.Matrix, width int) *Matrix {
	height, columns := m.Dims()
	single := New(height, width)
	for r := range height {
		for c := range columns {
			single.Row(r)[c] = float32(m.At(r, c))
		}
	}
	return single
}

// Row returns row r, sharing the matrix's memory.
func (m *Matrix) Row(r int) []float32 { return m.Values[r*m.Width:][:m.Width] }

// Rows returns a range of rows, sharing the matrix's memory.
func (m *Matrix) Rows(from, to int) *Matrix {
	return &Matrix{to - from, m.Width, m.Values[from*m.Width : to*m.Width]}
}

// Transposed returns the given rows as columns, then zeros up to a padded width.
func (m *Matrix) Transposed(rows []uint32) *Matrix {
	transposed := New(m.Width, Padded(len(rows)))
	for c, row := range rows {
		for r, value := range m.Row(int(row)) {
			transposed.Values[r*transposed.Width+c] = value
		}
	}
	return transposed
}

// Length returns a vector's Euclidean length.
func Length(vector []float32) float64 {
	sum := 0.0
	for _, value := range vector {
		sum += float64(value) * float64(value)
	}
	return math.Sqrt(sum)
}

// Scale multiplies a vector by factor.
func Scale(vector []float32, factor float64) {
	for i, value := range vector {
		vector[i] = float32(float64(value) * factor)
	}
}

// Normalize scales a vector to unit length, unless it is zero, and returns the length that it had.
func Normalize(vector []float32) float64 {
	length := Length(vector)
	if length > 0 {
		Scale(vector, 1/length)
	}
	return length
}

// AddScaled adds factor·src to dst. An entry's result does not depend on its place.
func AddScaled(dst []float32, factor float32, src []float32) { addScaled(dst, src[:len(dst)], factor) }
