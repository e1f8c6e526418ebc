package jobs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/store"
)

// list is one output of Run on its way through a job. That of the config's top level has no name.
type list struct {
	name   string
	config Config

	*pipeline.List               // once its rules are read
	file           *publish.File // once it is claimed
}

// key returns the full name of one of the list's keys.
func (l *list) key(name string) string {
	if l.name == "" {
		return name
	}
	return "lists." + l.name + "." + name
}

// namedLists returns the lists of the config's [lists.NAME] tables, in order of name.
func (c Config) namedLists() (lists []*list, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.Lists)) {
		config, err := c.List(name)
		if err != nil {
			return nil, err
		}
		lists = append(lists, &list{name: name, config: config})
	}
	return lists, nil
}

// allLists returns the top level's list, and then the named ones.
func (c Config) allLists() ([]*list, error) {
	named, err := c.namedLists()
	return append([]*list{{config: c}}, named...), err
}

// runLists is allLists without the top level's, if that has no file and there are others.
func (c Config) runLists() ([]*list, error) {
	lists, err := c.allLists()
	for _, l := range lists[1:] {
		if l.config.Output.Path == "" {
			return nil, fault.Config.Errorf("lists.%s has no file: set output.path in its table", l.name)
		}
	}
	if c.Output.Path == "" && c.Shard.Output == "" && len(lists) > 1 {
		return lists[1:], err
	}
	return lists, err
}

// each takes a step for each list in turn. What it tells of a named list, or fails with, goes under that name.
func (j *job) each(lists []*list, step func(*list) error) error {
	for _, l := range lists {
		err := step(l)
		if l.name != "" && l.List != nil {
			j.Adopt(l.name, l.Summary)
		}
		if err != nil && l.name != "" {
			return fmt.Errorf("lists.%s: %w", l.name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// claimLists claims the output of each of the run's lists, and has their exports follow.
func (j *job) claimLists(ctx context.Context) ([]*list, error) {
	if err := j.exportAfterwards(); err != nil {
		return nil, err
	}
	lists, err := j.config.runLists()
	if err != nil {
		return nil, err
	}
	return lists, j.each(lists, func(l *list) (err error) {
		if err := l.checkApartFrom(lists); err != nil {
			return err
		}
		if l.file, err = j.outputs.ClaimParquet(ctx, l.config.Output.Path, footer.RelatedItems); err == nil {
			l.file.Keep, l.file.Guards = l.config.Output.Keep, l.config.Guards
		}
		return err
	})
}

// checkApartFrom refuses an output that another list writes too, or that a named list reads.
func (l *list) checkApartFrom(all []*list) error {
	path := l.config.Output.Path
	for _, other := range all {
		reads := other.config
		if other != l && store.SamePath(path, reads.Output.Path) {
			return fault.Config.Errorf("%s is named for two lists: give each its own output.path", path)
		}
		if other.name == "" {
			continue
		}
		reads.Output.Path = ""
		if err := reads.protected().CheckNotShared(path, 0); err != nil {
			return err
		}
	}
	return nil
}

// loadLists reads the catalog once, and each list's rules. It returns the top level's list, which
// need not be among them, and the named ones.
func (j *job) loadLists(ctx context.Context, lists []*list) (top *pipeline.List, named []*pipeline.List, err error) {
	if top, err = j.load(ctx); err != nil {
		return nil, nil, err
	}
	err = j.each(lists, func(l *list) (err error) {
		if l.List = top; l.name != "" {
			l.List, err = top.Sibling(ctx, l.config.forPipeline())
			named = append(named, l.List)
		}
		return cmp.Or(err, l.config.Walk.Check())
	})
	return top, named, err
}

// readLists is loadLists, and reads the purchases too.
func (j *job) readLists(ctx context.Context, lists []*list) error {
	top, named, err := j.loadLists(ctx, lists)
	if err != nil {
		return err
	}
	return j.source.Read(ctx, top, named...)
}

func (j *job) listerFor(ctx context.Context, l *pipeline.List) (*pipeline.Lister, error) {
	graph, err := j.source.Graph(ctx, l)
	if err != nil {
		return nil, err
	}
	return l.On(ctx, graph)
}

// stageGuarded stages lists that the guards will compare with the previous ones. The digest is that of their settings.
func (j *job) stageGuarded(ctx context.Context, file *publish.File, digest string, lists *listfile.Lists) error {
	file.Footer.Lists = new(guard.Measure(digest, j.source.Rows, lists.Lists, lists.Owners, lists.Items))
	return j.outputs.StageParquet(ctx, file, publish.Lists(lists))
}
