package table

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/parquet-go/parquet-go"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

// save writes a file, and any directories above it, and returns its path.
func save[T string | []byte](dir, name string, content T) string {
	path := filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o750))
	check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// parquetOf encodes rows with the library's own writer, which shares no code with our reader.
func parquetOf[T any](rows []T, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	check(parquet.Write(&file, rows, options...))
	return file.Bytes()
}

// linesOf spells each row as its cells with | between them, and a null as ∅.
func linesOf(record arrow.Record) []string {
	lines := make([]string, record.NumRows())
	for row := range lines {
		texts := make([]string, record.NumCols())
		for i, column := range record.Columns() {
			if texts[i] = cells.Text(column, row); column.IsNull(row) {
				texts[i] = "∅"
			}
		}
		lines[row] = strings.Join(texts, "|")
	}
	return lines
}

// read returns the rows in order, with all columns if none is named.
func read(tb testing.TB, path string, columns ...string) (lines []string, err error) {
	tb.Helper()
	data, err := Open(tb.Context(), []string{path})
	if err != nil {
		return nil, err
	}
	if columns == nil {
		columns = data.Columns()
	}
	err = data.Each(tb.Context(), Request{Columns: columns}, func(record arrow.Record) error {
		lines = append(lines, linesOf(record)...)
		return nil
	})
	return lines, err
}

// scanSorted reads in parallel, and sorts the rows.
func scanSorted(t *testing.T, path string, request Request) (lines []string) {
	t.Helper()
	var mutex sync.Mutex
	check(must(Open(t.Context(), []string{path})).Scan(t.Context(), request, func(_ int, record arrow.Record) error {
		mutex.Lock()
		defer mutex.Unlock()
		lines = append(lines, linesOf(record)...)
		return nil
	}))
	slices.Sort(lines)
	return lines
}

func wantLines(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d is %q, want %q", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}

func wantRows(t *testing.T, path string, want []string, columns ...string) {
	t.Helper()
	got, err := read(t, path, columns...)
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, got, want)
}

func wantRefusal(t *testing.T, path string, kind fault.Kind, cause string, columns ...string) {
	t.Helper()
	_, err := read(t, path, columns...)
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v (kind %d), want kind %d with the path and %q", err, fault.KindOf(err), kind, cause)
	}
}

// readBytes reads every column of a file held in memory, as the fuzz tests need.
func readBytes(_ *testing.T, content []byte) error {
	const enoughRows = 1 << 16
	file, p := bytes.NewReader(content), &part{File: File{Entry: store.Entry{Size: int64(len(content))}}}
	if err := p.inspect(file); err != nil || p.header().rows > enoughRows {
		return err
	}
	for place := range p.fields {
		p.factsAt(place)
	}
	readable := slices.DeleteFunc(columnNames(p), func(name string) bool {
		_, err := p.jobs(Request{Columns: []string{name}}, 1)
		return fault.KindOf(err) == fault.Data && strings.Contains(err.Error(), "one plain value")
	})
	jobs, err := p.jobs(Request{Columns: readable}, 2)
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = jobs[i].read(file, new(scratch), func(record arrow.Record) error {
			linesOf(record)
			for place, column := range record.Columns() { // Any may refuse the column, but not panic.
				_, _ = cells.Floats(nil, record, place)
				_, _ = cells.Clock{}.Times(nil, record, place)
				_ = new(ids.Interner).Keys(column, make([]uint32, column.Len()))
			}
			return nil
		})
	}
	return err
}

// wantEveryCutRefused is for the formats whose end is marked.
func wantEveryCutRefused(t *testing.T, files ...[]byte) {
	t.Helper()
	for _, content := range files {
		for at := len(arrowFileMagic); at < len(content); at++ {
			if err := readBytes(t, content[:at]); fault.KindOf(err) != fault.Data {
				t.Fatalf("the first %d bytes of %d gave %v", at, len(content), err)
			}
		}
	}
}
