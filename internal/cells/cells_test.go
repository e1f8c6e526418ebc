package cells

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/alsobought/alsobought/internal/fault"
)

var (
	types     = arrow.PrimitiveTypes
	text      = arrow.BinaryTypes.String
	codedText = &arrow.DictionaryType{IndexType: types.Int32, ValueType: text}
)

func recordOf(t *testing.T, field arrow.Field, json string) arrow.Record {
	t.Helper()
	column, _, err := array.FromJSON(memory.DefaultAllocator, field.Type, strings.NewReader(json))
	if err != nil {
		t.Fatal(err)
	}
	return array.NewRecord(arrow.NewSchema([]arrow.Field{field}, nil), []arrow.Array{column}, -1)
}

// A columnTest wants a column to print as want, or to be refused with an error that holds it.
type columnTest struct {
	kind       arrow.DataType
	json, want string
}

func runColumnTests[T any](t *testing.T, read func(arrow.Record) ([]T, error), tests []columnTest) {
	t.Helper()
	for _, test := range tests {
		got, err := read(recordOf(t, arrow.Field{Name: "cell", Type: test.kind}, test.json))
		refused := err != nil && fault.KindOf(err) == fault.Data && strings.Contains(err.Error(), `"cell"`) && strings.Contains(err.Error(), test.want)
		if !refused && fmt.Sprint(got) != test.want {
			t.Errorf("%s %s: got %v, %v; want %s", test.kind, test.json, got, err, test.want)
		}
	}
}

func TestText(t *testing.T) {
	runColumnTests(t, func(record arrow.Record) (texts []string, _ error) {
		for row := range int(record.NumRows()) {
			texts = append(texts, Text(record.Column(0), row))
		}
		return texts, nil
	}, []columnTest{
		{codedText, `["a", null, "b"]`, "[a  b]"},
		{types.Uint64, `[7]`, "[7]"},
		{types.Float64, `[17850, 1e15, "NaN", 0.25]`, "[17850 1000000000000000  0.25]"},
		{types.Float32, `[0.1]`, "[0.1]"},
		{&arrow.Decimal128Type{Precision: 38, Scale: 3}, `["100", "0.05", "0", "-2.5"]`, "[100 0.05 0 -2.5]"},
		{arrow.BinaryTypes.Binary, `["c2t1"]`, "[sku]"},
		{&arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "Mars/Olympus"}, `[1706693400250]`, "[2024-01-31 09:30:00.25Z]"},
	})
}

func TestFloats(t *testing.T) {
	runColumnTests(t, func(record arrow.Record) ([]float64, error) { return Floats(nil, record, 0) }, []columnTest{
		{types.Int8, `[-1, null]`, "[-1 NaN]"},
		{types.Float32, `[16.1, -32.3, 19.99, 0.0009765625]`, "[16.1 -32.3 19.99 0.0009765625]"},
		{&arrow.DictionaryType{IndexType: types.Int8, ValueType: types.Int64}, `[5, null, 5]`, "[5 NaN 5]"},
		{&arrow.Decimal128Type{Precision: 38, Scale: 2}, `["0.07", "-3", "1e20"]`, "[0.07 -3 1e+20]"},
		{codedText, `["2", " 2 ", "", "N/A", "1e3"]`, "[2 2 NaN NaN 1000]"},
		{text, `["1,200", "1.5", "１２"]`, "[1200 1.5 12]"},
		{text, `["1,200", "1,5"]`, "[1.2 1.5]"},
		{text, `["1,200", "1.5", "1,5"]`, "thousands separator"},
		{text, `["two"]`, `"two" is not a number`},
		{arrow.FixedWidthTypes.Date32, `[1]`, "not numbers"},
		{arrow.Null, `[null]`, "[NaN]"},
	})
}

func TestNumberSpellings(t *testing.T) {
	const doubt = "thousands separator"
	for cell, want := range map[string][2]string{ // with commas between cells, and with semicolons
		"1.5": {"1.5", "1.5"}, "1,5": {"1.5", "1.5"}, "0,125": {"0.125", "0.125"}, "0.125": {"0.125", "0.125"},
		"1,234.5": {"1234.5", "1234.5"}, "1.234,5": {"1234.5", "1234.5"}, "1 234,5": {"1234.5", "1234.5"},
		"1'234.5": {"1234.5", "1234.5"}, "1,234,567": {"1234567", "1234567"}, "1,23,456": {"123456", "123456"},
		"$4.99": {"4.99", "4.99"}, "4,99 €": {"4.99", "4.99"}, "(2)": {"-2", "-2"}, "2-": {"-2", "-2"}, "−2": {"-2", "-2"},
		"1.234": {"1.234", doubt}, "1,234": {doubt, doubt}, "1,2,3": {"not a number", "not a number"}, "1 2": {"not a number", "not a number"},
	} {
		for i, separator := range []byte(",;") {
			got, err := Floats(nil, recordOf(t, UntypedField("cell", separator), "["+strconv.Quote(cell)+"]"), 0)
			if err != nil && !strings.Contains(err.Error(), want[i]) || err == nil && floatText(got[0], 64) != want[i] {
				t.Errorf("%q between %q: got %v, %v; want %s", cell, separator, got, err, want[i])
			}
		}
	}
}

