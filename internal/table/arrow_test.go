package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/decimal128"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
)

func arrayOf(kind arrow.DataType, json string) arrow.Array {
	column, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(json))
	return must(column, err)
}

func recordOf(names string, columns ...arrow.Array) arrow.Record {
	var fields []arrow.Field
	for i, name := range strings.Fields(names) {
		fields = append(fields, arrow.Field{Name: name, Type: columns[i].DataType(), Nullable: true})
	}
	return array.NewRecord(arrow.NewSchema(fields, nil), columns, -1)
}

func mixedRecord() (arrow.Record, []string) {
	return recordOf("user item view none vector",
		arrayOf(arrow.PrimitiveTypes.Int16, `[1, null]`),
		arrayOf(&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `["a", "b"]`),
		arrayOf(arrow.BinaryTypes.StringView, `["too long to be kept inline", null]`),
		array.NewNull(2),
		arrayOf(arrow.ListOf(arrow.PrimitiveTypes.Float32), `[[1, 2], []]`),
	), []string{"1|a|too long to be kept inline|∅|[1,2]", "∅|b|∅|∅|[]"}
}

// ipcOf returns a file and a stream that each hold the record three times.
func ipcOf(tb testing.TB, record arrow.Record, options ...ipc.Option) [][]byte {
	tb.Helper()
	options = append(options, ipc.WithSchema(record.Schema()))
	file := must(os.Create(filepath.Join(tb.TempDir(), "seekable")))
	var stream bytes.Buffer
	fileWriter, streamWriter := must(ipc.NewFileWriter(file, options...)), ipc.NewWriter(&stream, options...)
	for range 3 {
		check(errors.Join(fileWriter.Write(record), streamWriter.Write(record)))
	}
	check(errors.Join(fileWriter.Close(), streamWriter.Close(), file.Close()))
	return [][]byte{must(os.ReadFile(file.Name())), stream.Bytes()}
}

func TestArrowFilesAndStreams(t *testing.T) {
	record, lines := mixedRecord()
	want := slices.Repeat(lines, 3)
	for _, content := range slices.Concat(ipcOf(t, record), ipcOf(t, record, ipc.WithLZ4()), ipcOf(t, record, ipc.WithZstd())) {
		path := save(t.TempDir(), "rows.arrow", content)
		wantRows(t, path, want)
		data := must(Open(t.Context(), []string{path}))
		wantLines(t, scanSorted(t, path, Request{Columns: data.Columns()}), slices.Sorted(slices.Values(want)))
		if rows, known := data.Rows(); rows != 6 || !known {
			t.Errorf("got %d rows, %v", rows, known)
		}
	}
}

func TestArrowUUIDsAndNesting(t *testing.T) {
	id := arrayOf(&arrow.FixedSizeBinaryType{ByteWidth: 16}, `["ABEiM0RVZneImaq7zN3u/w=="]`)
	tags := arrayOf(arrow.ListOf(arrow.BinaryTypes.String), `[["a"]]`)
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "id", Type: id.DataType(), Metadata: arrow.MetadataFrom(map[string]string{ipc.ExtensionTypeKeyName: "arrow.uuid"})},
		{Name: "tags", Type: tags.DataType()},
	}, nil)
	path := save(t.TempDir(), "ids.arrow", ipcOf(t, array.NewRecord(schema, []arrow.Array{id, tags}, 1))[0])
	wantRows(t, path, slices.Repeat([]string{"00112233-4455-6677-8899-aabbccddeeff"}, 3), "id")
	wantRefusal(t, path, fault.Data, "one plain value", "tags")
}

func TestArrowUUIDsKeepTheirNullsPastTheFirstRecord(t *testing.T) {
	id := arrayOf(&arrow.FixedSizeBinaryType{ByteWidth: 16}, "["+strings.Repeat(`"AAAAAAAAAAAAAAAAAAAAAA==",`, batchRows+1)+"null]")
	field := arrow.Field{Name: "id", Type: id.DataType(), Metadata: arrow.MetadataFrom(map[string]string{ipc.ExtensionTypeKeyName: "arrow.uuid"})}
	path := save(t.TempDir(), "ids.arrow", ipcOf(t, array.NewRecord(arrow.NewSchema([]arrow.Field{field}, nil), []arrow.Array{id}, -1))[0])
	wantRows(t, path, slices.Repeat(append(slices.Repeat([]string{"00000000-0000-0000-0000-000000000000"}, batchRows+1), "∅"), 3))
}

