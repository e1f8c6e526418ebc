package jobs

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/shard"
	"github.com/alsobought/alsobought/internal/table"
)

// Plan is a run in steps, for an engine that runs them on many machines. It travels as JSON.
//
//  1. Read each part below Parts.
//  2. Reduce, for each number below Hands, the parcels of that number from every part.
//  3. Build once, from all that was reduced.
//  4. Score each shard below Shards.
//
// With no parts, the snapshot exists already and only step 4 is left. A step may be repeated, even
// after it failed halfway, as long as the next gets what it returned only once.
type Plan struct {
	Parts, Hands, Shards int

	Configs  []string // each list's settings, as TOML
	Inputs   string   // a digest of the files that the launcher saw
	Snapshot string
	Folder   string // for the steps' files, which every worker must be able to reach
}

func (p Plan) shardFolder(list int) string {
	return location.Sibling(p.Folder, fmt.Sprintf("list-%d/", list))
}

// lists names all but the first, since lists of one job go by name.
func (p Plan) lists() (lists []*list, err error) {
	for i, text := range p.Configs {
		layer, err := settings.Read("the plan's settings", strings.NewReader(text))
		if err != nil {
			return nil, err
		}
		l := &list{name: strconv.Itoa(i)}
		if l.config, err = DefaultConfig().With(layer); err != nil {
			return nil, err
		}
		lists = append(lists, l)
	}
	lists[0].name = ""
	return lists, nil
}

// planReader is the input as every step before the snapshot sees it.
type planReader struct {
	*input.Source

	options bipartite.Options
	request table.Request
	recipes []bipartite.Recipe
}

func (p Plan) open(ctx context.Context) (r planReader, err error) {
	lists, err := p.lists()
	if err != nil {
		return r, err
	}
	for _, l := range lists {
		r.recipes = append(r.recipes, l.config.Input.Recipe)
	}
	if r.Source, err = input.Open(ctx, lists[0].config.Input); err != nil {
		return r, err
	}
	if digestOf(r.Files.Files()) != p.Inputs {
		return r, fault.IO.Errorf("%s changed while it was being read, or a worker sees other files there: run again once it is complete", r.Files.Name())
	}
	r.options, r.request, err = r.Plan(ctx, r.recipes)
	return r, err
}

// Read judges the rows of one part of the input, and deals them into Hands parcels.
func (p Plan) Read(ctx context.Context, part int) ([]bipartite.Parcel, error) {
	r, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	r.request.Part, r.request.Parts = part, p.Parts
	builder, err := r.Feed(ctx, r.options, r.request, progress.Unwatched)
	if err != nil {
		return nil, err
	}
	return builder.Deal(p.Hands)
}

// Reduce folds the rows of some users into their distinct edges.
func (p Plan) Reduce(ctx context.Context, parcels iter.Seq[bipartite.Parcel]) (bipartite.Parcel, error) {
	r, builder, err := p.gather(ctx, parcels)
	if err != nil {
		return nil, err
	}
	return builder.Reduce(ctx, r.recipes...)
}

func (p Plan) gather(ctx context.Context, parcels iter.Seq[bipartite.Parcel]) (r planReader, builder *bipartite.Builder, err error) {
	if r, err = p.open(ctx); err != nil {
		return r, nil, err
	}
	if builder, err = bipartite.NewBuilder(r.options); err != nil {
		return r, nil, err
	}
	for parcel := range parcels {
		if err := builder.AddParcel(parcel); err != nil {
			return r, nil, fault.IO.Errorf("rows were damaged on their way between workers (%w): run again", err)
		}
	}
	return r, builder, nil
}

// Build makes the snapshot.
func (p Plan) Build(ctx context.Context, parcels iter.Seq[bipartite.Parcel]) error {
	lists, err := p.lists()
	if err != nil {
		return err
	}
	config := lists[0].config.unmonitored()
	config.Snapshot.Path = p.Snapshot
	_, err = perform(ctx, "snapshot", config, func(ctx context.Context, j *job) error {
		return j.snapshot(ctx, lists, func(ctx context.Context, top *pipeline.List, named ...*pipeline.List) error {
			r, builder, err := p.gather(ctx, parcels)
			if err != nil {
				return err
			}
			purchases, err := r.Collect(ctx, builder, r.request)
			if err != nil {
				return err
			}
			return j.source.Take(ctx, r.Source, purchases, top, named...)
		})
	})
	return err
}

// Score writes one shard of every list.
func (p Plan) Score(ctx context.Context, index int) error {
	lists, err := p.lists()
	for i := 0; i < len(lists) && err == nil; i++ {
		config := lists[i].config
		config.Input.Path, config.Shard.Part, config.Shard.Output = []string{p.Snapshot}, shard.Share{Index: index, Of: p.Shards}.String(), p.shardFolder(i)
		_, err = runShard(ctx, config)
	}
	return err
}
