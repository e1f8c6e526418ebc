package table

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/store"
)

// batchRows keeps a record, and what its consumer makes of it, in the processor's cache.
const batchRows = 8192

// A Request says what to read.
type Request struct {
	// Columns are the records' columns, in order, named in any letter case. Every file must have them.
	Columns []string
	// Window, if it names a column, lets the reader skip row groups and partitions.
	Window Window
	// NullWords are those of the columns in which a CSV file's NULL, NA, None and the like, unless quoted,
	// are missing values. Elsewhere they are text.
	NullWords []string
	// Parts, if not 0, cuts the rows into that many parts, of which only Part is read. The cuts depend
	// on the files and the request alone, so that processes can share the reading.
	Part, Parts int
}

// RequestFor asks for the columns that have a name.
func RequestFor(columns ...string) Request {
	return Request{Columns: slices.DeleteFunc(columns, func(name string) bool { return name == "" })}
}

// A Window is a span of time, in microseconds since 1970 with both ends included; math.MinInt64 and
// math.MaxInt64 leave an end open. Rows outside it, or with no time, may or may not be delivered.
type Window struct {
	Column       string
	Since, Until int64
}

func (w Window) excludes(facts Facts) bool {
	return facts.Times.Known && (facts.Times.Max < w.Since || facts.Times.Min > w.Until)
}

// A selection is a Request as it applies to one file's own columns.
type selection struct {
	columns    []int
	nullWords  []int // those of the columns that Request.NullWords names
	window     Window
	timeColumn int // the window's, or -1
	workers    int // how many tasks are wanted, if the file is large enough
}

// A task reads some of a file's rows, in order. It hands them to emit, at most batchRows at a time.
type task func(file io.ReaderAt, spare *scratch, emit emitter) error

type emitter func(rows int, columns []arrow.Array) error

// scratch is the memory that a worker reuses from task to task.
type scratch struct {
	chunks []*chunkReader
	csv    csvParser
}

// Scan reads the rows in parallel and in no set order. worker is below parallel.Workers().
//
// A record is valid only during the call. A column's type may change from record to record: files
// differ, and Parquet's dictionary pages come as dictionary arrays with int32 indices. Records
// that share a dictionary have the same Data().Dictionary(), which stays valid and never changes.
func (d *Dataset) Scan(ctx context.Context, request Request, use func(worker int, record arrow.Record) error) error {
	jobs, err := d.plan(request, parallel.Workers())
	if err != nil {
		return err
	}
	defer fetchAhead(ctx, jobs)()
	defer memory.Gradually()()
	spares := make([]scratch, parallel.Workers())
	return parallel.Each(ctx, len(jobs), func(worker, i int) error {
		return jobs[i].run(ctx, &spares[worker], func(record arrow.Record) error { return use(worker, record) })
	})
}

// Each is Scan on the calling goroutine, in the order of the files and their rows.
func (d *Dataset) Each(ctx context.Context, request Request, use func(arrow.Record) error) error {
	jobs, err := d.plan(request, 1)
	defer fetchAhead(ctx, jobs)()
	var spare scratch
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = jobs[i].run(ctx, &spare, use)
	}
	return err
}

// A job is a task with what it takes to make records of its columns.
type job struct {
	part   *part
	places []int // of the requested columns among the part's fields
	task   task
	ahead  []store.Range // what it and the part's later jobs will read from a bucket
}

func (d *Dataset) plan(request Request, workers int) ([]job, error) {
	workers = cmp.Or(request.Parts, workers)
	total := d.Size()
	var jobs []job
	for _, p := range d.parts {
		share := (int64(workers)*p.Size + total - 1) / total
		more, err := p.jobs(request, int(share))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Path, err)
		}
		jobs = append(jobs, more...)
	}
	if request.Parts > 0 {
		return partOf(jobs, request.Part, request.Parts), nil
	}
	return jobs, nil
}

// partOf returns a run of the jobs. It fetches no file ahead whose later jobs are another part's.
func partOf(jobs []job, part, parts int) []job {
	from, to := len(jobs)*part/parts, len(jobs)*(part+1)/parts
	for i := from; i < to && to < len(jobs); i++ {
		if jobs[i].part == jobs[to].part {
			jobs[i].ahead = nil
		}
	}
	return jobs[from:to]
}

func (p *part) jobs(request Request, workers int) ([]job, error) {
	wanted := selection{window: request.Window, timeColumn: -1, workers: workers}
	if request.Window.Column != "" {
		place, err := p.find(request.Window.Column)
		if err != nil || request.Window.excludes(p.factsAt(place)) {
			return nil, err
		}
		if _, ok := p.partitionAt(place); !ok {
			wanted.timeColumn = place
		}
	}
	var places []int
	for _, name := range request.Columns {
		place, err := p.find(name)
		if err != nil {
			return nil, err
		}
		places = append(places, place)
		if _, ok := p.partitionAt(place); !ok && !slices.Contains(wanted.columns, place) {
			wanted.columns = append(wanted.columns, place)
		}
		if slices.Contains(request.NullWords, name) {
			wanted.nullWords = append(wanted.nullWords, place)
		}
	}
	tasks, err := p.plan(wanted)
	jobs := make([]job, len(tasks))
	for i, task := range tasks {
		jobs[i] = job{part: p, places: places, task: p.arranged(task, wanted.columns, places)}
	}
	if file, ok := p.layout.(*parquetFile); ok && p.IsRemote() && len(jobs) > 0 {
		jobs[0].ahead = file.ranges(wanted)
	}
	return jobs, err
}

// arranged makes a task that emits the columns at read into one that emits those at places,
// which may repeat a column or name a partition.
func (p *part) arranged(inner task, read, places []int) task {
	if slices.Equal(read, places) {
		return inner
	}
	return func(file io.ReaderAt, spare *scratch, emit emitter) error {
		columns, constants := make([]arrow.Array, len(places)), make([]arrow.Array, len(places))
		return inner(file, spare, func(rows int, own []arrow.Array) error {
			for i, place := range places {
				value, ok := p.partitionAt(place)
				if !ok {
					columns[i] = own[slices.Index(read, place)]
					continue
				}
				if constants[i] == nil {
					constants[i] = constantColumn(value)
				}
				columns[i] = array.NewSlice(constants[i], 0, int64(rows))
			}
			return emit(rows, columns)
		})
	}
}

func (j job) run(ctx context.Context, spare *scratch, use func(arrow.Record) error) error {
	return j.part.with(ctx, func(file io.ReaderAt) error {
		return j.read(file, spare, func(record arrow.Record) error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			memory.Checkpoint()
			return use(record)
		})
	})
}

func (j job) read(file io.ReaderAt, spare *scratch, use func(arrow.Record) error) error {
	var schema *arrow.Schema
	fields := make([]arrow.Field, len(j.places))
	return j.task(file, spare, func(rows int, columns []arrow.Array) error {
		for i, place := range j.places {
			if !arrow.TypeEqual(fields[i].Type, columns[i].DataType()) {
				fields[i], schema = j.part.fields[place], nil
				fields[i].Type = columns[i].DataType()
			}
		}
		if schema == nil {
			schema = arrow.NewSchema(fields, nil)
		}
		return use(array.NewRecord(schema, columns, int64(rows)))
	})
}
