package embed

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
)

const rowsPerTask = 2048

// Operator overwrites dst with A·src, for a symmetric positive semi-definite A.
type Operator func(dst, src *dense.Matrix) error

// Solver finds an operator's leading eigenpairs by randomized subspace iteration and a closing Nyström
// step (Halko, Martinsson and Tropp, 2011, algorithms 4.4 and 5.5). It holds two blocks of
// size × dense.Padded(Rank+Oversampling), and gives the same bytes for any thread count.
type Solver struct {
	Rank         int
	Oversampling int
	Passes       int // the most times that the operator is applied
	// Tolerance, if above 0, shifts the operator to converge faster, and stops the solver once a pass
	// changes the sum of the leading eigenvalues by less than this share.
	Tolerance float64
	Seed      uint64
	// Emphasis, if not nil, weighs the rows of the random start. With few passes, the result then
	// favours the directions that matter to the heavy rows.
	Emphasis []float32
}

// Spectrum holds leading eigenpairs, largest first. Those beyond the operator's own rank are zero.
type Spectrum struct {
	Values  []float64     // Rank of them
	Vectors *dense.Matrix // in orthonormal columns, then zeros up to dense.Padded(Rank)
	Passes  int           // how often the operator was applied
}

// Solve returns the leading eigenpairs of a size × size operator. Rank must be at least 1.
func (s Solver) Solve(ctx context.Context, size int, apply Operator) (Spectrum, error) {
	found, err := s.iterate(ctx, size, apply)
	if err != nil {
		return Spectrum{}, err
	}
	values, mix, _ := found.nystrom(s.Rank)
	return Spectrum{values, narrow(found.image, mix, found.basis), found.passes}, nil
}

// subspace is a basis, and the operator's image of it.
type subspace struct {
	basis, image *dense.Matrix
	passes       int
}

func (s Solver) iterate(ctx context.Context, size int, apply Operator) (subspace, error) {
	block := 4 * int64(size) * int64(dense.Padded(s.Rank+s.Oversampling))
	need := memory.Need{Least: 2 * block, Likely: 4 * block, For: fmt.Sprintf("vectors of %d dimensions", s.Rank), Cure: "use fewer items or dimensions"}
	if err := need.Check(ctx); err != nil {
		return subspace{}, err
	}
	basis := s.firstBasis(size)
	image := dense.New(size, basis.Width)
	captured := 0.0
	for pass := 1; ; pass++ {
		if err := context.Cause(ctx); err != nil {
			return subspace{}, err
		}
		if err := apply(image, basis); err != nil || pass >= s.Passes || size <= basis.Width {
			return subspace{basis, image, pass}, err
		}
		if s.Tolerance > 0 {
			ritz := decompose(dense.Gram(basis, image), nil)
			if pass > 1 { // The first basis is only roughly orthonormal.
				before := captured
				if captured = floats.Sum(ritz[:s.Rank]); math.Abs(captured-before) <= s.Tolerance*captured {
					return subspace{basis, image, pass}, nil
				}
			}
			shift := float32(shiftFor(pass, ritz[len(ritz)-1]))
			parallel.Do(size, rowsPerTask, func(_, from, to int) {
				dense.AddScaled(image.Rows(from, to).Values, -shift, basis.Rows(from, to).Values)
			})
		}
		orthonormalize(image)
		basis, image = image, basis
	}
}

// firstBasis returns random columns. An operator no larger than the block gets the identity, which
// solves it in one pass.
func (s Solver) firstBasis(size int) *dense.Matrix {
	basis := dense.New(size, dense.Padded(s.Rank+s.Oversampling))
	if size <= basis.Width {
		for r := range size {
			basis.Row(r)[r] = 1
		}
		return basis
	}
	unit := float32(math.Sqrt(3/float64(size)) / math.MaxInt16) // for columns of about unit length
	parallel.Do(size, rowsPerTask, func(_, from, to int) {
		random := rand.NewPCG(s.Seed, uint64(from))
		for r := from; r < to; r++ {
			scale := unit * sparse.At(s.Emphasis, r)
			for rest := basis.Row(r); len(rest) >= 4; rest = rest[4:] {
				bits := random.Uint64()
				rest[0], rest[1] = scale*float32(int16(bits)), scale*float32(int16(bits>>16))
				rest[2], rest[3] = scale*float32(int16(bits>>32)), scale*float32(int16(bits>>48))
			}
		}
	})
	return basis
}

// shiftFor returns the eigenvalue that a pass should cancel, given the block's smallest Ritz value.
// Most eigenvalues lie near their mean, which is what a random block's Ritz values show. Once the block
// has left those behind, its smallest value tops the unwanted range, whose middle is the best shift.
func shiftFor(pass int, smallest float64) float64 {
	return smallest * max(0.5, 1-float64(pass-1)/4)
}

// nystrom finds the leading eigenpairs of image·(basisᵀ·image)⁺·imageᵀ. It recombines the image's
// columns, after which it is the image of basis·recombine, and the eigenvectors are image·mix.
func (s subspace) nystrom(rank int) (values []float64, mix, recombine mat.Matrix) {
	recombine = whitening(eigen(dense.Gram(s.basis, s.image)))
	dense.Multiply(s.image, s.image, recombine)
	values, vectors := eigen(dense.Gram(s.image, s.image))
	return values[:rank], whitening(values, vectors).Slice(0, s.image.Width, 0, rank), recombine
}

// narrow returns block·mix in the memory of spare, and hands back the rest of both.
func narrow(block *dense.Matrix, mix mat.Matrix, spare *dense.Matrix) *dense.Matrix {
	_, columns := mix.Dims()
	width := dense.Padded(columns)
	result := &dense.Matrix{Height: block.Height, Width: width, Values: spare.Values[:block.Height*width]}
	dense.Multiply(result, block, mix)
	memory.Discard(block.Values)
	memory.Discard(spare.Values[len(result.Values):])
	return result
}

// whitening divides each eigenvector by the root of its eigenvalue, and zeroes those that have none.
func whitening(values []float64, vectors *mat.Dense) *mat.Dense {
	vectors.Apply(func(_, c int, entry float64) float64 {
		if values[c] == 0 {
			return 0
		}
		return entry / math.Sqrt(values[c])
	}, vectors)
	return vectors
}