func TestParseBool(t *testing.T) {
	for cell, want := range map[string]bool{"Yes": true, "FALSE": false, "0": false, "12": true, "-1": false} {
		if got, err := ParseBool(cell); got != want || err != nil {
			t.Errorf("%s: got %v, %v", cell, got, err)
		}
	}
	if _, err := ParseBool("maybe"); err == nil {
		t.Error("maybe is neither true nor false")
	}
}

func TestTimes(t *testing.T) {
	const morning = "[2024-01-31 09:30:00]"
	runColumnTests(t, func(record arrow.Record) (texts []string, _ error) {
		times, err := Clock{}.Times(nil, record, 0)
		for _, micros := range times {
			if micros != NoTime {
				texts = append(texts, time.UnixMicro(micros).UTC().Format(time.DateTime))
			}
		}
		return texts, err
	}, []columnTest{
		{arrow.FixedWidthTypes.Timestamp_s, `[1706693400, null]`, morning},
		{&arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "Asia/Tokyo"}, `["2024-01-31T09:30:00Z"]`, morning},
		{arrow.FixedWidthTypes.Date32, `["2024-01-31"]`, "[2024-01-31 00:00:00]"},
		{types.Int32, `[20240131]`, "[2024-01-31 00:00:00]"},
		{types.Int64, `[1706693400000]`, morning},
		{types.Float64, `[1706693400, "NaN"]`, morning},
		{codedText, `["2024-01-31 09:30", "", "NaT", "0000-00-00 00:00:00"]`, morning},
		{text, `["01/02/2024"]`, "set input.date_order"},
		{text, `["2023-02-29"]`, "no such date"},
		{text, `["2024-01-31 09:30 CST"]`, "not a date or time"},
		{text, `["yesterday"]`, "not a date or time"},
		{types.Float64, `["+Inf"]`, "not a time"},
		{arrow.FixedWidthTypes.Boolean, `[true]`, "not times"},
	})
}

var spellings = []string{
	"2024-01-31T21:30:00Z", "2024-01-31 21:30:00.000000000", "2024-01-31 21:30", "2024/1/31 21:30:00 UTC",
	"2024-02-01T03:00:00+05:30", "2024-01-31 16:30:00 -0500", "2024-01-31 22:30:00+01", "20240131T213000Z",
	"31/01/2024 21:30", "1/31/24 9:30 PM", "31.01.2024, 21:30:00", "31-Jan-24 21.30.00", "January 31st, 2024 at 9:30pm",
	"Wed, 31 Jan 2024 21:30:00 GMT", "20240131213000", "1706736600", "1706736600000", "1706736600000000000", "45322.89583333",
}

func TestTimeSpellings(t *testing.T) {
	want := time.Date(2024, 1, 31, 21, 30, 0, 0, time.UTC)
	for _, spelling := range spellings {
		if got, err := (Clock{}).Parse(spelling); err != nil || got != want.UnixMicro() {
			t.Errorf("%s: got %v, %v", spelling, time.UnixMicro(got).UTC(), err)
		}
	}
}

func TestAListWithInfinityHasAText(t *testing.T) {
	list := ListsOver([]int32{0, 2}, ArrayOver(arrow.PrimitiveTypes.Float32, []float32{1.5, float32(math.Inf(1))}))
	if got := Text(list, 0); got != "[1.5,+Inf]" {
		t.Errorf("got %q", got)
	}
}

// Whatever the standard library reads too must get the same value from us.
func FuzzParse(f *testing.F) {
	for _, spelling := range append(spellings, "1.234,5", "-0.5e3") {
		f.Add(spelling)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		micros, err := Clock{}.Parse(cell)
		if want, theirs := time.Parse(time.RFC3339, cell); theirs == nil && err == nil && micros != want.UnixMicro() {
			t.Errorf("got %d, want %v", micros, want)
		}
		number, err := numberStyle{doubtsPoints: true}.parse(cell)
		if want, theirs := strconv.ParseFloat(cell, 64); theirs == nil && err == nil && number != want && !math.IsNaN(want) {
			t.Errorf("got %g, want %g", number, want)
		}
	})
}
