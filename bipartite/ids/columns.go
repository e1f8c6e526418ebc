package ids

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/parallel"
)

// maxLength is the most bytes that an id may have.
const maxLength = 8192

var errFraction = fault.Data.Errorf("an id has a fraction: ids are whole numbers or text, so check that this is the right column")

// Keys writes the key of each of the column's ids to keys, with None for null, NaN and empty text.
// It takes integers, whole floats and decimals, text and bytes, and dictionaries of those.
// It keeps nothing of the column but a dictionary, whose contents must not change.
func (n *Interner) Keys(column arrow.Array, keys []uint32) error {
	if column.NullN() < column.Len() && isText(column.DataType()) {
		n.sawText.Store(true)
	}
	return n.untypedKeys(column, keys)
}

// RecordKeys is Keys for a record's column. It knows text that a CSV file gave no type, whose ids
// come out as integers if they all spell one.
func (n *Interner) RecordKeys(record arrow.Record, column int, keys []uint32) error {
	if cells.Untyped(record.Schema().Field(column)) {
		return n.untypedKeys(record.Column(column), keys)
	}
	return n.Keys(record.Column(column), keys)
}

func isText(dataType arrow.DataType) bool {
	switch dataType := dataType.(type) {
	case *arrow.DictionaryType:
		return isText(dataType.ValueType)
	case arrow.ExtensionType:
		return isText(dataType.StorageType())
	case arrow.BinaryDataType, *arrow.FixedSizeBinaryType:
		return true
	default:
		return false
	}
}

func (n *Interner) untypedKeys(column arrow.Array, keys []uint32) error {
	keys = keys[:column.Len()]
	if len(keys) == column.NullN() {
		for row := range keys {
			keys[row] = None
		}
		return nil
	}
	if err := n.internColumn(column, keys); err != nil {
		return err
	}
	if column.NullN() > 0 {
		for row := range keys {
			if column.IsNull(row) {
				keys[row] = None
			}
		}
	}
	return nil
}

func (n *Interner) internColumn(column arrow.Array, keys []uint32) error {
	switch c := column.(type) {
	case *array.Int8:
		internIntegers(n, c.Int8Values(), keys)
	case *array.Int16:
		internIntegers(n, c.Int16Values(), keys)
	case *array.Int32:
		internIntegers(n, c.Int32Values(), keys)
	case *array.Int64:
		internIntegers(n, c.Int64Values(), keys)
	case *array.Uint8:
		internIntegers(n, c.Uint8Values(), keys)
	case *array.Uint16:
		internIntegers(n, c.Uint16Values(), keys)
	case *array.Uint32:
		internIntegers(n, c.Uint32Values(), keys)
	case *array.Uint64:
		return internUnsigned(n, c, keys)
	case *array.Float32:
		return internFloats(n, c, c.Float32Values(), 1<<24, keys)
	case *array.Float64:
		return internFloats(n, c, c.Float64Values(), 1<<53, keys)
	case *array.Decimal128:
		return n.internDecimal128(c, keys)
	case *array.Decimal256:
		return n.internDecimals(c, keys, func(row int) *big.Int { return c.Value(row).BigInt() })
	case *array.Dictionary:
		return n.internDictionary(c, keys)
	case array.ExtensionArray:
		return n.internColumn(c.Storage(), keys)
	case *array.String:
		offsets, text := c.ValueOffsets(), view(c.ValueBytes())
		return n.internSpelled(column, keys, func(row int) string { return text[offsets[row]-offsets[0] : offsets[row+1]-offsets[0]] })
	case interface{ Value(row int) string }:
		return n.internSpelled(column, keys, c.Value)
	case interface{ Value(row int) []byte }:
		return n.internSpelled(column, keys, func(row int) string { return view(c.Value(row)) })
	default:
		return fault.Data.Errorf("ids are integers or text, not %s: name another column, or convert this one", column.DataType())
	}
	return nil
}

// internSpelled interns the text that spell gives for each row that is not null.
func (n *Interner) internSpelled(column arrow.Array, keys []uint32, spell func(row int) string) error {
	var values [batchSize]string
	var batch [batchSize]pending
	hasNulls := column.NullN() > 0
	for from := 0; from < len(keys); from += batchSize {
		values := values[:min(batchSize, len(keys)-from)]
		for i := range values {
			if hasNulls && column.IsNull(from+i) {
				values[i] = ""
			} else if values[i] = spell(from + i); len(values[i]) > maxLength {
				return fault.Data.Errorf("an id is %d bytes long, past the limit of %d: check that this is the right column",
					len(values[i]), maxLength)
			}
		}
		n.internTexts(values, keys[from:], batch[:0])
	}
	return nil
}

