package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
)

// blockBytes is how much text a worker takes at a time. The header must lie in the first block.
const blockBytes = 256 << 10

type csvFile struct {
	dialect
	head      header
	size      int64
	headerRow []byte // as written: files that were joined end to end repeat it
	dataStart int    // in the text, after decompression and decoding
}

func inspectCSV(file io.ReaderAt, size int64) (layout, error) {
	text, err := openText(file, size)
	if err != nil {
		return nil, err
	}
	buffer := samples.Get().(*[blockBytes]byte)
	defer samples.Put(buffer)
	n, err := fill(text, buffer[:])
	if err != nil {
		return nil, err
	}
	if err := refuseOtherFormats(buffer[:n]); err != nil {
		return nil, err
	}
	d, row, ok := findHeader(buffer[:n])
	if !ok || row.end == blockBytes {
		return nil, fault.Data.Errorf("it has no row of column names in its first %d KiB; add one", blockBytes>>10)
	}
	f := &csvFile{dialect: d, head: header{rows: -1}, size: size, headerRow: bytes.Clone(buffer[row.start:row.end]), dataStart: row.end}
	f.head.likelyRows = int64(float64(size) / float64(n) * float64(bytes.Count(buffer[:n], []byte{d.newline})))
	for _, name := range row.cells {
		f.head.fields = append(f.head.fields, cells.UntypedField(strings.TrimSpace(name), d.separator))
	}
	return f, nil
}

var samples = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// openText returns a file's text, gunzipped if need be, and decoded as its byte-order mark says.
func openText(file io.ReaderAt, size int64) (io.Reader, error) {
	text := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 32<<10)
	if start, _ := text.Peek(2); string(start) == "\x1f\x8b" {
		plain, err := gzip.NewReader(text)
		if err != nil {
			return nil, damaged("%v", err)
		}
		text = bufio.NewReader(plain)
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
}

// fill is io.ReadFull for which the text's end is no error, while a gzip stream that breaks off is one.
func fill(text io.Reader, buffer []byte) (int, error) {
	filled := 0
	for filled < len(buffer) {
		n, err := text.Read(buffer[filled:])
		if filled += n; errors.Is(err, io.EOF) {
			break
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, damaged("it is truncated")
		} else if _, ok := errors.AsType[*fs.PathError](err); ok {
			return 0, fault.IO.Errorf("reading failed: %w", err)
		} else if err != nil {
			return 0, damaged("%v", err)
		}
	}
	return filled, nil
}

func refuseOtherFormats(sample []byte) error {
	start := bytes.TrimSpace(sample[:min(len(sample), 64)])
	var found string
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		found = "a spreadsheet workbook or a zip archive"
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[{")), bytes.HasPrefix(start, []byte("[\n")):
		found = "JSON"
	case bytes.IndexByte(start, 0) >= 0:
		found = "binary data, or UTF-16 with no byte-order mark"
	default:
		return nil
	}
	return fault.Data.Errorf("it holds %s; save it as Parquet, Arrow IPC or CSV in UTF-8", found)
}

func (f *csvFile) header() header { return f.head }

func (f *csvFile) facts(int) Facts { return Facts{Type: arrow.BinaryTypes.String} }

// plan makes tasks that take turns at cutting blocks off one stream, and parse them side by side.
func (f *csvFile) plan(wanted selection) ([]task, error) {
	blocks := &blockCutter{csv: f}
	parse := func(file io.ReaderAt, spare *scratch, emit emitter) error {
		parser := &spare.csv
		parser.start(f, wanted)
		for {
			block, line, err := blocks.next(file, parser.block)
			if len(block) == 0 || err != nil {
				return err
			}
			if err := parser.parse(block, line, emit); err != nil {
				return err
			}
		}
	}
	return slices.Repeat([]task{parse}, wanted.workers), nil
}
