package input

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/table"
)

const (
	usualWeightColumn = "weight"
	slabRows          = 1 << 22 // rows allocated at a time, enough for huge pages
	partRows          = 1 << 16 // rows that later steps take as one task
)

// idColumn is a column of ids to read.
type idColumn struct {
	name string
	cure string // what to do if it is missing
	ids  *ids.Interner
}

// weightedRows are the rows of a file of links, carts or teleports: one or two ids, and perhaps a weight.
// The ids are keys of their interners: the first in Rows, and any second in Columns.
type weightedRows struct {
	parts   []sparse.Pairs[float64]
	kept    int
	skipped int // for want of an id
}

// readWeightedRows reads the given columns, and the weights unless their column is "", or is the usual one and absent.
func readWeightedRows(ctx context.Context, files *table.Dataset, weightColumn string, columns ...idColumn) (*weightedRows, error) {
	var request table.Request
	for _, column := range columns {
		if _, err := files.Lookup(column.name); err != nil {
			return nil, fmt.Errorf("%w: %s", err, column.cure)
		}
		request.Columns = append(request.Columns, column.name)
	}
	if weightColumn != "" && (files.Has(weightColumn) || isRenamed(weightColumn, usualWeightColumn)) {
		request.Columns = append(request.Columns, weightColumn)
	}

	if err := checkRoom(ctx, files, keptRowBytes); err != nil {
		return nil, err
	}
	total, _ := files.Rows()
	stage := progress.Begin(ctx, "read", total)
	defer stage.End()
	readers := make([]rowReader, parallel.Workers())
	err := files.Scan(ctx, request, func(worker int, record arrow.Record) error {
		stage.Advance(record.NumRows())
		return readers[worker].add(record, columns)
	})
	if err != nil {
		return nil, err
	}
	rows := &weightedRows{}
	for _, reader := range readers {
		reader.endPart()
		rows.parts = append(rows.parts, reader.parts...)
		rows.kept, rows.skipped = rows.kept+reader.kept, rows.skipped+reader.skipped
	}
	if rows.kept == 0 {
		return nil, fault.Data.Errorf("%s: no row has a value for %s: check the job that wrote it",
			files.Name(), strings.Join(request.Columns[:len(columns)], " and "))
	}
	return rows, nil
}

// keys returns the parts of the first and second columns of ids.
func (r *weightedRows) keys() (first, second [][]uint32) {
	for _, part := range r.parts {
		first, second = append(first, part.Rows), append(second, part.Columns)
	}
	return first, second
}

// discard hands the rows' memory back to the system.
func (r *weightedRows) discard() {
	for _, part := range r.parts {
		memory.Discard(part.Rows)
		memory.Discard(part.Columns)
		memory.Discard(part.Values)
	}
}

// rowReader is one worker's share of the rows. Its open part grows into the spare capacity of its slices.
type rowReader struct {
	weightedRows

	keys    [2][]uint32
	weights []float64
	scratch []float64
}

func (r *rowReader) add(record arrow.Record, columns []idColumn) (err error) {
	rows, weighted := int(record.NumRows()), int(record.NumCols()) > len(columns)
	if len(r.keys[0]) >= partRows || len(r.keys[0])+rows > cap(r.keys[0]) {
		r.endPart()
	}
	start := len(r.keys[0])
	for i, column := range columns {
		r.keys[i] = extend(r.keys[i], rows, r.kept)
		if err := column.ids.RecordKeys(record, i, r.keys[i][start:]); err != nil {
			return fmt.Errorf("column %q: %w", column.name, err)
		}
	}
	if weighted {
		if r.scratch, err = readWeights(r.scratch, record, len(columns)); err != nil {
			return err
		}
		r.weights = extend(r.weights, rows, r.kept)
		copy(r.weights[start:], r.scratch)
	}
	r.dropIncomplete(r.keys[:len(columns)], start)
	r.kept += len(r.keys[0]) - start
	r.skipped += start + rows - len(r.keys[0])
	return nil
}

// extend lengthens values by count. Where there is no room they are empty, and start a slab sized by the rows so far.
func extend[T memory.Plain](values []T, count, soFar int) []T {
	if len(values)+count > cap(values) {
		values = memory.Make[T](max(count, min(16*soFar, slabRows)))[:0]
	}
	return values[:len(values)+count]
}

func (r *rowReader) dropIncomplete(keys [][]uint32, start int) {
	first, last := keys[0], keys[len(keys)-1]
	if !slices.Contains(first[start:], ids.None) && !slices.Contains(last[start:], ids.None) {
		return
	}
	end := start
	for row := start; row < len(first); row++ {
		if first[row] == ids.None || last[row] == ids.None {
			continue
		}
		first[end], last[end] = first[row], last[row]
		if r.weights != nil {
			r.weights[end] = r.weights[row]
		}
		end++
	}
	keys[0], keys[len(keys)-1] = first[:end], last[:end]
	if r.weights != nil {
		r.weights = r.weights[:end]
	}
}

func (r *rowReader) endPart() {
	if len(r.keys[0]) > 0 {
		r.parts = append(r.parts, sparse.Pairs[float64]{Rows: cutOff(&r.keys[0]), Columns: cutOff(&r.keys[1]), Values: cutOff(&r.weights)})
	}
}

// cutOff returns what values holds, and leaves it only its spare capacity.
func cutOff[T any](values *[]T) []T {
	held := slices.Clip(*values)
	*values = (*values)[len(held):]
	return held
}

func isWeight(number float64) bool { return number >= 0 && number <= math.MaxFloat64 }

// readWeights returns a record's column as weights. An empty cell is 1.
func readWeights(dst []float64, record arrow.Record, column int) ([]float64, error) {
	weights, err := cells.Floats(dst, record, column)
	if err != nil {
		return nil, err
	}
	for row, weight := range weights {
		if isWeight(weight) {
			continue
		}
		if text := cells.Text(record.Column(column), row); strings.TrimSpace(text) != "" {
			return nil, fault.Data.Errorf("column %q holds %s: make every weight a finite number, 0 or more", record.ColumnName(column), text)
		}
		weights[row] = 1
	}
	return weights, nil
}
