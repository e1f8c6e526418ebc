package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/table"
)

const (
	// dataSetFile is the one file of an output that is a folder. A single rename then publishes all of it.
	dataSetFile = "part-00000.parquet"
	maxParts    = 1024
	maxHands    = 256
	bytesPerRow = 32 // a guess, for files whose footers do not count their rows
)

// Distribute is Run with the work done elsewhere: execute must have every step of the plan carried
// out. Distribute holds the outputs' locks meanwhile, and then merges and publishes the shards.
//
// Unless it names a Parquet file, output.path is a folder, which will read as one data set.
func Distribute(ctx context.Context, config Config, execute func(context.Context, Plan) error) (Summary, error) {
	folder := config.Output.Path
	if folder != "" && (store.IsFolder(folder) || !strings.HasSuffix(strings.ToLower(location.Path(folder)), ".parquet")) {
		config.Output.Path = location.Join(folder, dataSetFile)
	}
	return perform(ctx, "run", config, func(ctx context.Context, j *job) error {
		if folder != config.Output.Path {
			if err := j.makeDataSetFolder(ctx, folder); err != nil {
				return err
			}
		}
		lists, err := j.claimMerged(ctx)
		if err != nil {
			return err
		}
		plan, err := j.plan(ctx, lists)
		if err != nil {
			return err
		}
		if err := store.RemoveFolder(ctx, plan.Folder); err != nil {
			return err
		}
		defer store.RemoveFolder(context.WithoutCancel(ctx), plan.Folder) //nolint:errcheck // The next run clears it too.
		if err := store.MakeFolder(plan.Folder); err != nil {
			return err
		}
		stage := progress.Begin(ctx, "pipeline", 0)
		err = execute(progress.Watch(ctx, nil), plan)
		stage.End()
		if err != nil {
			return err
		}
		return j.each(lists, func(l *list) error { return j.stageMerged(ctx, l, plan.shardFolder(slices.Index(lists, l))) })
	})
}

// makeDataSetFolder refuses a folder whose other files would be read along with the lists.
func (j *job) makeDataSetFolder(ctx context.Context, folder string) error {
	if err := j.outputs.Protected.CheckNotInput(j.config.Output.Path); err != nil {
		return err
	}
	if err := store.MakeFolder(folder); err != nil {
		return err
	}
	paths, err := store.StartingWith(ctx, location.Sibling(j.config.Output.Path, ""))
	for _, path := range paths {
		if name := location.Base(path); name != dataSetFile && strings.IndexAny(name, "_.") != 0 && name != "" {
			return fault.NoOutput.Errorf("%s holds %s, which would be read as part of the lists: give the output a folder of its own", folder, name)
		}
	}
	return err
}

// plan checks what it can of the input, so that a doomed run never reaches a cluster.
func (j *job) plan(ctx context.Context, lists []*list) (Plan, error) {
	output := lists[0].config.Output.Path
	p := Plan{Folder: location.Companion(absolute(output), ".work/")}
	for _, l := range lists {
		p.Configs = append(p.Configs, l.config.forWorkers())
	}
	parts := func(rows int64) int {
		return int(min(1+max(0, rows-1)/int64(j.config.Shard.RowsPerPart), maxParts))
	}
	if j.config.Input.IsSnapshot(ctx) {
		err := j.source.Read(ctx, lists[0].List)
		p.Snapshot, p.Shards = absolute(j.config.Input.Path[0]), parts(int64(j.source.Rows))
		return p, err
	}
	source, err := j.source.OpenPurchases(ctx, j.config.Input)
	if err != nil {
		return p, err
	}
	rows, counted := source.Files.Rows()
	for _, file := range source.Files.Files() {
		if !counted {
			rows += file.Size / bytesPerRow
		}
	}
	p.Snapshot, p.Inputs = location.Join(p.Folder, "graph.arrow"), digestOf(source.Files.Files())
	p.Parts, p.Hands, p.Shards = parts(rows), min(parts(rows), maxHands), parts(rows)
	return p, nil
}

// forWorkers spells a list's settings without what only the launcher acts on, such as an export's password.
func (c Config) forWorkers() string {
	usual := DefaultConfig()
	c.Export, c.Monitor, c.Snapshot, c.Shard, c.Output.Path = usual.Export, usual.Monitor, usual.Snapshot, usual.Shard, ""
	c.Job.DryRun = false
	settings.MovePaths(&c, absolute)
	return settings.Render(c, nil)
}

// absolute spells a path for workers, each of which has a working directory of its own.
func absolute(path string) string {
	if location.IsURL(path) {
		return path
	}
	return location.Absolute(path)
}

func digestOf(files []table.File) string {
	hash := xxh3.New()
	for _, file := range files {
		fmt.Fprintln(hash, location.Absolute(file.Path), file.Size, file.Modified.UnixNano())
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