func TestADecimalOfEndlessDigitsIsRefused(t *testing.T) {
	price := cells.ArrayOver(&arrow.Decimal128Type{Precision: 9, Scale: 1 << 30}, []decimal128.Num{decimal128.FromI64(1)})
	wantRefusal(t, save(t.TempDir(), "prices.arrow", ipcOf(t, recordOf("price", price))[0]), fault.Data, "holds decimal")
}

func TestABufferCannotClaimMoreThanItsBytesCouldHold(t *testing.T) {
	const rows = 1000
	claim := func(size uint64) []byte { return binary.LittleEndian.AppendUint64(nil, size) }
	stream := ipcOf(t, recordOf("id", cells.ArrayOver(arrow.PrimitiveTypes.Int32, make([]int32, rows))), ipc.WithZstd())[1]
	const frameStart = "\x28\xb5\x2f\xfd"
	stream = bytes.ReplaceAll(stream, append(claim(4*rows), frameStart...), append(claim(250<<20), frameStart...))
	fuzztest.Refuses(t, fault.Data, func() error { return readBytes(t, stream) })
}

func TestArrowOfOneRepeatedValueIsRead(t *testing.T) {
	content := ipcOf(t, recordOf("id", cells.ArrayOver(arrow.PrimitiveTypes.Int64, make([]int64, 1<<20))), ipc.WithZstd())[0]
	data := must(Open(t.Context(), []string{save(t.TempDir(), "zeros.arrow", content)}))
	if err := data.Each(t.Context(), RequestFor("id"), func(arrow.Record) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestABatchMustCountTheBuffersOfEachView(t *testing.T) {
	const oneCountOfOne, noCounts = "\x01\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00"
	for _, content := range ipcOf(t, recordOf("view", arrayOf(arrow.BinaryTypes.StringView, `["too long to be kept inline", ""]`))) {
		content = bytes.ReplaceAll(content, []byte(oneCountOfOne), []byte(noCounts))
		wantRefusal(t, save(t.TempDir(), "views.arrow", content), fault.Data, "does not count the buffers")
	}
}

// Values of no width have no buffer that would end the walk over them.
func TestAColumnOfEndlessLengthIsRefused(t *testing.T) {
	node := func(length uint64) []byte {
		return append(binary.LittleEndian.AppendUint64(nil, length), 1, 0, 0, 0, 0, 0, 0, 0)
	}
	stream := ipcOf(t, recordOf("code", arrayOf(&arrow.FixedSizeBinaryType{}, `["", "", null]`)))[1]
	wantRefusal(t, save(t.TempDir(), "codes.arrow", bytes.ReplaceAll(stream, node(3), node(1<<50))), fault.Data, "a column claims")
}

// rarerTypes has what mixedRecord lacks.
func rarerTypes() arrow.Record {
	return recordOf("price at day gift code name",
		arrayOf(&arrow.Decimal128Type{Precision: 9, Scale: 2}, `["1.5", null]`),
		arrayOf(&arrow.TimestampType{Unit: arrow.Second, TimeZone: "UTC"}, `[1706693400, null]`),
		arrayOf(arrow.FixedWidthTypes.Date32, `[19753, 0]`),
		arrayOf(arrow.FixedWidthTypes.Boolean, `[true, null]`),
		arrayOf(&arrow.FixedSizeBinaryType{ByteWidth: 3}, `["c2t1", null]`),
		arrayOf(arrow.BinaryTypes.String, `["tea", "pan"]`))
}

func TestTruncatedArrowIsRefused(t *testing.T) {
	record, _ := mixedRecord()
	wantEveryCutRefused(t, ipcOf(t, record)...)
}

func FuzzArrow(f *testing.F) {
	record, _ := mixedRecord()
	fuzztest.Reader(f, fault.Data, readBytes, append(ipcOf(f, record), ipcOf(f, record, ipc.WithLZ4())[0], ipcOf(f, record, ipc.WithZstd())[1], ipcOf(f, rarerTypes())[1])...)
}
