// Package cells reads Arrow columns as numbers, times, truth values and text, whatever type the
// file gave them. Every reader takes dictionary arrays too. It also wraps slices as columns.
package cells

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/seq"
)

// separatorKey marks, in a field's metadata, text that its file gave no type.
const separatorKey = "alsobought.separator"

// UntypedField describes a column of text that may spell any type: one from a CSV file with the
// given separator, or from a directory's name.
func UntypedField(name string, separator byte) arrow.Field {
	metadata := arrow.NewMetadata([]string{separatorKey}, []string{string(separator)})
	return arrow.Field{Name: name, Type: arrow.BinaryTypes.String, Nullable: true, Metadata: metadata}
}

// Untyped reports whether field came from UntypedField.
func Untyped(field arrow.Field) bool { return field.Metadata.FindKey(separatorKey) >= 0 }

// Text returns a copy of one cell as text, or "" for a null. Numbers are spelled in plain digits,
// whole ones without a fraction.
func Text(column arrow.Array, row int) string {
	if column.IsNull(row) {
		return ""
	}
	if text := textsOf(column); text != nil {
		return strings.Clone(text(row))
	}
	switch column := column.(type) {
	case *array.Dictionary:
		return Text(column.Dictionary(), column.GetValueIndex(row))
	case array.ExtensionArray:
		return Text(column.Storage(), row)
	case *array.Float32:
		return floatText(float64(column.Value(row)), 32)
	case *array.Float64:
		return floatText(column.Value(row), 64)
	case *array.Timestamp: // The library would look up the zone, and panic on a machine that lacks it.
		return column.Value(row).ToTime(column.DataType().(*arrow.TimestampType).Unit).Format("2006-01-02 15:04:05.999999999Z")
	case *array.Decimal128:
		return decimalText(column.Value(row).BigInt().String(), column.DataType())
	case *array.Decimal256:
		return decimalText(column.Value(row).BigInt().String(), column.DataType())
	case array.ListLike:
		return listText(column, row)
	}
	return column.ValueStr(row)
}

// listText stands in for the library's spelling, which panics on NaN and infinity.
func listText(column array.ListLike, row int) string {
	var entries []string
	for at, end := column.ValueOffsets(row); at < end; at++ {
		entries = append(entries, Text(column.ListValues(), int(at)))
	}
	return "[" + strings.Join(entries, ",") + "]"
}

// floatText gives "" for NaN, which is how pandas spells a missing value.
func floatText(value float64, bits int) string {
	if math.IsNaN(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

// decimalText puts the point into a decimal's unscaled digits.
func decimalText(unscaled string, kind arrow.DataType) string {
	scale := int(kind.(arrow.DecimalType).GetScale())
	if unscaled == "0" {
		return unscaled
	}
	if scale <= 0 {
		return unscaled + strings.Repeat("0", -scale)
	}
	digits := strings.TrimPrefix(unscaled, "-")
	sign := unscaled[:len(unscaled)-len(digits)]
	digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
	point := len(digits) - scale
	return sign + digits[:point] + strings.TrimRight("."+strings.TrimRight(digits[point:], "0"), ".")
}

// textsOf returns a view of each cell, or nil if column does not hold text or bytes.
func textsOf(column arrow.Array) func(row int) string {
	switch column := column.(type) {
	case interface{ Value(int) string }:
		return column.Value
	case interface{ Value(int) []byte }:
		return func(row int) string {
			value := column.Value(row)
			return unsafe.String(unsafe.SliceData(value), len(value))
		}
	}
	return nil
}

// A reader gives the value in a row that is not null.
type reader[T any] func(row int) (T, error)

// convert fills dst with a column's values. readerOf returns nil for a type that cannot hold them.
func convert[T any](dst []T, record arrow.Record, index int, null T, want string, readerOf func(arrow.Array) reader[T]) ([]T, error) {
	column := record.Column(index)
	dst = seq.Resize(dst, column.Len())
	if convertEntries(dst, column, readerOf) {
		return dst, nil
	}
	read := lookThrough(column, null, readerOf)
	hasNulls := column.NullN() > 0
	for row := range dst {
		var err error
		switch {
		case hasNulls && (column.IsNull(row) || column.DataType().ID() == arrow.NULL):
			dst[row] = null
		case read == nil:
			err = fmt.Errorf("it holds %s, not %s; name another column or convert this one", column.DataType(), want)
		default:
			dst[row], err = read(row)
		}
		if err != nil {
			return nil, fault.Data.Errorf("column %q: %w", record.ColumnName(index), err)
		}
	}
	return dst, nil
}

// lookThrough is readerOf, extended to dictionary arrays.
func lookThrough[T any](column arrow.Array, null T, readerOf func(arrow.Array) reader[T]) reader[T] {
	coded, ok := column.(*array.Dictionary)
	if !ok {
		return readerOf(column)
	}
	entries := coded.Dictionary()
	read := readerOf(entries)
	if read == nil {
		return nil
	}
	entryOf := coded.GetValueIndex
	if indices, ok := coded.Indices().(*array.Int32); ok {
		values := indices.Int32Values()
		entryOf = func(row int) int { return int(values[row]) }
	}
	hasNulls := entries.NullN() > 0
	return func(row int) (T, error) {
		entry := entryOf(row)
		if hasNulls && entries.IsNull(entry) {
			return null, nil
		}
		return read(entry)
	}
}

// parsing reads text with parse. Neighbouring rows often repeat a value, so it keeps the last.
func parsing[T any](text func(int) string, null T, parse func(string) (T, error)) reader[T] {
	last, value := "", null
	return func(row int) (T, error) {
		var err error
		if cell := text(row); cell != last {
			last, value = cell, null
			if cell = strings.TrimSpace(cell); !spellsNull(cell) {
				value, err = parse(cell)
			}
		}
		return value, err
	}
}
