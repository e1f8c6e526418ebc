package table

import (
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
)

// readLists reads a whole chunk of lists of floats as one page, since a list may span pages.
func (r *chunkReader) readLists() error {
	if r.pages.chunk.Values > math.MaxInt32 { // Arrow's offsets are 32-bit.
		return fault.Data.Errorf("a row group's lists are over the limit of %d numbers; write the file with smaller row groups", math.MaxInt32)
	}
	var lists floatLists
	for left := r.pages.chunk.Values; left > 0; {
		count, err := r.nextDataPage(left)
		if err != nil {
			return err
		}
		if err := r.appendLists(&lists, count); err != nil {
			return err
		}
		left -= int64(count)
	}
	if int64(len(lists.starts)) != r.rows {
		return damaged("it has %d lists for %d rows", len(lists.starts), r.rows)
	}
	entries := cells.ArrayOver(arrow.PrimitiveTypes.Float32, lists.entries)
	r.page, r.endRow = cells.ListsOver(append(lists.starts, int32(entries.Len())), entries).Data(), r.rows
	return nil
}

// floatLists holds a null list as an empty one, and a null entry as NaN.
type floatLists struct {
	starts  []int32
	entries []float32
}

func (r *chunkReader) appendLists(lists *floatLists, count int) error {
	page, err := r.splitPage()
	if err != nil {
		return err
	}
	if r.repetitions, err = decodeRuns(r.repetitions, page.repetitions, 1, count); err != nil {
		return err
	}
	present, err := r.decodeValidity(page.definitions, count)
	if err != nil {
		return err
	}
	values, err := r.decodeValues(page, present)
	if err != nil {
		return err
	}
	floatAt, next := r.floats(values, page.usesDictionary()), 0
	for i, repetition := range r.repetitions {
		if repetition == 0 {
			lists.starts = append(lists.starts, int32(len(lists.entries)))
		}
		if present == count || r.definitions[i] == r.column.definedLevel {
			lists.entries = append(lists.entries, floatAt(next))
			next++
		} else if r.definitions[i] >= r.column.entryLevel {
			lists.entries = append(lists.entries, float32(math.NaN()))
		}
	}
	return nil
}

func (r *chunkReader) floats(values *vector, coded bool) func(int) float32 {
	if coded {
		indices, entry := unsafecast.Slice[int32](values.data), r.floats(&vector{data: r.dictionary.Buffers()[1].Bytes()}, false)
		return func(i int) float32 { return entry(int(indices[i])) }
	}
	if r.column.physical == format.Double {
		doubles := unsafecast.Slice[float64](values.data)
		return func(i int) float32 { return float32(doubles[i]) }
	}
	singles := unsafecast.Slice[float32](values.data)
	return func(i int) float32 { return singles[i] }
}
