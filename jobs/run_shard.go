package jobs

import (
	"context"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/shard"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/words"
)

// runShard is Run for one share of the items. It publishes a shard of each list, for Merge.
func runShard(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "shard", config.unmonitored(), func(ctx context.Context, j *job) error {
		share, err := shard.Parse(config.Shard.Part)
		if err != nil {
			return err
		}
		lists, err := j.config.runLists()
		if err != nil {
			return err
		}
		if err := checkSnapshot(ctx, config.Input); err != nil {
			return err
		}
		if err := j.each(lists, func(l *list) error { return j.claimShard(ctx, l, share) }); err != nil {
			return err
		}
		if err := j.readLists(ctx, lists); err != nil {
			return err
		}
		return j.each(lists, func(l *list) error { return j.stageShard(ctx, l, share) })
	})
}

// checkSnapshot refuses purchases, of which each shard would build its own graph.
func checkSnapshot(ctx context.Context, o input.Options) error {
	if o.IsSnapshot(ctx) {
		return nil
	}
	if _, err := input.Open(ctx, o); err != nil && fault.KindOf(err) != fault.Data {
		return err
	}
	return fault.Usage.Errorf("--shard needs a snapshot, and %s is none: make one with 'alsobought snapshot', and give it as --input", strings.Join(o.Path, ", "))
}

func (j *job) claimShard(ctx context.Context, l *list, share shard.Share) (err error) {
	path := j.config.Shard.Output
	if path == "" || l.name != "" {
		if l.config.Output.Path == "" {
			return publish.ErrNoOutput
		}
		path = shard.Folder(l.config.Output.Path)
	}
	if store.IsFolder(path) {
		if err := store.MakeFolder(path); err != nil {
			return err
		}
		path = location.Join(path, share.FileName())
	}
	if l.file, err = j.outputs.ClaimParquet(ctx, path, footer.RelatedShard); err != nil || l.file.Previous == nil || j.config.Job.Force {
		return err
	}
	if held := l.file.Previous.Shard; held != nil && held.Index != share.Index {
		return fault.NoOutput.Errorf("%s holds shard %d/%d: give each shard a file of its own, or all of them one folder", path, held.Index, held.Of)
	}
	return nil
}

func (j *job) stageShard(ctx context.Context, l *list, share shard.Share) error {
	lister, err := j.listerFor(ctx, l.List)
	if err != nil {
		return err
	}
	items := share.Among(lister.Graph.Items.Len())
	lists, agreement, err := lister.FinalFor(ctx, items)
	if err != nil {
		return err
	}
	l.Summary.Note("shard", "%v: %s items, %s rows", share, words.Grouped(len(items)), words.Grouped(lists.Rows()))
	l.file.Footer.Shard = &footer.Shard{
		Index: share.Index, Of: share.Of, Snapshot: j.source.Snapshot.ID(), Fingerprint: l.Fingerprint, Release: Version(),
		Settings: l.Digest(), InputRows: j.source.Rows, NewestPurchase: j.source.NewestPurchase,
		Agreement: agreement, Warnings: l.Summary.Warnings,
	}
	return j.outputs.StageParquet(ctx, l.file, publish.Lists(lists))
}
