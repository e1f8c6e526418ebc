package jobs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
)

// A command is a trial if a flag sends its output elsewhere than the config does. What else the config
// would have it write is then live, and has to be left alone.

// sideOutputs are the keys of what each command writes besides its output and the exports.
var sideOutputs = map[string][]string{
	"run":       {"lists", "embed.path", "embed.users", "embed.model", "monitor.manifest", "monitor.metrics"},
	"shard":     {"lists"},
	"merge":     {"lists", "monitor.manifest", "monitor.metrics"},
	"rollback":  {"lists", "embed.path", "embed.users", "embed.model", "monitor.manifest"},
	"embed":     {"embed.users", "embed.model", "monitor.manifest"},
	"recommend": {"monitor.manifest"}, // These three often share run's config, and have their own series in the metrics.
	"pagerank":  {"monitor.manifest"},
}

// ownOutputs are a config's output.path and embed.path as they stood before any flag set them.
type ownOutputs struct{ lists, vectors string }

func (c *Config) noteOwnOutputs() {
	if !c.byFlag("output.path") {
		c.own.lists = c.Output.Path
	}
	if !c.byFlag("embed.path") {
		c.own.vectors = c.Embed.Path
	}
}

func (c Config) isTrial(command string) bool {
	key, path, own := "output.path", c.Output.Path, c.own.lists
	if command == "embed" && c.Embed.Path != "" {
		key, path, own = "embed.path", c.Embed.Path, cmp.Or(c.own.vectors, own)
	}
	if c.Job.Live || !c.byFlag(key) || path == "" {
		return false
	} else if own == "" {
		return len(c.Lists) > 0
	}
	plain := func(path string) string { return strings.TrimSuffix(location.Absolute(path), "/"+dataSetFile) }
	return plain(path) != plain(own) && !store.SamePath(path, own)
}

// confine has a trial write only what the command line names.
func (j *job) confine() {
	c, side := &j.config, sideOutputs[j.command]
	if j.trial = side != nil && c.isTrial(j.command); !j.trial {
		return
	}
	for _, key := range settings.Keys("", c) {
		isRead := key.Name == "embed.model" && c.Embed.FoldIn
		if slices.Contains(side, key.Name) && !c.byFlag(key.Name) && !key.IsDefault() && !isRead {
			key.Value.SetZero()
			j.noteSpared(key.Name)
		}
	}
	if !slices.Contains(side, "lists") {
		return
	}
	named, _ := c.namedLists() // A bad list stays, and fails the job.
	c.Lists = maps.Clone(c.Lists)
	for _, l := range named {
		if !l.config.byFlag("output.path") && !store.SamePath(l.config.Output.Path, c.Output.Path) {
			delete(c.Lists, l.name)
			j.noteSpared("lists." + l.name)
		}
	}
}

// mayExport reports whether publishing a list may set off one of its exports.
func (j *job) mayExport(l *list, key string) (bool, error) {
	c := l.config
	switch {
	case c.byFlag(key+".path") || c.byFlag(key+".table"):
	case l.name == "" && j.trial || l.name != "" && c.isTrial(j.command):
		j.noteSpared(l.key(key))
		return false, nil
	case l.name == "" && c.byFlag("output.path") && c.own.lists == "" && !c.Job.Live:
		return false, fault.Usage.Errorf("the config has [%s] but no output.path, so nothing tells whether this output is a trial: "+
			"name the output in the config, give --live to export it, or --set export.automatic=false not to", key)
	}
	return true, nil
}

func (j *job) noteSpared(key string) {
	j.Note(key, "left alone, as the output is not the config's own; --live writes it too")
}
