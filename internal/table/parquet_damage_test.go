package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/fuzztest"
)

// refooted returns a file with its footer changed.
func refooted(content []byte, change func(*format.FileMetaData)) []byte {
	end := len(content) - 8
	start := end - int(binary.LittleEndian.Uint32(content[end:]))
	var metadata format.FileMetaData
	check(thrift.Unmarshal(new(thrift.CompactProtocol), content[start:end], &metadata))
	change(&metadata)
	return withFooter(content[:start], must(thrift.Marshal(new(thrift.CompactProtocol), &metadata)))
}

func withFooter(data, footer []byte) []byte {
	return slices.Concat(data, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic))
}

func TestBadParquetIsRefusedByCause(t *testing.T) {
	rows, _ := sales(50)
	good, coded := parquetOf(rows, append(writerSettings()["plain"], parquet.DataPageVersion(1))...), parquetOf(rows, dictionaries...)
	renamed := func(content []byte) []byte { return bytes.ReplaceAll(content, []byte("sku-"), []byte("sky-")) }
	resized := func(by int64) []byte {
		return refooted(good, func(m *format.FileMetaData) {
			m.NumRows += by
			m.RowGroups[0].NumRows += by
			for i := range m.RowGroups[0].Columns {
				m.RowGroups[0].Columns[i].MetaData.NumValues += by
			}
		})
	}
	deep := format.SchemaElement{Name: "in", NumChildren: thrift.New[int32](1)}
	for name, test := range map[string]struct {
		content []byte
		cause   string
	}{
		"empty":               {nil, "empty"},
		"text":                {[]byte("user,item\n1,2\n"), "not a Parquet file"},
		"truncated":           {good[:len(good)/2], "truncated"},
		"encrypted":           {[]byte("PARE....PARE"), "encrypted"},
		"page checksum":       {renamed(good), "checksum"},
		"dictionary checksum": {renamed(coded), "checksum"},
		"row total":           {refooted(good, func(m *format.FileMetaData) { m.NumRows++ }), "counts 51 rows"},
		"too few values":      {resized(1), "damaged"},
		"too many values":     {resized(-1), "more values than the footer"},
		"codec":               {refooted(good, func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = format.LZO }), "LZO"},
		"deep schema":         {refooted(good, func(m *format.FileMetaData) { m.Schema = slices.Repeat([]format.SchemaElement{deep}, 99) }), "64 deep"},
		"deep footer":         {withFooter([]byte(parquetMagic), bytes.Repeat([]byte{0xfc}, 1<<20)), "64 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefusal(t, save(t.TempDir(), "bad.parquet", test.content), fault.Data, test.cause)
		})
	}
}

// A tailOnly is a file of any size of which only the last bytes can be read.
type tailOnly []byte

func (f tailOnly) ReadAt(buffer []byte, _ int64) (int, error) { return copy(buffer, f), nil }

func TestLongFooterIsRefusedUnread(t *testing.T) {
	tail := append(binary.LittleEndian.AppendUint32(nil, maxFooterBytes+1), parquetMagic...)
	if _, err := inspectParquet(tailOnly(tail), 1<<40); !errors.Is(err, errLongFooter) {
		t.Errorf("got %v", err)
	}
}

// flatDeltas spells count integers that follow first at one step, in two bytes for each 65,536.
func flatDeltas(count int, first, step int64) []byte {
	const blockValues = 1 << 16
	header := binary.AppendUvarint(append(binary.AppendUvarint(nil, blockValues), 1), uint64(count))
	block := append(binary.AppendVarint(nil, step), 0)
	return append(binary.AppendVarint(header, first), bytes.Repeat(block, (count+blockValues-2)/blockValues)...)
}

func TestAFewBytesCannotClaimGigabytes(t *testing.T) {
	const many, growing = 1 << 27, 1 << 17
	vectors := binary.LittleEndian.AppendUint32([]byte{0, 0, 15}, many)
	for i := range uint32(many >> 15) {
		vectors = binary.LittleEndian.AppendUint32(vectors, 4*(many>>15)+13*i)
	}
	for name, test := range map[string]struct {
		physical format.Type
		encoding format.Encoding
		encoded  []byte
		count    int
	}{
		"integers":     {format.Int64, format.DeltaBinaryPacked, flatDeltas(many, 0, 0), 9},
		"lengths":      {format.ByteArray, format.DeltaLengthByteArray, flatDeltas(many, 0, 0), 9},
		"suffixes":     {format.ByteArray, format.DeltaByteArray, slices.Concat(flatDeltas(9, 0, 0), flatDeltas(many, 0, 0)), 9},
		"growing text": {format.ByteArray, format.DeltaByteArray, slices.Concat(flatDeltas(growing, 0, 1), flatDeltas(growing, 1, 0), make([]byte, growing)), growing},
		"floats":       {format.Double, format.ALP, append(vectors, make([]byte, 13*(many>>15))...), 9},
	} {
		t.Run(name, func(t *testing.T) {
			fuzztest.Refuses(t, fault.Data, func() error {
				return new(vector).decodeWithLibrary(test.encoding, test.physical, test.encoded, test.count)
			})
		})
	}
}

