package cells

import (
	"math"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// Floats returns a record's column as numbers, in dst's memory. A missing value gives NaN.
// Text may have a decimal comma, thousands separators and a currency sign.
func Floats(dst []float64, record arrow.Record, column int) ([]float64, error) {
	return convert(dst, record, column, math.NaN(), "numbers", func(values arrow.Array) reader[float64] {
		if text := textsOf(values); text != nil {
			sample := min(values.Len(), int(record.NumRows())) // A dictionary may be far longer.
			return parsing(text, math.NaN(), styleOf(record.Schema().Field(column), sample, text).parse)
		}
		return numbersOf(values)
	})
}

// numbersOf returns nil unless column has a numeric type.
func numbersOf(column arrow.Array) reader[float64] {
	switch column := column.(type) {
	case *array.Int8:
		return widen(column.Int8Values())
	case *array.Int16:
		return widen(column.Int16Values())
	case *array.Int32:
		return widen(column.Int32Values())
	case *array.Int64:
		return widen(column.Int64Values())
	case *array.Uint8:
		return widen(column.Uint8Values())
	case *array.Uint16:
		return widen(column.Uint16Values())
	case *array.Uint32:
		return widen(column.Uint32Values())
	case *array.Uint64:
		return widen(column.Uint64Values())
	case *array.Float32:
		return thousandths(column.Float32Values())
	case *array.Float64:
		return widen(column.Float64Values())
	case *array.Float16:
		return func(row int) (float64, error) { return float64(column.Value(row).Float32()), nil }
	case *array.Decimal128:
		return decimals(column)
	case *array.Decimal256:
		return func(row int) (float64, error) { return strconv.ParseFloat(Text(column, row), 64) }
	case *array.Boolean:
		return func(row int) (float64, error) {
			if column.Value(row) {
				return 1, nil
			}
			return 0, nil
		}
	}
	return nil
}

func widen[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float64](values []T) reader[float64] {
	return func(row int) (float64, error) { return float64(values[row]), nil }
}

// thousandths reads a float32 such as 16.1 as that number, and not as 16.10000038, so that
// returns net to zero and a price equals its limit.
func thousandths(values []float32) reader[float64] {
	return func(row int) (float64, error) {
		exact := float64(values[row])
		if rounded := math.RoundToEven(exact*1000) / 1000; float32(rounded) == values[row] {
			return rounded, nil
		}
		return exact, nil
	}
}

// decimals rounds as parsing the same digits would, so that a column's type changes no result.
func decimals(column *array.Decimal128) reader[float64] {
	const exactPowers, exactIntegers = 22, 1 << 53
	scale := int(column.DataType().(arrow.DecimalType).GetScale())
	return func(row int) (float64, error) {
		value := column.Value(row)
		low := int64(value.LowBits())
		if value.HighBits() == low>>63 && -exactIntegers < low && low < exactIntegers && 0 <= scale && scale <= exactPowers {
			return float64(low) / math.Pow10(scale), nil
		}
		return strconv.ParseFloat(Text(column, row), 64)
	}
}
