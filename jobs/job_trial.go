package jobs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	if c.Job.Live || !c.byFlag(key) || path == "" || own == "" {
		return false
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
func (j *job) mayExport(l *list, key string) bool {
	c := l.config
	isTrial := j.trial
	if l.name != "" {
		isTrial = c.isTrial(j.command)
	}
	if isTrial && !c.byFlag(key+".path") && !c.byFlag(key+".table") {
		j.noteSpared(l.key(key))
		return false
	}
	return true
}

func (j *job) noteSpared(key string) {
	j.Note(key, "left alone, as the output is not the config's own; --live writes it too")
}
