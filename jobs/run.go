package jobs

import (
	"context"

	"github.com/alsobought/alsobought/internal/vectors"
)

// Run reads the purchases once, and publishes each item's related items: at output.path, and for
// each named list. With shard.part set, it writes a share of them for Merge.
func Run(ctx context.Context, config Config) (Summary, error) {
	if config.Shard.Part != "" || config.IsSet("shard.part") {
		return runShard(ctx, config)
	}
	return perform(ctx, "run", config, func(ctx context.Context, j *job) error {
		lists, err := j.claimLists(ctx)
		if err != nil {
			return err
		}
		files, err := vectors.Claim(ctx, &j.outputs, j.config.Embed)
		if err != nil {
			return err
		}
		if files != nil {
			err = j.readAndEmbed(ctx, lists, files)
		} else {
			err = j.readLists(ctx, lists)
		}
		if err != nil {
			return err
		}
		return j.each(lists, func(l *list) error { return j.stageList(ctx, l) })
	})
}

func (j *job) stageList(ctx context.Context, l *list) error {
	lister, err := j.listerFor(ctx, l.List)
	if err != nil {
		return err
	}
	final, err := lister.Final(ctx)
	if err != nil {
		return err
	}
	return j.stageGuarded(ctx, l.file, l.Digest(), final)
}
