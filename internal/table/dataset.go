// Package table reads Parquet, Arrow IPC and CSV files as Arrow records, and writes Arrow records
// as Parquet. It knows nothing of what the rows mean.
package table

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/parallel"
)

// A Dataset is one table, stored in one file or many. It holds no file open.
type Dataset struct {
	name    string
	parts   []*part
	columns []string
}

// A part is a file with its layout. Its fields are the file's own, then one for each partition.
type part struct {
	File
	layout
	fields []arrow.Field
	names  []string // of the fields
}

// A layout is what a format knows of a file from its header or footer.
type layout interface {
	header() header
	// facts describes the column at a place among the header's fields.
	facts(column int) Facts
	// plan cuts the reading of some columns into tasks.
	plan(selection) ([]task, error)
}

type header struct {
	fields   []arrow.Field
	rows     int64 // -1 if only reading tells
	metadata map[string]string

	likelyRows int64 // without rows: as many as the file's size suggests, which is too few if it is compressed
}

// Open finds the files that paths name, each a file, a glob or a directory on a disk or in a bucket,
// and reads their headers.
func Open(ctx context.Context, paths []string) (*Dataset, error) {
	if len(paths) == 0 {
		return nil, fault.Usage.Errorf("no input file is named")
	}
	d := &Dataset{name: strings.Join(paths, ", ")}
	listed := map[string]bool{}
	for _, path := range paths {
		files, err := list(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if name := filepath.Clean(file.Path); !listed[name] {
				listed[name] = true
				d.parts = append(d.parts, &part{File: file})
			}
		}
	}
	if err := inspectRemote(ctx, d.parts); err != nil {
		return nil, err
	}
	err := parallel.Each(ctx, len(d.parts), func(_, i int) error {
		if d.parts[i].IsRemote() {
			return nil
		}
		return d.parts[i].with(ctx, d.parts[i].inspect)
	})
	if err != nil {
		return nil, err
	}
	d.columns = columnNames(d.parts...)
	return d, nil
}

// with opens the file for do, and names it in any error.
func (p *part) with(ctx context.Context, do func(io.ReaderAt) error) error {
	file, err := p.Open(ctx)
	if err == nil {
		defer file.Close()
		err = do(file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	return nil
}

// readAt fills buffer from a place that lies within the file.
func readAt(file io.ReaderAt, buffer []byte, offset int64) error {
	if n, err := file.ReadAt(buffer, offset); n < len(buffer) {
		return fmt.Errorf("reading failed: %w", fault.IO.Unless(err))
	}
	return nil
}

// magicBytes is how much of its start tells a file's format.
const magicBytes = 8

// inspect tells the file's format by its first bytes, and reads its layout.
func (p *part) inspect(file io.ReaderAt) (err error) {
	defer survive(&err)
	start := make([]byte, min(p.Size, magicBytes))
	if err := readAt(file, start, 0); err != nil {
		return err
	}
	isNamedParquet := slices.Contains([]string{".parquet", ".parq", ".pq"}, strings.ToLower(filepath.Ext(location.Base(p.Path))))
	switch {
	case p.Size == 0:
		err = fault.Data.Errorf("the file is empty (0 bytes); check the job that wrote it")
	case bytes.HasPrefix(start, []byte(parquetMagic)):
		p.layout, err = inspectParquet(file, p.Size)
	case bytes.HasPrefix(start, []byte(arrowFileMagic)), bytes.HasPrefix(start, []byte(arrowStreamMagic)):
		p.layout, err = inspectArrow(file, p.Size, start[0] == arrowStreamMagic[0])
	case bytes.HasPrefix(start, []byte(encryptedParquetMagic)) && isNamedParquet:
		err = fault.Data.Errorf("it is encrypted Parquet; export it without encryption")
	case isNamedParquet:
		err = fault.Data.Errorf("it is not a Parquet file, though named like one; if it is CSV text, name it .csv")
	default:
		p.layout, err = inspectCSV(file, p.Size)
	}
	if err != nil {
		return err
	}
	p.fields = slices.Clone(p.header().fields)
	for _, partition := range p.partitions {
		p.fields = append(p.fields, cells.UntypedField(partition.column, '/'))
	}
	for _, field := range p.fields {
		p.names = append(p.names, field.Name)
	}
	return nil
}

// Name spells the paths that were opened, for messages.
func (d *Dataset) Name() string { return d.name }

// Files returns the dataset's files, in the order in which Each reads them.
func (d *Dataset) Files() []File {
	files := make([]File, len(d.parts))
	for i, p := range d.parts {
		files[i] = p.File
	}
	return files
}

// Size returns the bytes of all the files.
func (d *Dataset) Size() (bytes int64) {
	for _, p := range d.parts {
		bytes += p.Size
	}
	return bytes
}

// partitionAt returns the value of the field at place, if that is a partition.
func (p *part) partitionAt(place int) (value string, ok bool) {
	if place -= len(p.fields) - len(p.partitions); place >= 0 {
		return p.partitions[place].value, true
	}
	return "", false
}

// Rows returns the number of rows, if the footers tell it. Those of Parquet do.
func (d *Dataset) Rows() (rows int64, known bool) {
	for _, p := range d.parts {
		if p.header().rows < 0 {
			return 0, false
		}
		rows += p.header().rows
	}
	return rows, true
}

// LikelyRows is Rows with a rough guess for the files that have no footer.
func (d *Dataset) LikelyRows() (rows int64) {
	for _, p := range d.parts {
		rows += max(p.header().rows, p.header().likelyRows)
	}
	return rows
}

// Metadata returns the keys and values in the first file's footer.
func (d *Dataset) Metadata() map[string]string { return d.parts[0].header().metadata }
