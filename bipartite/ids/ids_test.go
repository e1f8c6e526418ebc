package ids_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func column(dataType arrow.DataType, values ...string) arrow.Array {
	builder := array.NewBuilder(memory.DefaultAllocator, dataType)
	for _, value := range values {
		if err := builder.AppendValueFromString(value); err != nil {
			panic(err)
		}
	}
	return builder.NewArray()
}

func all(table *ids.Table) (texts []string) {
	for number := range uint32(table.Len()) {
		texts = append(texts, table.Text(number))
	}
	return texts
}

const null = array.NullValueStr

var (
	text      = arrow.BinaryTypes.String
	integer   = arrow.PrimitiveTypes.Int64
	float     = arrow.PrimitiveTypes.Float64
	decimal38 = &arrow.Decimal128Type{Precision: 38}
	coded     = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: text}
)

func TestIDsAreKeptExactlyAndSorted(t *testing.T) {
	for _, c := range []struct {
		given, want arrow.DataType
		sorted      []string
	}{
		{arrow.PrimitiveTypes.Int8, integer, []string{"-128", "-1", "0", "9", "10"}},
		{arrow.PrimitiveTypes.Uint32, integer, []string{"67108863", "67108864", "4294967295"}},
		{integer, integer, []string{"-9223372036854775808", "-20", "-19", "9007199254740993", "9223372036854775807"}},
		{arrow.PrimitiveTypes.Uint64, arrow.PrimitiveTypes.Uint64, []string{"1", "18446744073709551615"}},
		{float, integer, []string{"-3", "17850", "9007199254740991"}},
		{&arrow.Decimal128Type{Precision: 10, Scale: 2}, integer, []string{"-5", "12"}},
		{&arrow.Decimal256Type{Precision: 40}, integer, []string{"5", "12"}},
		{decimal38, decimal38, []string{"-18446744073709551616", "3", "36893488147419103232"}},
		{text, text, []string{"-1", "2", "10", "99999999999999999999", " 2", "+2", "-0", "02", "2.0", "SKU-1234", "SKU-1234\x00", "é"}},
		{arrow.BinaryTypes.LargeString, text, []string{"2", "10"}},
		{coded, text, []string{"10", "a"}},
	} {
		given := slices.Concat([]string{c.sorted[0], null}, c.sorted, c.sorted)
		slices.Reverse(given[2:])
		whole := column(c.given, given...)
		table, numbers, err := ids.FromColumn(array.NewSlice(whole, 1, int64(whole.Len())))
		if err != nil || !slices.Equal(all(table), c.sorted) || !arrow.TypeEqual(table.DataType(), c.want) || numbers[0] != ids.None {
			t.Fatalf("%s: got %q as %s (%v), want %q as %s", c.given, all(table), table.DataType(), err, c.sorted, c.want)
		}
		taken := table.Take(numbers[1:])
		for row, want := range given[2:] {
			if got := cells.Text(taken, row); got != want || !arrow.TypeEqual(taken.DataType(), table.TakeType()) {
				t.Errorf("%s: took %q, want %q", c.given, got, want)
			}
		}
	}
}

func TestLookupMatchesAcrossTypes(t *testing.T) {
	table, _, _ := ids.FromColumn(column(text, "7", "x", "5000000000", ""))
	for _, other := range []arrow.Array{
		column(integer, "5000000000", "7", "8", null), column(float, "5e9", "7.0", "8", "NaN"), column(coded, "5000000000", "7", "07", ""),
	} {
		if got, want := must(table.Lookup(other)), []uint32{1, 0, ids.None, ids.None}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", other.DataType(), got, want)
		}
	}
}

