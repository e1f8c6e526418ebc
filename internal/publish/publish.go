// Package publish takes a job's outputs from claim to commit. A job claims each before its work, so
// that a doomed run fails at once, and stages it afterwards. The guards then judge them all, and all
// are put in place or none.
package publish

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/table"
)

// Options say where a job's result goes: the [output] table of a config file.
type Options struct {
	Path string `toml:"path" path:"true" help:"the Parquet file of the result"`
	TopK int    `toml:"top_k" default:"20" range:"[1, 1000000]" help:"the most items on a list"`
	Keep int    `toml:"keep" default:"3" range:"[0, 1000]" help:"how many earlier outputs to keep for rollback"`
}

// ErrNoOutput is the error for an empty output.path.
var ErrNoOutput = fault.Usage.Errorf("no output is named: give --output FILE, or set output.path in the config")

// Batch is the outputs of one job. Close it when done.
type Batch struct {
	store.Batch

	Protected Protected
	Force     bool
	Keep      int           // for a file that is not told otherwise
	Guards    guard.Options // likewise

	Files []*File // those that the manifest lists
}

// File is an output that a job has claimed.
type File struct {
	Path     string
	Footer   footer.Footer  // of the new version
	Previous *footer.Footer // nil if there is none to compare with
	Keep     int
	Guards   guard.Options

	rows   atomic.Int64
	staged bool // as a new version, which the guards must judge
}

// Rows returns how many rows the new version has.
func (f *File) Rows() int64 { return f.rows.Load() }

var textExtensions = []string{".csv", ".tsv", ".json", ".jsonl"}

// ClaimParquet locks the file at path for an output of this kind, and checks that it may be replaced.
func (b *Batch) ClaimParquet(ctx context.Context, path string, kind footer.Kind) (*File, error) {
	if err := b.lock(ctx, path); err != nil {
		return nil, err
	}
	previous, err := b.previous(ctx, path, kind)
	if err != nil {
		return nil, err
	}
	if previous == nil && !b.Force && slices.Contains(textExtensions, strings.ToLower(filepath.Ext(location.Base(path)))) {
		return nil, fault.Config.Errorf("%s would hold Parquet: name the output .parquet, and let `alsobought export` or export.path make text of lists", path)
	}
	file := b.Add(path, kind)
	file.Previous = previous
	return file, nil
}

func (b *Batch) lock(ctx context.Context, path string) error {
	if path == "" {
		return ErrNoOutput
	}
	if err := b.Protected.CheckNotInput(path); err != nil {
		return err
	}
	return b.Claim(ctx, path)
}

// Add lists a file that has been claimed.
func (b *Batch) Add(path string, kind footer.Kind) *File {
	file := &File{Path: path, Footer: footer.Footer{Kind: kind}, Keep: b.Keep, Guards: b.Guards}
	b.Files = append(b.Files, file)
	return file
}

// StageParquet writes records beside the file, with its footer as it now stands.
func (b *Batch) StageParquet(ctx context.Context, file *File, records table.Source) error {
	stage := progress.Begin(ctx, "write", int64(records.Records))
	defer stage.End()
	file.staged = true
	counted := records
	counted.Record = func(worker, index int) (arrow.Record, error) {
		record, err := records.Record(worker, index)
		if err == nil {
			file.rows.Add(record.NumRows())
			stage.Advance(1)
		}
		return record, err
	}
	return b.Stage(ctx, store.File{Path: file.Path, Keep: file.Keep, Write: func(w io.Writer) error {
		return table.WriteParquet(ctx, w, counted, file.Footer.Metadata())
	}})
}

// StageEarlier stages a kept version of the output at path: the one with this number, or for 0 the
// latest that was not itself rolled back. It returns nil if there is none.
func (b *Batch) StageEarlier(ctx context.Context, path string, number int, isParquet bool) (*store.Version, error) {
	if err := b.lock(ctx, path); err != nil {
		return nil, err
	}
	version, err := Earlier(ctx, path, number)
	if version == nil {
		return nil, err
	}
	var kept footer.Footer
	if isParquet {
		if kept, err = footer.Read(ctx, version.Path); err != nil && !b.Force {
			return nil, fmt.Errorf("%w: pick another version with --to, or restore it anyway with --force", err)
		}
	}
	b.Add(path, kept.Kind).rows.Store(kept.Rows)
	return version, b.Restore(ctx, path, *version)
}

// Earlier returns the version that StageEarlier would take, or nil.
func Earlier(ctx context.Context, path string, number int) (*store.Version, error) {
	versions, err := store.History(ctx, path)
	at := slices.IndexFunc(versions, func(v store.Version) bool { return v.Number == number || number == 0 && !v.RolledBack })
	if at < 0 {
		return nil, err
	}
	return &versions[at], nil
}
