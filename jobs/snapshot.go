package jobs

import (
	"context"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/store"
)

// Snapshot reads the purchases, and saves at snapshot.path the graph of every list in the config,
// with all that scoring works out before its first item. Any job then takes that file as its input.
func Snapshot(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "snapshot", config.unmonitored(), func(ctx context.Context, j *job) error {
		lists, err := j.config.allLists()
		if err != nil {
			return err
		}
		return j.snapshot(ctx, lists, j.source.Read)
	})
}

func (j *job) snapshot(ctx context.Context, lists []*list, read func(context.Context, *pipeline.List, ...*pipeline.List) error) error {
	options := j.config.Snapshot
	if options.Path == "" {
		return fault.Usage.Errorf("no snapshot is named: give --output FILE, or set snapshot.path in the config")
	}
	if err := j.outputs.ClaimOther(ctx, options.Path, "a snapshot", graphfile.IsAt); err != nil {
		return err
	}
	j.outputs.Add(options.Path, "snapshot")
	top, named, err := j.loadLists(ctx, lists)
	if err != nil {
		return err
	}
	if err := read(ctx, top, named...); err != nil {
		return err
	}
	w := graphfile.NewWriter(j.source.Rows, j.source.NewestPurchase)
	if err := j.each(lists, func(l *list) error { return j.source.Save(ctx, l.List, w, options.Users) }); err != nil {
		return err
	}
	defer progress.Begin(ctx, "write", 0).End()
	return j.outputs.Stage(ctx, store.File{Path: options.Path, Write: w.Write})
}
