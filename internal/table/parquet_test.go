package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/alp"
	"github.com/pierrec/lz4/v4"

	"github.com/alsobought/alsobought/internal/fault"
)

type sale struct {
	User  *int64   `parquet:"user"`
	Item  *string  `parquet:"item"`
	Order int32    `parquet:"order"`
	Price *float64 `parquet:"price"`
	Gift  *bool    `parquet:"gift"`
}

// sales returns rows with scattered nulls, and the lines that reading them must give.
func sales(count int) (rows []sale, lines []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		user, userText := sometimes(random, random.Int64N(500)-3)
		item, itemText := sometimes(random, fmt.Sprintf("sku-%0*d", random.IntN(30), random.IntN(90)))
		price, priceText := sometimes(random, float64(random.IntN(99))/4)
		gift, giftText := sometimes(random, random.IntN(3) == 0)
		rows = append(rows, sale{user, item, int32(i / 3), price, gift})
		lines = append(lines, fmt.Sprintf("%s|%s|%d|%s|%s", userText, itemText, i/3, priceText, giftText))
	}
	return rows, lines
}

func sometimes[T any](random *rand.Rand, value T) (*T, string) {
	if random.IntN(7) == 0 {
		return nil, "∅"
	}
	return &value, fmt.Sprint(value)
}

func encodedAs(integers, text, floats encoding.Encoding) []parquet.WriterOption {
	return []parquet.WriterOption{
		parquet.DefaultEncodingFor(parquet.Int32, integers), parquet.DefaultEncodingFor(parquet.Int64, integers),
		parquet.DefaultEncodingFor(parquet.ByteArray, text), parquet.DefaultEncodingFor(parquet.Double, floats),
	}
}

var dictionaries = encodedAs(&parquet.RLEDictionary, &parquet.RLEDictionary, &parquet.RLEDictionary)

func writerSettings() map[string][]parquet.WriterOption {
	settings := map[string][]parquet.WriterOption{
		"plain":           encodedAs(&parquet.Plain, &parquet.Plain, &parquet.Plain),
		"dictionary":      dictionaries,
		"full dictionary": append(slices.Clone(dictionaries), parquet.DictionaryMaxBytes(200), parquet.PageBufferSize(300)),
		"delta":           encodedAs(&parquet.DeltaBinaryPacked, &parquet.DeltaByteArray, &parquet.Plain),
		"split":           encodedAs(&parquet.ByteStreamSplit, &parquet.DeltaLengthByteArray, &parquet.ByteStreamSplit),
		"alp":             encodedAs(&parquet.Plain, &parquet.Plain, new(alp.Encoding)),
		"boolean runs":    {parquet.DefaultEncodingFor(parquet.Boolean, &parquet.RLE)},
		"small groups":    {parquet.MaxRowsPerRowGroup(70)},
	}
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw} {
		settings[codec.String()] = []parquet.WriterOption{parquet.Compression(codec)}
	}
	return settings
}

func TestParquetInEveryCodecAndEncoding(t *testing.T) {
	rows, want := sales(batchRows + 500)
	for name, options := range writerSettings() {
		for _, version := range []int{1, 2} {
			t.Run(fmt.Sprint(name, " v", version), func(t *testing.T) {
				content := parquetOf(rows, append(slices.Clone(options), parquet.DataPageVersion(version))...)
				wantRows(t, save(t.TempDir(), "sales.parquet", content), want)
			})
		}
	}
}

func TestHadoopLZ4(t *testing.T) {
	block := func(text string) []byte {
		packed := make([]byte, lz4.CompressBlockBound(len(text)))
		return packed[:must(lz4.CompressBlock([]byte(text), packed, nil))]
	}
	led := func(length int, data ...[]byte) []byte {
		return append(binary.BigEndian.AppendUint32(nil, uint32(length)), slices.Concat(data...)...)
	}
	first, second := block("first "), block("second")
	for name, stored := range map[string][]byte{
		"bare":       block("first second"),
		"two frames": slices.Concat(led(6, led(len(first), first)), led(6, led(len(second), second))),
		"two blocks": led(12, led(len(first), first), led(len(second), second)),
	} {
		plain := make([]byte, 12)
		if n, err := decodeHadoopLZ4(plain, stored); err != nil || string(plain[:n]) != "first second" {
			t.Errorf("%s: got %q, %v", name, plain[:n], err)
		}
	}
}

