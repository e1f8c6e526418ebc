package sparse

import (
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/seq"
)

const (
	// least is the smallest amount that an Accumulator adds. A sum of zero then always means untouched.
	least = 0x1p-126
	// Short runs are written out one after another, up to mostFlattened entries at a time, so that
	// their sums can be fetched ahead. That may write overrun entries past the end.
	mostFlattened, overrun = 1 << 13, 8
	// cachedSums is the most sums for which fetching ahead does not pay.
	cachedSums = 1 << 16
)

// Accumulator sums positive multiples of sparse rows. Reading and emptying it take time in proportion
// to the columns touched, whatever its width.
type Accumulator struct {
	Sums    []float32 // by column
	Touched []uint32  // the columns whose sums are not zero

	columns []uint32 // of the flattened runs
	values  []float32
}

// NewAccumulator returns an empty accumulator of the given width.
func NewAccumulator(width int) *Accumulator {
	// The kernel writes each column down before it knows whether it is new, so it needs one spare place.
	return &Accumulator{Sums: memory.Make[float32](width), Touched: memory.Make[uint32](width + 1)[:0]}
}

// Run is a stretch of a matrix's entries, such as a row, and what to multiply it by.
type Run struct {
	From, To uint32
	Weight   float32
}

func (r Run) len() int { return int(r.To - r.From) }

// AddRuns adds stretches of m, which is no wider than the accumulator. While it reads one it fetches
// the next few, so pass many at once.
func (a *Accumulator) AddRuns(m *Matrix[float32], runs []Run) {
	for len(runs) > 0 {
		count, entries := 0, 0
		for ; count < len(runs) && entries+runs[count].len() <= mostFlattened; count++ {
			entries += runs[count].len()
		}
		if run := runs[0]; count == 0 {
			a.Add(m.Columns[run.From:run.To], seq.Span(m.Values, int(run.From), int(run.To)), run.Weight)
			runs = runs[1:]
			continue
		}
		a.columns, a.values = seq.Resize(a.columns, entries+overrun), seq.Resize(a.values, entries+overrun)
		flatten(a.columns, a.values, runs[:count], m.Columns, m.Values)
		a.Add(a.columns[:entries], a.values, 1)
		runs = runs[count:]
	}
}

// AddRunsUnlisted is AddRuns for a sum that touches a good part of all columns, and is twice as fast.
// It leaves Touched behind, so call Relist before anything else.
func (a *Accumulator) AddRunsUnlisted(m *Matrix[float32], runs []Run) {
	scatterRuns(a.Sums[:m.Width], runs, m.Columns, m.Values)
}

// Relist brings Touched up to date by a sweep over all columns.
func (a *Accumulator) Relist() { a.Touched = topk.Reaching(a.Touched, a.Sums, least) }

// Add adds one sparse row, times weight. Nil values are all 1.
func (a *Accumulator) Add(columns []uint32, values []float32, weight float32) {
	a.Touched = a.Touched[:addListed(a.Sums, a.Touched, columns, seq.Span(values, 0, len(columns)), weight)]
}

// AddAt adds to one column.
func (a *Accumulator) AddAt(column uint32, amount float32) {
	if a.Sums[column] == 0 {
		a.Touched = append(a.Touched, column)
	}
	a.Sums[column] += max(least, amount)
}

// Lower takes an amount off a column's sum. One that was touched stays above zero.
func (a *Accumulator) Lower(column uint32, amount float32) {
	if a.Sums[column] > 0 {
		a.Sums[column] = max(least, a.Sums[column]-amount)
	}
}

// Reset empties the accumulator.
func (a *Accumulator) Reset() {
	if sums := a.Sums; len(a.Touched) > len(sums)/16 {
		clear(sums)
	} else {
		for _, column := range a.Touched {
			sums[column] = 0
		}
	}
	a.Touched = a.Touched[:0]
}
