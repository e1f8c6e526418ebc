// Package jobs holds alsobought's commands as functions of one Config: Run, Recommend, PageRank, Embed,
// Explain, Evaluate, Tune, Snapshot, Merge, Init, Report, Export and Rollback.
//
// Each does what its command does, with the same locks, guards and manifest, and stops when its context
// ends. What concerns the whole process is left to the caller: job.threads, job.timeout and job.memory_mib.
// Paths may be URLs in a program that imports the package buckets.
package jobs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/export"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/report"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/shard"
	"github.com/alsobought/alsobought/internal/tune"
	"github.com/alsobought/alsobought/internal/vectors"
	"github.com/alsobought/alsobought/pixie"
)

//go:generate go run ../internal/gendocs ../docs/config.md

// Config is every setting of every job. Each field is a table of the config file.
// Start from DefaultConfig or LoadConfig.
type Config struct {
	Input   input.Options   `toml:"input"`
	Catalog catalog.Options `toml:"catalog"`
	Rules   rules.Options   `toml:"rules"`
	Walk    pixie.Options   `toml:"walk"`
	Output  publish.Options `toml:"output"`
	Guards  guard.Options   `toml:"guards"`
	Export  export.Options  `toml:"export"`
	Job     JobOptions      `toml:"job"`
	Monitor MonitorOptions  `toml:"monitor"`

	Prune     bipartite.Pruning         `toml:"prune"`
	Recommend pipeline.RecommendOptions `toml:"recommend"`
	PageRank  PageRankOptions           `toml:"pagerank"`
	Report    report.Options            `toml:"report"`
	Embed     vectors.Options           `toml:"embed"`
	Evaluate  eval.Options              `toml:"evaluate"`
	Tune      tune.Options              `toml:"tune"`
	Snapshot  graphfile.Options         `toml:"snapshot"`
	Shard     shard.Options             `toml:"shard"`

	Lists settings.Variants `toml:"lists" help:"further outputs of run from the same read: [lists.NAME] holds an output.path, and the keys in which the list differs"`

	origins settings.Origins
	own     ownOutputs
}

// RowFilter is an entry of Config.Input.Filter.
type RowFilter = input.RowFilter

// JobOptions say how a job runs. None changes what its lists hold.
type JobOptions struct {
	Threads   int           `toml:"threads" range:"[0, 4096]" help:"worker threads; 0 is one for each CPU that the process may use"`
	Timeout   time.Duration `toml:"timeout" help:"end a run that takes longer, such as 2h; 0 is no limit"`
	MemoryMiB int           `toml:"memory_mib" range:"[0, 1000000000]" help:"refuse a job that needs more memory than this; 0 is no limit but the cgroup's, which always counts"`
	Force     bool          `toml:"force" help:"publish whatever the guards say"`
	Live      bool          `toml:"live" help:"take an --output that is not the config's own for the real one, and write the config's exports, named lists and other files too"`
	DryRun    bool          `toml:"dry_run" help:"show the guards' verdicts and the change, and publish nothing"`
}

// DefaultConfig returns every key at its default.
func DefaultConfig() Config { return settings.Defaults[Config]() }

// With returns a copy of c, changed by layers in their order.
func (c Config) With(layers ...settings.Layer) (_ Config, err error) {
	origins := settings.Origins{}
	maps.Copy(origins, c.origins)
	c.origins = origins
	for _, layer := range layers {
		c.noteOwnOutputs()
		err = cmp.Or(err, settings.Apply(&c, origins, layer))
	}
	return c, err
}

// IsSet reports whether a file or a flag gave the key with this dotted name.
func (c Config) IsSet(key string) bool { return c.origins[key] != "" }

func (c Config) byFlag(key string) bool { return strings.HasPrefix(c.origins[key], "--") }

// check refuses a value outside its range, and settings that the engine cannot apply.
func (c Config) check() error { return cmp.Or(settings.Check("", c), c.Walk.Check()) }

func (c Config) forPipeline() pipeline.Settings {
	s := pipeline.Settings{
		Input: c.Input, Catalog: c.Catalog, Rules: c.Rules, Walk: c.Walk,
		Prune: c.Prune, Recommend: c.Recommend, Embed: c.Embed, Given: c.origins,
	}
	s.Output.TopK = c.Output.TopK
	return s
}

func (c Config) protected() publish.Protected {
	p := publish.Protected{Inputs: slices.Concat(c.Input.Path, c.Recommend.Queries, []string{c.Catalog.Path})}
	for _, key := range settings.Keys("", &c) {
		p.Named = append(p.Named, key.Paths()...)
	}
	return p
}
