package sparse

import "github.com/alsobought/alsobought/internal/seq"

// MaxPackedWidth is the most columns that a PackedRow tells apart.
const MaxPackedWidth = 1 << 16

// PackedRow is a sparse row at rest, in three quarters of the memory.
type PackedRow struct {
	columns []uint16
	Values  []float32
}

// Pack returns a copy of the sums, which are at most MaxPackedWidth wide.
func (a *Accumulator) Pack() *PackedRow {
	row := &PackedRow{make([]uint16, len(a.Touched)), seq.Gather(a.Sums[:min(len(a.Sums), MaxPackedWidth)], a.Touched)}
	for i, column := range a.Touched {
		row.columns[i] = uint16(column)
	}
	return row
}

// Columns returns the row's columns, in buffer's memory if they fit.
func (r *PackedRow) Columns(buffer []uint32) []uint32 {
	buffer = seq.Resize(buffer, len(r.columns))
	whole := len(buffer) &^ 7
	widen(buffer[:whole], r.columns)
	widenGo(buffer[whole:], r.columns[whole:])
	return buffer
}