func internUnsigned(n *Interner, column *array.Uint64, keys []uint32) error {
	values := column.Uint64Values()
	if slices.Max(values) > math.MaxInt64 {
		return n.internSpelled(column, keys, func(row int) string { return strconv.FormatUint(values[row], 10) })
	}
	internIntegers(n, arrow.Int64Traits.CastFromBytes(arrow.Uint64Traits.CastToBytes(values)), keys)
	return nil
}

// internFloats interns whole floats. From exactLimit up, one float stands for several integers.
func internFloats[T float32 | float64](n *Interner, column arrow.Array, values []T, exactLimit T, keys []uint32) error {
	integers := make([]int64, len(values))
	hasNulls := column.NullN() > 0
	for row, value := range values {
		switch {
		case math.IsNaN(float64(value)) || hasNulls && column.IsNull(row):
		case value >= exactLimit || value <= -exactLimit:
			return fault.Data.Errorf("an id is too large to be exact as a %s, and may have been rounded: export ids as integers or text",
				column.DataType())
		case T(int64(value)) != value:
			return errFraction
		default:
			integers[row] = int64(value)
		}
	}
	internIntegers(n, integers, keys)
	for row, value := range values {
		if math.IsNaN(float64(value)) {
			keys[row] = None
		}
	}
	return nil
}

// internDecimal128 avoids big numbers where the values fit an int64, as warehouses' NUMBER ids do.
func (n *Interner) internDecimal128(column *array.Decimal128, keys []uint32) error {
	scale := column.DataType().(arrow.DecimalType).GetScale()
	unit := int64(math.Pow10(int(min(scale, 18))))
	integers := make([]int64, len(keys))
	for row, value := range column.Values() {
		low := int64(value.LowBits())
		if scale < 0 || scale > 18 || value.HighBits() != low>>63 || low%unit != 0 {
			return n.internDecimals(column, keys, func(row int) *big.Int { return column.Value(row).BigInt() })
		}
		integers[row] = low / unit
	}
	internIntegers(n, integers, keys)
	return nil
}

func (n *Interner) internDecimals(column arrow.Array, keys []uint32, unscaled func(row int) *big.Int) error {
	const maxScale = 76 // the digits of a Decimal256
	scale := int64(column.DataType().(arrow.DecimalType).GetScale())
	if scale < 0 || scale > maxScale {
		return fault.Data.Errorf("ids cannot be of type %s: export them as integers or text", column.DataType())
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(scale), nil)
	whole := true
	err := n.internSpelled(column, keys, func(row int) string {
		value, fraction := new(big.Int).QuoRem(unscaled(row), unit, new(big.Int))
		whole = whole && fraction.Sign() == 0
		return value.String()
	})
	if !whole {
		return errFraction
	}
	return err
}

func (n *Interner) internDictionary(column *array.Dictionary, keys []uint32) error {
	known, err := n.dictionaries.keys(n, column.Data().Dictionary())
	if err != nil {
		return err
	}
	if indices, ok := column.Indices().(*array.Int32); ok && column.NullN() == 0 {
		for row, index := range indices.Int32Values() {
			if uint(index) >= uint(len(known)) {
				return errBadIndex
			}
			keys[row] = known[index]
		}
		return nil
	}
	for row := range keys {
		if column.IsValid(row) {
			index := column.GetValueIndex(row)
			if uint(index) >= uint(len(known)) {
				return errBadIndex
			}
			keys[row] = known[index]
		}
	}
	return nil
}

var errBadIndex = fault.Data.Errorf("an index points outside its dictionary: the data is damaged, so export it again")

// dictionaryCache remembers the keys of the latest dictionaries, which many batches share.
type dictionaryCache struct {
	mutex  sync.Mutex
	recent []cachedDictionary // the most recently used comes last
}

type cachedDictionary struct {
	data arrow.ArrayData
	keys func() ([]uint32, error)
}

func (c *dictionaryCache) keys(n *Interner, data arrow.ArrayData) ([]uint32, error) {
	entry := cachedDictionary{data, sync.OnceValues(func() ([]uint32, error) {
		values := array.MakeFromData(data)
		defer values.Release()
		keys := make([]uint32, values.Len())
		return keys, n.untypedKeys(values, keys)
	})}
	c.mutex.Lock()
	if at := slices.IndexFunc(c.recent, func(d cachedDictionary) bool { return d.data == data }); at >= 0 {
		entry = c.recent[at]
		c.recent = slices.Delete(c.recent, at, at+1)
	} else if len(c.recent) > 2*parallel.Workers() {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	c.recent = append(c.recent, entry)
	c.mutex.Unlock()
	return entry.keys()
}