// columnOf writes one optional column, with a null before its value.
func columnOf(node parquet.Node, value parquet.Value) []byte {
	var file bytes.Buffer
	writer := parquet.NewWriter(&file, parquet.NewSchema("test", parquet.Group{"id": parquet.Optional(node)}))
	must(writer.WriteRows([]parquet.Row{{parquet.NullValue().Level(0, 0, 0)}, {value.Level(0, 1, 0)}}))
	check(writer.Close())
	return file.Bytes()
}

func TestParquetTypes(t *testing.T) {
	fixed := func(text string) parquet.Value { return parquet.FixedLenByteArrayValue([]byte(text)) }
	for _, test := range []struct {
		node  parquet.Node
		value parquet.Value
		want  string
	}{
		{parquet.Int(8), parquet.Int32Value(-7), "-7"},
		{parquet.Uint(32), parquet.Int32Value(-1), "4294967295"},
		{parquet.Uint(64), parquet.Int64Value(-1), "18446744073709551615"},
		{parquet.Leaf(parquet.FloatType), parquet.FloatValue(17850), "17850"},
		{parquet.Decimal(0, 9, parquet.Int32Type), parquet.Int32Value(42), "42"},
		{parquet.Decimal(2, 18, parquet.Int64Type), parquet.Int64Value(-1250), "-12.5"},
		{parquet.Decimal(1, 4, parquet.FixedLenByteArrayType(2)), fixed("\xff\xfe"), "-0.2"},
		{parquet.Decimal(0, 21, parquet.FixedLenByteArrayType(9)), fixed("\x01\x00\x00\x00\x00\x00\x00\x00\x01"), "18446744073709551617"},
		{parquet.UUID(), fixed("\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff"), "00112233-4455-6677-8899-aabbccddeeff"},
		{parquet.Leaf(parquet.ByteArrayType), parquet.ByteArrayValue([]byte(" sku")), " sku"},
		{parquet.Leaf(parquet.FixedLenByteArrayType(3)), fixed("abc"), "abc"},
		{parquet.Date(), parquet.Int32Value(19753), "2024-01-31"},
		{parquet.Timestamp(parquet.Millisecond), parquet.Int64Value(1706693400000), "2024-01-31 09:30:00Z"},
		{parquet.Timestamp(parquet.Nanosecond), parquet.Int64Value(1706693400e9), "2024-01-31 09:30:00Z"},
		{parquet.Leaf(parquet.Int96Type), parquet.Int96Value(deprecated.Int96{2e9, 0, 2440588 + 19753}), "2024-01-31 00:00:02Z"},
	} {
		for _, node := range []parquet.Node{parquet.Encoded(test.node, &parquet.Plain), parquet.Encoded(test.node, &parquet.RLEDictionary)} {
			t.Run(fmt.Sprint(test.want, node.Encoding()), func(t *testing.T) {
				wantRows(t, save(t.TempDir(), "id.parquet", columnOf(node, test.value)), []string{"∅", test.want})
			})
		}
	}
}

type nestedRow struct {
	Referrer *struct{ ID int64 }
	ID       int64
	Tags     []string `parquet:"Tags,list"`
	Sizes    map[string]int32
	Vector   []float64 `parquet:"Vector,list"`
	Coded    []float32 `parquet:"Coded,dict"`
}

func nestedRows() []byte {
	return parquetOf([]nestedRow{
		{ID: 1, Vector: []float64{0.5, 2}, Coded: []float32{3, 3}},
		{ID: 2, Referrer: &struct{ ID int64 }{9}, Coded: []float32{4}},
	})
}

