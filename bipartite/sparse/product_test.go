package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite/dense"
)

func randomValues(random *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = random.Float32() + 0.1
	}
	return values
}

// randomRows returns a matrix whose rows run from empty to half full, and the same as a gonum matrix.
func randomRows(random *rand.Rand, height, width int, weighted bool) (*Matrix[float32], *mat.Dense) {
	m := &Matrix[float32]{Width: width, Starts: []uint32{0}}
	for range height {
		row := random.Perm(width)[:random.IntN(width/2)]
		slices.Sort(row)
		for _, column := range row {
			m.Columns = append(m.Columns, uint32(column))
		}
		m.Starts = append(m.Starts, uint32(len(m.Columns)))
	}
	if weighted {
		m.Values = randomValues(random, len(m.Columns))
	}
	plain := mat.NewDense(height, width, nil)
	for r := range height {
		columns, values := m.Row(r)
		for i, column := range columns {
			plain.Set(r, int(column), float64(At(values, i)))
		}
	}
	return m, plain
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}

func asGonum(m *dense.Matrix) *mat.Dense { return mat.NewDense(m.Height, m.Width, widened(m.Values)) }

// withEachKernel runs test on this machine's kernels and on the portable ones, with and without weights.
func withEachKernel(t *testing.T, test func(t *testing.T, random *rand.Rand, weighted bool)) {
	both := func(t *testing.T) {
		test(t, rand.New(rand.NewPCG(1, 2)), false)
		test(t, rand.New(rand.NewPCG(3, 4)), true)
	}
	t.Run("native", both)
	swap(t, &addGram, addGramGo)
	swap(t, &combine, combineGo)
	swap(t, &scalePanel, scalePanelGo)
	swap(t, &flatten, flattenGo)
	swap(t, &addListed, addListedGo)
	swap(t, &scatterRuns, scatterRunsGo)
	swap(t, &firstReaching, firstReachingGo)
	swap(t, &dots, dotsGo)
	swap(t, &widen, widenGo)
	t.Run("portable", both)
}

func swap[F any](t *testing.T, kernel *F, portable F) {
	native := *kernel
	*kernel = portable
	t.Cleanup(func() { *kernel = native })
}

func TestGramMatchesDenseAlgebra(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand, weighted bool) {
		const height, width, vectors = 300, 37, 40
		m, plain := randomRows(random, height, width, weighted)
		rowScale, columnScale := randomValues(random, height), randomValues(random, width)
		block := &dense.Matrix{Height: width, Width: vectors, Values: randomValues(random, width*vectors)}
		rows, columns := mat.NewDiagDense(height, widened(rowScale)), mat.NewDiagDense(width, widened(columnScale))
		var want mat.Dense
		want.Product(columns, plain.T(), rows, plain, columns, asGonum(block))

		NewGram(m, rowScale, columnScale).Apply(block, block)
		if !mat.EqualApprox(asGonum(block), &want, 1e-5) {
			t.Error("the product differs from gonum's")
		}
	})
}

func TestMultiplyMatchesDenseAlgebra(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand, weighted bool) {
		const height, width, vectors = 1500, 37, 3 * Lanes
		m, plain := randomRows(random, height, width, weighted)
		block := &dense.Matrix{Height: width, Width: vectors, Values: randomValues(random, width*vectors)}
		var want mat.Dense
		want.Mul(plain, asGonum(block))

		got := dense.New(height, vectors)
		Multiply(got, m, block)
		if !mat.EqualApprox(asGonum(got), &want, 1e-5) {
			t.Error("the product differs from gonum's")
		}
	})
}

func TestPanelAdd(t *testing.T) {
	withEachKernel(t, func(t *testing.T, _ *rand.Rand, _ bool) {
		got, other := Panel{{1, 2}, {15: 3}}, Panel{{4}, {9: 1, 15: 1}}
		got.Add(0.5, other)
		if want := (Panel{{3, 2}, {9: 0.5, 15: 3.5}}); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestNextReaching(t *testing.T) {
	withEachKernel(t, func(t *testing.T, _ *rand.Rand, _ bool) {
		panel, factors := Panel{{1}, {2}, {15: 4}, {15: 4}, {3: 1}}, []float32{1, 1, 0.25, 0.5, 1}
		floors := [Lanes]float32(slices.Repeat([]float32{2}, Lanes))
		for from, want := range []int{1, 1, 3, 3, 5, 5} {
			if got := panel.NextReaching(from, factors, &floors); got != want {
				t.Errorf("from row %d: got %d, want %d", from, got, want)
			}
		}
	})
}
