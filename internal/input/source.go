// Package input reads what jobs work on: purchases, links and carts. It finds the columns, applies
// the window and the filters, and asks table only for what can change the result.
package input

import (
	"context"
	"fmt"
	"strings"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/snapshot"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/table"
)

// Options say where the purchases are, which of them count, and what graph they make.
type Options struct {
	Path []string `toml:"path" path:"true" help:"the purchases: a file, a glob or a directory, or a list of those"`

	bipartite.Options

	Since     string               `toml:"since" help:"leave out purchases before this date, or older than this span, such as 180d, counted back from the newest"`
	Until     string               `toml:"until" help:"leave out purchases after this date, or newer than this span"`
	DateOrder string               `toml:"date_order" default:"auto" range:"auto|dmy|mdy" help:"how to read a date such as 01/02/2024; auto looks for a date that settles it"`
	Filter    map[string]RowFilter `toml:"filter"`
}

// A Source is the input's files, with the options resolved against them:
// each column is spelled as the files spell it, or is empty if they have none.
type Source struct {
	Files *table.Dataset
	Options

	scannedNewest *int64 // both ends of the window and a guard may each ask for it
}

// Open finds the files and their columns. It reads no rows.
func Open(ctx context.Context, options Options) (*Source, error) {
	if len(options.Path) == 0 {
		return nil, fault.Usage.Errorf("there are no purchases to read: give --input, or set input.path")
	}
	files, err := table.Open(ctx, options.Path)
	if err != nil {
		return nil, err
	}
	if err := CheckHasRows(files); err != nil {
		return nil, err
	}
	s := &Source{Files: files, Options: options}
	usual := bipartite.DefaultOptions()
	for _, column := range []struct {
		key      string
		name     *string
		required bool
	}{
		{"item", &s.ItemColumn, true},
		{"user", &s.UserColumn, s.GroupBy == bipartite.ByUser || isRenamed(s.UserColumn, usual.UserColumn)},
		{"order", &s.OrderColumn, s.GroupBy == bipartite.ByOrder || isRenamed(s.OrderColumn, usual.OrderColumn)},
		{"quantity", &s.QuantityColumn, s.Weight.UsesQuantities() || isRenamed(s.QuantityColumn, usual.QuantityColumn)},
		{"time", &s.TimeColumn, s.HalfLife > 0 || isRenamed(s.TimeColumn, usual.TimeColumn)},
		{"event", &s.EventColumn, len(s.EventWeights) > 0},
	} {
		if *column.name == "" && column.required {
			return nil, fault.Config.Errorf("input.%s_column is empty, but these settings need it: name the column", column.key)
		}
		if *column.name != "" {
			if *column.name, err = files.Lookup(*column.name); err != nil && column.required {
				return nil, fmt.Errorf("%w: set input.%s_column to the right one, or let `alsobought init` find it", err, column.key)
			}
		}
	}
	if s.UserColumn == s.ItemColumn {
		return nil, fault.Config.Errorf("input.user_column and input.item_column are both %q: name a column for each", s.ItemColumn)
	}
	return s, nil
}

// isRenamed reports whether somebody named a column, and so expects it to be there.
func isRenamed(name, usual string) bool { return name != "" && !strings.EqualFold(name, usual) }

// IsSnapshot goes by the file's first bytes. Reading a path as purchases says what is wrong with it.
func (o Options) IsSnapshot(ctx context.Context) bool {
	if len(o.Path) != 1 {
		return false
	}
	if name := location.Base(o.Path[0]); location.IsURL(o.Path[0]) && (name == "" || strings.HasSuffix(name, ".parquet")) {
		return false // That spares the usual run two requests.
	}
	start, err := store.Peek(ctx, o.Path[0], snapshot.StartSize)
	return err == nil && snapshot.Starts(start)
}

// CheckHasRows refuses a snapshot where only purchases will do.
func CheckHasRows(files *table.Dataset) error {
	if snapshot.Marks(files.Metadata()) {
		return fault.Usage.Errorf("%s is a snapshot, which holds a finished graph and no rows or times, so it cannot be split, sampled "+
			"or joined with other files: give the purchases as --input, or for a command that needs only the graph, name the snapshot alone",
			files.Files()[0].Path)
	}
	return nil
}
