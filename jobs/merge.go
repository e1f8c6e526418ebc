package jobs

import (
	"context"
	"fmt"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/shard"
	"github.com/alsobought/alsobought/internal/store"
)

// Merge checks that each list's shards are all there and belong together, and publishes them as
// Run would have: under the guards, and followed by the exports. It then removes the shards from
// their default folder, where a night on which all shards failed would otherwise find them again.
func Merge(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "merge", config, func(ctx context.Context, j *job) error {
		lists, err := j.claimMerged(ctx)
		if err != nil {
			return err
		}
		return j.each(lists, func(l *list) error {
			if paths := config.Shard.Inputs; len(paths) > 0 && l.name == "" {
				return j.stageMerged(ctx, l, paths...)
			}
			folder := shard.Folder(l.config.Output.Path)
			j.afterwards = append(j.afterwards, func(ctx context.Context) error {
				if err := store.RemoveFolder(ctx, folder); err != nil {
					return fmt.Errorf("the lists are published, but their shards are not removed: %w", err)
				}
				return nil
			})
			return j.stageMerged(ctx, l, folder)
		})
	})
}

func (j *job) claimMerged(ctx context.Context) ([]*list, error) {
	if options := j.config.Embed; options.Path != "" || options.Users != "" {
		j.Warn("only a run on one machine writes vectors with the lists: run 'alsobought embed' for them")
	}
	lists, err := j.claimLists(ctx)
	if err == nil {
		_, _, err = j.loadLists(ctx, lists)
	}
	return lists, err
}

func (j *job) stageMerged(ctx context.Context, l *list, paths ...string) error {
	files, err := j.source.Open(ctx, paths...)
	if err != nil {
		return fmt.Errorf("looking for shards, which 'run --shard' makes: %w", err)
	}
	all, err := shard.Check(ctx, files.Files())
	if err != nil {
		return err
	}
	if j.source.Dated && all.NewestPurchase.IsZero() {
		return fault.Config.Errorf("the shards were made without guards.max_age, so they lack the newest purchase's time: start again from a snapshot with that key set")
	}
	stage := progress.Begin(ctx, "merge", 0)
	lists, err := listfile.ReadFiles(ctx, files)
	if stage.End(); err != nil {
		return err
	}
	j.source.Rows, j.source.NewestPurchase = all.InputRows, all.NewestPurchase
	pipeline.NoteShards(l.Summary, all, lists.Lists)
	return j.stageGuarded(ctx, l.file, all.Settings, lists)
}
