package sparse

import (
	"slices"

	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/seq"
)

// Clone returns a copy that shares no memory with m.
func (m *Matrix[V]) Clone() *Matrix[V] {
	return &Matrix[V]{m.Width, slices.Clone(m.Starts), slices.Clone(m.Columns), slices.Clone(m.Values)}
}

// Discard hands m's memory back to the system at once. The matrix must not be used afterwards.
func (m *Matrix[V]) Discard() {
	memory.Discard(m.Starts)
	m.truncate(0)
}

func (m *Matrix[V]) truncate(entries int) {
	memory.Discard(m.Columns[entries:])
	memory.Discard(seq.Span(m.Values, entries, len(m.Values)))
	m.Columns, m.Values = m.Columns[:entries], seq.Span(m.Values, 0, entries)
}

// Transpose returns a new matrix whose rows are m's columns.
func (m *Matrix[V]) Transpose() *Matrix[V] {
	t := &Matrix[V]{Width: m.Height(), Starts: memory.Make[uint32](m.Width + 1), Columns: memory.Make[uint32](len(m.Columns))}
	if m.Values != nil {
		t.Values = memory.Make[V](len(m.Values))
	}
	// Each slab of rows has its own cursor in every column, so slabs must be worth their cursors.
	slabs := min(parallel.Workers(), len(m.Columns)/max(m.Width, cachedEntries)+1)
	bounds := m.cutRows(len(m.Columns)/slabs + 1)
	cursors := make([][]uint32, len(bounds)-1)
	parallel.Do(len(cursors), 1, func(_, slab, _ int) {
		counts := memory.Make[uint32](m.Width)
		for _, column := range m.Columns[m.Starts[bounds[slab]]:m.Starts[bounds[slab+1]]] {
			counts[column]++
		}
		cursors[slab] = counts
	})
	var total uint32
	for column := range m.Width {
		for _, next := range cursors {
			next[column], total = total, total+next[column]
		}
		t.Starts[column+1] = total
	}
	parallel.Do(len(cursors), 1, func(_, slab, _ int) {
		m.scatterRows(t, bounds[slab], bounds[slab+1], cursors[slab])
	})
	return t
}

func (m *Matrix[V]) scatterRows(t *Matrix[V], from, to int, next []uint32) {
	var batch [cache.Batch]uint32
	row, toColumns, ends := from, t.Columns, m.Starts[1:]
	for first, last := int(m.Starts[from]), int(m.Starts[to]); first < last; first += len(batch) {
		columns := m.Columns[first:min(last, first+len(batch))]
		places := batch[:len(columns)]
		cache.Fetch(next, columns)
		for i, column := range columns {
			places[i] = next[column]
			next[column]++
		}
		cache.Fetch(toColumns, places)
		for i, place := range places {
			for int(ends[row]) <= first+i {
				row++
			}
			toColumns[place] = uint32(row)
		}
		for i, value := range seq.Span(m.Values, first, first+len(places)) {
			t.Values[places[i]] = value
		}
	}
}

// cutRows returns the bounds of slabs of rows that hold about the given number of entries.
func (m *Matrix[V]) cutRows(entries int) []int {
	bounds := []int{0}
	for row := 0; row < m.Height(); {
		end := min(int(m.Starts[row])+entries, len(m.Columns)+1)
		rows, _ := slices.BinarySearch(m.Starts[row:], uint32(end))
		row = min(row+rows, m.Height())
		bounds = append(bounds, row)
	}
	return bounds
}

// Filter keeps, in place, the entries for which keep returns true. It visits them in order.
func (m *Matrix[V]) Filter(keep func(row int, column uint32) bool) {
	var from, kept uint32
	for row, to := range m.Starts[1:] {
		for ; from < to; from++ {
			if keep(row, m.Columns[from]) {
				m.Columns[kept] = m.Columns[from]
				if m.Values != nil {
					m.Values[kept] = m.Values[from]
				}
				kept++
			}
		}
		m.Starts[row+1] = kept
	}
	m.truncate(int(kept))
}

// TakeRows returns a new matrix made of the given rows of m, in that order.
func (m *Matrix[V]) TakeRows(rows []uint32) *Matrix[V] {
	const rowsPerTask = 1 << 9
	t := &Matrix[V]{Width: m.Width, Starts: memory.Make[uint32](len(rows) + 1)}
	sources := memory.Make[uint32](len(rows))
	defer memory.Discard(sources)
	parallel.Do(len(rows), rowsPerTask, func(_, from, to int) {
		for i := from; i < to; i++ {
			sources[i], t.Starts[i+1] = m.Starts[rows[i]], uint32(m.Len(int(rows[i])))
		}
	})
	accumulate(t.Starts)
	t.Columns = memory.Make[uint32](int(t.Starts[len(rows)]))
	if m.Values != nil {
		t.Values = memory.Make[V](len(t.Columns))
	}
	parallel.Do(len(rows), rowsPerTask, func(_, from, to int) {
		// This loop does not stall on each row, so it brings them all into cache at once.
		for i := from; i < to; i++ {
			if first, end := t.Starts[i], t.Starts[i+1]; first < end {
				t.Columns[first], t.Columns[end-1] = m.Columns[sources[i]], m.Columns[sources[i]+end-first-1]
			}
		}
		for i := from; i < to; i++ {
			columns, values := t.Row(i)
			copy(columns, m.Columns[sources[i]:])
			if values != nil {
				copy(values, m.Values[sources[i]:])
			}
		}
	})
	return t
}