func TestNestedColumns(t *testing.T) {
	path := save(t.TempDir(), "nested.parquet", nestedRows())
	wantLines(t, must(Open(t.Context(), []string{path})).Columns(), []string{"Referrer.ID", "ID", "Tags", "Sizes", "Vector", "Coded"})
	wantRows(t, path, []string{"1|∅|[0.5,2]|[3,3]", "2|9|[]|[4]"}, "id", "referrer.id", "vector", "coded")
	wantRefusal(t, path, fault.Data, "is a list", "tags")
	wantRefusal(t, path, fault.Data, "is a map", "sizes")
}

func TestOneRowGroupIsSharedAmongWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	type row struct{ A, B int32 }
	rows := make([]row, 2*minSplitRows+17)
	for i := range rows {
		rows[i] = row{int32(i), int32(i % 1000)}
	}
	path := save(t.TempDir(), "long.parquet", parquetOf(rows, parquet.PageBufferSize(10_000)))
	request := Request{Columns: []string{"A", "B"}}
	if jobs := must(must(Open(t.Context(), []string{path})).plan(request, 3)); len(jobs) != 3 {
		t.Errorf("got %d tasks, want 3", len(jobs))
	}
	wantLines(t, scanSorted(t, path, request), slices.Sorted(slices.Values(must(read(t, path)))))
}

func TestRecordsShareTheirDictionary(t *testing.T) {
	rows, _ := sales(3 * batchRows)
	path := save(t.TempDir(), "sales.parquet", parquetOf(rows, append(slices.Clone(dictionaries), parquet.MaxRowsPerRowGroup(2*batchRows))...))
	seen := map[arrow.ArrayData]bool{}
	check(must(Open(t.Context(), []string{path})).Each(t.Context(), Request{Columns: []string{"item"}}, func(record arrow.Record) error {
		seen[record.Column(0).Data().Dictionary()] = true
		return nil
	}))
	if len(seen) != 2 {
		t.Errorf("got %d dictionaries, want one for each of 2 row groups", len(seen))
	}
}

func TestFactsAndWindow(t *testing.T) {
	type row struct {
		User  *int64
		Big   uint64
		Count int32
		Price float32
		Item  string
		At    time.Time `parquet:"At,timestamp(millisecond)"`
	}
	day := func(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }
	path := save(t.TempDir(), "days.parquet", parquetOf([]row{
		{new(int64(5)), 1, -2, 0.5, "a", day(1)}, {new(int64(9)), 2, 3, 4, "b", day(2)},
		{new(int64(7)), 3, 1, 1, "c", day(3)}, {nil, math.MaxUint64, 1, 1, "d", day(4)},
		{new(int64(6)), 4, 1, 1, "e", day(5)},
	}, parquet.MaxRowsPerRowGroup(2)))
	data := must(Open(t.Context(), []string{path}))
	for column, want := range map[string]Facts{
		"user":    {Type: arrow.PrimitiveTypes.Int64, Numbers: ordered(5.0, 9)},
		"big":     {Type: arrow.PrimitiveTypes.Uint64, NoNulls: true},
		"count":   {Type: arrow.PrimitiveTypes.Int32, NoNulls: true, Numbers: ordered(-2.0, 3)},
		"price":   {Type: arrow.PrimitiveTypes.Float32, NoNulls: true, Numbers: ordered(0.5, 4)},
		"item":    {Type: arrow.BinaryTypes.String, NoNulls: true},
		"at":      {Type: arrow.FixedWidthTypes.Timestamp_ms, NoNulls: true, Times: ordered(day(1).UnixMicro(), day(5).UnixMicro())},
		"missing": {},
	} {
		if got := data.Facts(column); got != want {
			t.Errorf("%s: got %+v, want %+v", column, got, want)
		}
	}
	if rows, known := data.Rows(); rows != 5 || !known {
		t.Errorf("got %d rows, %v", rows, known)
	}
	window := Window{"at", day(3).UnixMicro(), day(3).UnixMicro()}
	wantLines(t, scanSorted(t, path, Request{Columns: []string{"item"}, Window: window}), []string{"c", "d"})
}
