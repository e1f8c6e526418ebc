package table

import (
	"bufio"
	"io"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
)

// How the two forms of Arrow IPC start.
const (
	arrowFileMagic   = "ARROW1"
	arrowStreamMagic = "\xff\xff\xff\xff"
)

type arrowFile struct {
	ipcCounts

	head     header
	size     int64
	isStream bool
}

func inspectArrow(file io.ReaderAt, size int64, isStream bool) (layout, error) {
	check := ipcCheck{file: file, size: size}
	if err := check.all(isStream); err != nil {
		return nil, err
	}
	f := &arrowFile{check.ipcCounts, header{rows: check.rows}, size, isStream}
	schema, _, err := f.open(file)
	if err != nil {
		return nil, err
	}
	f.head.fields, f.head.metadata = schema.Fields(), schema.Metadata().ToMap()
	return f, nil
}

// open returns the schema, and a function that reads a batch. A stream's must be read in turn.
func (f *arrowFile) open(file io.ReaderAt) (schema *arrow.Schema, read func(batch int) (arrow.Record, error), err error) {
	defer survive(&err)
	const bestCompression = 1 << 15 // Zstandard's, on a run of one byte
	limit := min(maxArrowBuffer(f.size), bestCompression*(f.longestBody+1))
	content := io.NewSectionReader(file, 0, f.size)
	bounded := ipc.WithAllocator(boundedAllocator{memory.NewGoAllocator(), limit})
	if f.isStream {
		stream, err := ipc.NewReader(bufio.NewReader(content), bounded)
		if err != nil {
			return nil, nil, damaged("%v", err)
		}
		return stream.Schema(), func(int) (arrow.Record, error) { return stream.Read() }, nil
	}
	reader, err := ipc.NewFileReader(content, bounded)
	if err != nil {
		return nil, nil, damaged("%v", err)
	}
	return reader.Schema(), reader.RecordAt, nil
}

// A boundedAllocator keeps a damaged length from claiming all memory. It panics, as the library's
// own checks do.
type boundedAllocator struct {
	memory.Allocator
	limit int64
}

func (a boundedAllocator) Allocate(size int) []byte {
	if int64(size) > a.limit {
		panic("a buffer claims to be far larger than the file")
	}
	return a.Allocator.Allocate(size)
}

func (f *arrowFile) header() header { return f.head }

func (f *arrowFile) facts(column int) Facts {
	return Facts{Type: valueType(f.head.fields[column].Type)}
}

// plan gives each task a run of batches, so that it reads the dictionaries once.
func (f *arrowFile) plan(wanted selection) ([]task, error) {
	step := (f.batches + wanted.workers - 1) / wanted.workers
	if f.isStream {
		step = f.batches
	}
	var tasks []task
	for from := 0; from < f.batches; from += step {
		tasks = append(tasks, func(file io.ReaderAt, _ *scratch, emit emitter) error {
			_, read, err := f.open(file)
			if err != nil {
				return err
			}
			reader := batchReader{read: read, places: wanted.columns, probed: make([]arrow.ArrayData, len(wanted.columns))}
			for batch := from; batch < min(from+step, f.batches) && err == nil; batch++ {
				err = reader.emit(batch, emit)
			}
			return err
		})
	}
	return tasks, nil
}
