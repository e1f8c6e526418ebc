package table

import (
	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/bitutil"
	"github.com/apache/arrow/go/v15/arrow/ipc"
)

// A batchReader makes columns that are safe to use of an Arrow file's batches.
type batchReader struct {
	read   func(batch int) (arrow.Record, error)
	places []int
	probed []arrow.ArrayData // each column's latest dictionary, which later batches share as a rule
}

func (r *batchReader) emit(batch int, emit emitter) error {
	record, err := r.record(batch)
	columns := make([]arrow.Array, len(r.places))
	for from := int64(0); err == nil && from < record.NumRows(); from += batchRows {
		to := min(from+batchRows, record.NumRows())
		for i, place := range r.places {
			columns[i] = sliceOf(record.Column(place), record.Schema().Field(place), from, to)
		}
		err = emit(int(to-from), columns)
	}
	return err
}

func (r *batchReader) record(batch int) (record arrow.Record, err error) {
	defer survive(&err)
	if record, err = r.read(batch); err != nil || record == nil {
		return nil, damaged("a batch cannot be read (%v)", err)
	}
	for i, place := range r.places {
		column := record.Column(place)
		supported := probe(column)
		if coded, ok := column.(*array.Dictionary); ok && coded.Data().Dictionary() != r.probed[i] {
			supported, r.probed[i] = probe(coded.Dictionary()), coded.Data().Dictionary()
		}
		if !supported {
			return nil, notPlain(record.ColumnName(place), "holds "+column.DataType().String())
		}
	}
	return record, nil
}

// probe reports whether a column's type is one that we read. It touches each value, so that a
// damaged offset or index panics here rather than in the consumer.
func probe(column arrow.Array) bool {
	if id := column.DataType().ID(); id == arrow.NULL || id == arrow.RUN_END_ENCODED || arrow.IsUnion(id) { // They have no bitmap.
		return id == arrow.NULL
	}
	if nulls := column.NullN(); nulls != 0 && nulls != column.Len()-bitutil.CountSetBits(column.NullBitmapBytes(), 0, column.Len()) {
		panic("a column's count of nulls is wrong")
	}
	var touch func(row int)
	switch column := column.(type) {
	case *array.Boolean:
		touch = func(row int) { column.Value(row) }
	case interface{ Value(int) string }:
		touch = func(row int) { column.Value(row) }
	case interface{ Value(int) []byte }:
		touch = func(row int) { column.Value(row) }
	case *array.Dictionary:
		entries := make([]struct{}, column.Dictionary().Len())
		touch = func(row int) {
			if column.IsValid(row) {
				_ = entries[column.GetValueIndex(row)]
			}
		}
	case array.ListLike:
		if !arrow.IsFloating(column.ListValues().DataType().ID()) || !probe(column.ListValues()) {
			return false
		}
		entries := make([]struct{}, column.ListValues().Len())
		touch = func(row int) {
			from, to := column.ValueOffsets(row)
			_ = entries[from:to]
		}
	default:
		return probeNumbers(column)
	}
	for row := range column.Len() {
		touch(row)
	}
	return true
}

// probeNumbers is probe for values of one width, of which the last speaks for all.
func probeNumbers(column arrow.Array) bool {
	const maxScale = 76 // A decimal's text has as many digits.
	if decimal, ok := column.DataType().(arrow.DecimalType); ok && (decimal.GetScale() > maxScale || decimal.GetScale() < -maxScale) {
		return false
	}
	fixed, ok := column.DataType().(arrow.FixedWidthDataType)
	if ok && column.Len() > 0 {
		_ = column.Data().Buffers()[1].Bytes()[column.Len()*fixed.Bytes()-1]
	}
	return ok
}

// sliceOf returns the rows of a column from a multiple of 8 on.
func sliceOf(column arrow.Array, field arrow.Field, from, to int64) arrow.Array {
	if column.DataType().ID() == arrow.NULL { // whose IsNull is always false
		return array.NewSlice(constantColumn(""), 0, to-from)
	}
	slice := array.NewSlice(column, from, to)
	extension, _ := field.Metadata.GetValue(ipc.ExtensionTypeKeyName)
	if extension != "arrow.uuid" || !arrow.TypeEqual(field.Type, &arrow.FixedSizeBinaryType{ByteWidth: 16}) {
		return slice
	}
	var text vector
	var validity []byte
	_ = convertUUID(&text, vectorOf(slice)) // So few rows are within its limit.
	if slice.NullN() > 0 {
		validity = slice.NullBitmapBytes()[from/8:]
	}
	return array.MakeFromData(text.arrow(arrow.BinaryTypes.String, slice.Len(), validity, slice.NullN()))
}
