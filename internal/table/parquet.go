package table

import (
	"io"
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

const parquetMagic, encryptedParquetMagic = "PAR1", "PARE"

type parquetFile struct {
	head      header
	columns   []parquetColumn
	rowGroups []rowGroup
	dataEnd   int64
}

func inspectParquet(file io.ReaderAt, size int64) (layout, error) {
	var foot footer
	dataEnd, err := readFooter(file, size, &foot)
	if err != nil {
		return nil, err
	}
	columns, leaves, err := parquetColumns(foot.Schema)
	if err != nil {
		return nil, err
	}
	f := &parquetFile{header{metadata: map[string]string{}}, columns, foot.RowGroups, dataEnd}
	for _, group := range foot.RowGroups {
		if len(group.Columns) != leaves || group.Rows < 0 || group.Rows > math.MaxInt64/2-f.head.rows {
			return nil, damaged("a row group does not fit the schema")
		}
		f.head.rows += group.Rows
	}
	if f.head.rows != foot.Rows {
		return nil, damaged("its footer counts %d rows, and its row groups %d", foot.Rows, f.head.rows)
	}
	f.rowGroups = slices.DeleteFunc(f.rowGroups, func(group rowGroup) bool { return group.Rows == 0 })
	for _, column := range columns {
		f.head.fields = append(f.head.fields, column.field)
	}
	for _, pair := range foot.Metadata {
		f.head.metadata[pair.Key] = pair.Value
	}
	return f, nil
}

func (f *parquetFile) header() header { return f.head }

// minSplitRows is the fewest rows worth a task that must decode its row group's dictionaries again.
const minSplitRows = 1 << 17

func (f *parquetFile) plan(wanted selection) ([]task, error) {
	for _, place := range wanted.columns {
		if column := &f.columns[place]; column.refusal != "" {
			return nil, notPlain(column.field.Name, column.refusal)
		}
	}
	var tasks []task
	for _, group := range f.groupsIn(wanted) {
		step := (group.Rows-1)/f.pieces(group, wanted) + 1
		for from := int64(0); from < group.Rows; from += step {
			tasks = append(tasks, func(file io.ReaderAt, spare *scratch, emit emitter) error {
				return emitRows(f.readers(file, spare, group, wanted.columns), from, min(from+step, group.Rows), emit)
			})
		}
	}
	return tasks, nil
}

// groupsIn returns the row groups that may have rows in the selection's window.
func (f *parquetFile) groupsIn(wanted selection) []rowGroup {
	return slices.DeleteFunc(slices.Clone(f.rowGroups), func(group rowGroup) bool {
		return wanted.timeColumn >= 0 && wanted.window.excludes(f.columns[wanted.timeColumn].facts(group))
	})
}

// pieces returns the number of tasks for a row group: several if it holds more than one worker's
// share of the rows, and has pages enough that they will not all decode the same one.
func (f *parquetFile) pieces(group rowGroup, wanted selection) int64 {
	share := max(minSplitRows, f.head.rows/int64(wanted.workers)+1)
	pieces, pages := (group.Rows-1)/share+1, int64(1)
	for _, place := range wanted.columns {
		column := &f.columns[place]
		if column.isList() {
			return 1
		}
		pages = max(pages, group.Columns[column.leaf].Chunk.dataPages())
	}
	return min(pieces, pages)
}

func (f *parquetFile) readers(file io.ReaderAt, spare *scratch, group rowGroup, columns []int) []*chunkReader {
	for i, place := range columns {
		if i == len(spare.chunks) {
			spare.chunks = append(spare.chunks, new(chunkReader))
		}
		spare.chunks[i].start(file, f.dataEnd, &f.columns[place], group)
	}
	return spare.chunks[:len(columns)]
}

// emitRows cuts a batch wherever any column's page ends, so that no value is copied.
func emitRows(readers []*chunkReader, from, to int64, emit emitter) error {
	columns := make([]arrow.Array, len(readers))
	for from < to {
		end := min(to, from+batchRows)
		for _, reader := range readers {
			if err := reader.seek(from); err != nil {
				return err
			}
			end = min(end, reader.endRow)
		}
		for i, reader := range readers {
			first := reader.endRow - int64(reader.page.Len())
			columns[i] = array.MakeFromData(array.NewSliceData(reader.page, from-first, end-first))
		}
		if err := emit(int(end-from), columns); err != nil {
			return err
		}
		from = end
	}
	return nil
}
