package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/internal/seq"
)

func TestAccumulatorSumsRowsAndListsEachColumnOnce(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand, weighted bool) {
		const height, width = 50, 200
		m, plain := randomRows(random, height, width, weighted)
		accumulators := []*Accumulator{NewAccumulator(width), NewAccumulator(2 * cachedSums)}
		for count := range height {
			sums := accumulators[count/2%2]
			want := make([]float64, width)
			var runs []Run
			var columns []uint32
			for _, r := range random.Perm(height)[:count] {
				weight := float32(random.IntN(4)) / 2 // Zero must not list a column twice.
				runs = append(runs, Run{m.Starts[r], m.Starts[r+1], weight})
				floats.AddScaled(want, float64(weight), plain.RawRowView(r))
				columns = append(columns, m.Columns[m.Starts[r]:m.Starts[r+1]]...)
			}
			if count%2 == 0 {
				sums.AddRuns(m, runs)
			} else {
				sums.AddRunsUnlisted(m, runs)
				sums.Relist()
			}
			slices.Sort(columns)
			if got := slices.Sorted(slices.Values(sums.Touched)); !slices.Equal(got, slices.Compact(columns)) {
				t.Fatalf("%d rows touched %v", count, got)
			}
			if !floats.EqualApprox(widened(sums.Sums[:width]), want, 1e-5) {
				t.Fatalf("%d rows: got %v, want %v", count, sums.Sums, want)
			}
			if packed := sums.Pack(); !slices.Equal(packed.Columns(nil), sums.Touched) || !slices.Equal(packed.Values, seq.Gather(sums.Sums, sums.Touched)) {
				t.Fatalf("%d rows were packed as %v", count, packed)
			}
			sums.Reset()
		}
	})
}

func TestAccumulatorTakesRunsOfAnyLength(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand, weighted bool) {
		const width = 2 * cachedSums
		m := &Matrix[float32]{Width: width, Starts: []uint32{0, width}, Columns: seq.Count(width)}
		if weighted {
			m.Values = slices.Repeat([]float32{2}, width)
		}
		sums, want := NewAccumulator(width), make([]float32, width)
		var runs []Run
		for _, length := range []uint32{0, 1, mostFlattened - 1, 7, mostFlattened + 1, mostFlattened, 9, 0} {
			runs = append(runs, Run{width - length, width, float32(1 + random.IntN(4))})
			for column := width - length; column < width; column++ {
				want[column] += runs[len(runs)-1].Weight * At(m.Values, 0)
			}
		}
		if sums.AddRuns(m, runs); !slices.Equal(sums.Sums, want) || len(sums.Touched) != mostFlattened+1 {
			t.Errorf("it touched %d columns, and the last are %v, not %v", len(sums.Touched), sums.Sums[width-10:], want[width-10:])
		}
	})
}

func TestDots(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand, _ bool) {
		const height, width = 30, 3 * Lanes
		m := &dense.Matrix{Height: height, Width: width, Values: randomValues(random, height*width)}
		vectors := [2][]float32{randomValues(random, width), randomValues(random, width)}
		rows := []uint32{29, 0, 7, 7, 3, 11, 12, 28, 5}
		got := make([][2]float32, len(rows))
		Dots(got, m, rows, vectors[0], vectors[1])
		for i, row := range rows {
			for side, vector := range vectors {
				want := floats.Dot(widened(m.Row(int(row))), widened(vector))
				if !scalar.EqualWithinRel(float64(got[i][side]), want, 1e-5) {
					t.Errorf("row %d: got %v, want %v", row, got[i][side], want)
				}
			}
		}
	})
}
