package embed

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite/dense"
)

func diagonal(eigenvalue func(i int) float64) Operator {
	return func(dst, src *dense.Matrix) error {
		for r := range src.Height {
			factor, row := float32(eigenvalue(r)), dst.Row(r)
			for c, value := range src.Row(r) {
				row[c] = factor * value
			}
		}
		return nil
	}
}

func TestSolverFindsKnownSpectra(t *testing.T) {
	spectra := map[string]func(int) float64{
		"falling":        func(i int) float64 { return 1 / float64(i+1) },
		"steep":          func(i int) float64 { return 1e7 * math.Pow(float64(i+1), -5) },
		"repeated":       func(i int) float64 { return math.Pow(0.5, float64(i/5)) },
		"rank-deficient": func(i int) float64 { return float64(max(0, 3-i)) },
		"zero":           func(int) float64 { return 0 },
	}
	for name, eigenvalue := range spectra {
		for _, size := range []int{1, 5, 32, 33, 3000} {
			for _, tolerance := range []float64{0, 1e-6} {
				t.Run(fmt.Sprint(name, "/", size, "/", tolerance), func(t *testing.T) {
					solver := Solver{Rank: 10, Oversampling: 10, Passes: 12, Tolerance: tolerance}
					spectrum, err := solver.Solve(t.Context(), size, diagonal(eigenvalue))
					if err != nil {
						t.Fatal(err)
					}
					requireSpectrum(t, spectrum, eigenvalue)
				})
			}
		}
	}
}

func requireSpectrum(t *testing.T, spectrum Spectrum, eigenvalue func(int) float64) {
	t.Helper()
	identity := mat.NewDiagDense(spectrum.Vectors.Width, nil)
	for i, got := range spectrum.Values {
		want := 0.0
		if i < spectrum.Vectors.Height {
			want = eigenvalue(i)
		}
		if !(math.Abs(got-want) <= 1e-3*want) {
			t.Errorf("eigenvalue %d is %g, want %g", i, got, want)
		}
		if want > 0 {
			identity.SetDiag(i, 1)
		}
	}
	if !mat.EqualApprox(dense.Gram(spectrum.Vectors, spectrum.Vectors), identity, 1e-3) {
		t.Error("the eigenvectors are not orthonormal")
	}
}

func BenchmarkSolver(b *testing.B) {
	for _, rank := range []int{32, 128} {
		b.Run(fmt.Sprint(rank), func(b *testing.B) {
			for b.Loop() {
				_, err := Solver{Rank: rank, Passes: 3}.Solve(b.Context(), 40_000, func(dst, src *dense.Matrix) error {
					copy(dst.Values, src.Values)
					return nil
				})
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