func TestUntypedTextIsIntegerWhereEveryValueIs(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{cells.UntypedField("id", ',')}, nil)
	for last, want := range map[string]arrow.DataType{"-8": integer, "08": text} {
		var interner ids.Interner
		keys := make([]uint32, 2)
		if err := interner.RecordKeys(array.NewRecord(schema, []arrow.Array{column(text, "7", last)}, 2), 0, keys); err != nil {
			t.Fatal(err)
		}
		if got := must(interner.Number(keys)).DataType(); got != want {
			t.Errorf("with %s, got %s, want %s", last, got, want)
		}
	}
}

func TestRefusalsDoNotShowTheID(t *testing.T) {
	for want, bad := range map[string]arrow.Array{
		"too large to be exact as a float64": column(float, fmt.Sprint(1<<53)),
		"too large to be exact as a float32": column(arrow.PrimitiveTypes.Float32, "77777777"),
		"an id has a fraction":               column(float, "777.5"),
		"has a fraction":                     column(&arrow.Decimal128Type{Precision: 9, Scale: 1}, "777.5"),
		"too large":                          column(float, fmt.Sprint(math.Inf(1))),
		"past the limit of 8192":             column(text, strings.Repeat("7", 8193)),
		"not bool":                           column(arrow.FixedWidthTypes.Boolean, "true"),
	} {
		_, _, err := ids.FromColumn(bad)
		if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "777") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestConcurrentColumnsShareKeys(t *testing.T) {
	var interner ids.Interner
	var group sync.WaitGroup
	given, keys := make([][]string, 4), make([][]uint32, 4)
	for part := range given {
		group.Go(func() {
			random := rand.New(rand.NewPCG(uint64(part), 0))
			for range 20_000 {
				id := random.IntN(8000)
				given[part] = append(given[part], fmt.Sprintf([]string{"%d", "%d000", "%d000000000", "s%d", "%011d", "a-long-identifier-%d"}[random.IntN(6)], id))
			}
			keys[part] = make([]uint32, len(given[part]))
			if err := interner.Keys(column(text, given[part]...), keys[part]); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	table := must(interner.Number(keys...))
	want := slices.Concat(given...)
	for row, number := range slices.Concat(keys...) {
		if table.Text(number) != want[row] {
			t.Fatalf("%q came back as %q", want[row], table.Text(number))
		}
	}
	if slices.SortFunc(want, plainCompare); !slices.Equal(all(table), slices.Compact(want)) {
		t.Error("the table is not the sorted distinct ids")
	}
}

// plainCompare is the order of ids, written without regard to speed.
func plainCompare(a, b string) int {
	x, aOK := new(big.Int).SetString(a, 10)
	y, bOK := new(big.Int).SetString(b, 10)
	switch aOK, bOK = aOK && x.String() == a, bOK && y.String() == b; {
	case aOK && bOK:
		return x.Cmp(y)
	case aOK:
		return -1
	case bOK:
		return 1
	}
	return strings.Compare(a, b)
}

func FuzzTwoIDs(f *testing.F) {
	f.Add("-9223372036854775808", "-9223372036854775809")
	f.Add("abcdefg", "abcdefg\x00")
	f.Add("abcdefgh1", "abcdefgh2")
	f.Add("", "\xff")
	f.Fuzz(func(t *testing.T, a, b string) {
		if got, want := ids.Compare(a, b), plainCompare(a, b); got != want {
			t.Fatalf("%q and %q compare as %d, want %d", a, b, got, want)
		}
		var interner ids.Interner
		keys := []uint32{interner.Key(a), interner.Key(b)}
		want := slices.DeleteFunc([]string{a, b}, func(id string) bool { return id == "" })
		slices.SortFunc(want, plainCompare)
		if got := all(must(interner.Number(keys))); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("%q and %q came back as %q", a, b, got)
		}
	})
}

func ExampleFromColumn() {
	table, numbers, _ := ids.FromColumn(column(arrow.BinaryTypes.String, "tent", "10", "9", "tent"))
	fmt.Println(numbers, table.Text(0), table.Text(2))
	// Output: [2 1 0 2] 9 tent
}