func TestAFooterCannotClaimGigabytes(t *testing.T) {
	type row struct{ Code *[3]byte }
	const emptyChunks = 4 << 20
	for name, content := range map[string][]byte{
		"wide nulls": refooted(parquetOf(make([]row, 2)), func(m *format.FileMetaData) { m.Schema[1].TypeLength.V = 1 << 30 }),
		"empty chunks": withFooter([]byte(parquetMagic),
			append(binary.AppendUvarint([]byte{0x49, 0x1c, 0x19, 0xfc}, emptyChunks), make([]byte, emptyChunks)...)),
	} {
		t.Run(name, func(t *testing.T) { fuzztest.Refuses(t, fault.Data, func() error { return readBytes(t, content) }) })
	}
}

func TestListsPastArrowsOffsetsAreRefusedByName(t *testing.T) {
	content := refooted(nestedRows(), func(m *format.FileMetaData) {
		m.RowGroups[0].Columns[len(m.RowGroups[0].Columns)-1].MetaData.NumValues = math.MaxInt32 + 1
	})
	wantRefusal(t, save(t.TempDir(), "long.parquet", content), fault.Data, "smaller row groups", "coded")
}

// uncheckedFiles have no page checksums, so that damage reaches the decoders.
func uncheckedFiles() [][]byte {
	rows, _ := sales(12)
	var files [][]byte
	for _, name := range []string{"plain", "dictionary", "delta", "split", "alp", "boolean runs", "SNAPPY", "ZSTD", "GZIP", "LZ4_RAW", "BROTLI"} {
		files = append(files, withoutChecksums(parquetOf(rows, append(slices.Clone(writerSettings()[name]), parquet.DataPageVersion(1+len(files)%2))...)))
	}
	return append(files, withoutChecksums(nestedRows()), withoutChecksums(convertedRows()))
}

// convertedRows has the types that are stored in another form than Arrow's.
func convertedRows() []byte {
	type row struct {
		Key    [16]byte `parquet:"key,uuid,delta"`
		Price  [5]byte  `parquet:"price,decimal(2:10)"`
		Cost   int64    `parquet:"cost,decimal(2:10)"`
		Code   *[3]byte `parquet:"code"`
		Legacy deprecated.Int96
		At     time.Time `parquet:"at,timestamp(millisecond)"`
	}
	return parquetOf([]row{{Key: [16]byte{1}, Code: &[3]byte{'a'}}, {Price: [5]byte{4: 9}, Cost: 250, At: time.Unix(1e9, 0)}})
}

// withoutChecksums overwrites each checksum with a zero spelled at the same length.
func withoutChecksums(content []byte) []byte {
	for at := len(parquetMagic); ; {
		var header format.PageHeader
		used, err := decodeThrift(content[at:], &header)
		if err != nil {
			return content
		}
		checksum := binary.AppendVarint(nil, int64(header.CRC))
		zero := append(bytes.Repeat([]byte{0x80}, len(checksum)-1), 0)
		copy(content[at:], bytes.Replace(content[at:at+used], checksum, zero, 1))
		at += used + int(header.CompressedPageSize)
	}
}

func TestTruncatedParquetIsRefused(t *testing.T) { wantEveryCutRefused(t, uncheckedFiles()[0]) }

func FuzzParquet(f *testing.F) { fuzztest.Reader(f, fault.Data, readBytes, uncheckedFiles()...) }

// No writer at hand makes Hadoop's frames, so no file of FuzzParquet has them.
func FuzzHadoopLZ4(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x05\x00\x00\x00\x06\x50first"), uint8(5))
	f.Fuzz(func(t *testing.T, stored []byte, size uint8) {
		if n, err := decodeHadoopLZ4(make([]byte, size), stored); err == nil && n > int(size) {
			t.Errorf("got %d bytes in room for %d", n, size)
		}
	})
}
