package jobs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/export"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/settings"
)

// The settings, by the start of their names, that a named list may change besides the input's
// recipe. The others are about the one read, or the run as a whole.
var listSettings = []string{"output.", "walk.", "rules.", "prune.", "guards.", "recommend.", "export", "report.", "evaluate.", "tune."}

// List returns the settings of the list that the table [lists.NAME] describes: c's own, changed by
// that table. A flag still beats the file, except that the list keeps its own output and exports.
func (c Config) List(name string) (Config, error) {
	layers, found := c.Lists[name]
	if !found {
		return c, fault.Config.Errorf("there is no list %q: the config's [lists.NAME] tables are %q", name, slices.Sorted(maps.Keys(c.Lists)))
	}
	base := c
	base.Lists, base.origins, base.Output.Path = nil, nil, ""
	base.Export.Target, base.Export.Also = DefaultConfig().Export.Target, nil // A list has only its own exports.
	own, err := base.With(layers...)
	if err != nil {
		return c, err
	}
	if len(own.Lists) > 0 {
		return c, fault.Config.Errorf("lists.%s holds lists of its own: give each a [lists.NAME] table", name)
	}
	for _, key := range slices.Sorted(maps.Keys(own.origins)) {
		if origin := own.origins[key]; !isListSetting(key) {
			return c, fault.Config.Errorf("%s: lists.%s sets %s, which all lists of a run share: set it outside [lists], or give the list a config of its own", origin, name, key)
		}
	}
	own.inheritOrigins(&c)
	if err := settings.Check("", own); err != nil {
		return c, fmt.Errorf("lists.%s: %w", name, err)
	}
	return own, nil
}

func isInherited(name string) bool {
	return name != "output.path" && !strings.HasPrefix(name, "export.also") && !hasKey[export.Target]("export", name)
}

func hasKey[T any](table, name string) bool {
	return slices.ContainsFunc(settings.Keys(table, new(T)), func(key settings.Key) bool { return key.Name == name })
}

func isListSetting(name string) bool {
	inRecipe := hasKey[bipartite.Recipe]("input", name)
	return inRecipe || name != "guards.max_age" && slices.ContainsFunc(listSettings, func(start string) bool { return strings.HasPrefix(name, start) })
}

// inheritOrigins adds base's origins to those of a list's own table, and restores what a flag set in
// base and only the file changed.
func (c *Config) inheritOrigins(base *Config) {
	flagged := map[string]settings.Key{}
	for _, key := range settings.Keys("", base) {
		if base.byFlag(key.Name) && isInherited(key.Name) {
			flagged[key.Name] = key
		}
	}
	for _, key := range settings.Keys("", c) {
		if flag, found := flagged[key.Name]; found && c.IsSet(key.Name) && !c.byFlag(key.Name) && key.Value.CanSet() {
			key.Value.Set(flag.Value)
			delete(c.origins, key.Name)
		}
	}
	for name, origin := range base.origins {
		if isInherited(name) {
			c.origins[name] = cmp.Or(c.origins[name], origin)
		}
	}
}
