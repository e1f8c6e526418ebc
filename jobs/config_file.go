package jobs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/privacy"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
)

// LoadConfig returns the defaults as changed by the TOML file at path.
func LoadConfig(path string) (Config, error) { return loadConfig(context.Background(), path) }

func loadConfig(ctx context.Context, path string) (Config, error) {
	file, err := ConfigFile(ctx, path)
	if err != nil {
		return Config{}, err
	}
	return DefaultConfig().With(file)
}

// ConfigFile returns the layer that the TOML file at a path or URL holds.
func ConfigFile(ctx context.Context, path string) (settings.Layer, error) {
	if !location.IsURL(path) {
		return settings.File(path)
	} else if location.HasCredential(path) {
		return settings.Layer{}, fault.Usage.Errorf("--config %s", location.NoCredentials)
	}
	file, size, err := store.Open(ctx, path)
	if fault.KindOf(err) == fault.NoInput {
		err = fault.Config.Errorf("%w", err)
	}
	if err != nil {
		return settings.Layer{}, fmt.Errorf("cannot read the config %s: %w", path, err)
	}
	defer file.Close()
	return settings.Read(path, io.NewSectionReader(file, 0, size))
}

// Show returns the settings as TOML, each with its origin, and secrets redacted.
func (c Config) Show() (string, error) {
	keys, origins, err := c.keys()
	return settings.Show(keys, origins), cmp.Or(err, c.Walk.Check())
}

// keys returns every key, then under lists.NAME those that each named list sets, and where they came from.
func (c Config) keys() ([]settings.Key, settings.Origins, error) {
	keys, origins := privacy.HideFilters(c.Input, settings.Keys("", &c)), maps.Clone(c.origins)
	named, err := c.namedLists()
	for _, l := range named {
		for _, key := range settings.Keys("", &l.config) {
			if origin := l.config.origins[key.Name]; origin != "" && origin != c.origins[key.Name] {
				key.Name = "lists." + settings.QuoteName(l.name) + "." + key.Name
				keys, origins[key.Name] = append(keys, key), origin
			}
		}
	}
	return keys, origins, err
}

// spellIn returns the config as a commented file in folder, secrets included. See settings.Render for notes.
func (c Config) spellIn(folder string, notes map[string]string) (string, error) {
	var text strings.Builder
	text.WriteString(settings.Render(c.movedTo(folder), notes))
	c.origins = nil // So that a list's origins are those of its own table.
	named, err := c.namedLists()
	for _, l := range named {
		table := "lists." + settings.QuoteName(l.name)
		keys := slices.DeleteFunc(settings.Keys(table, new(l.config.movedTo(folder))), func(key settings.Key) bool {
			return !l.config.IsSet(strings.TrimPrefix(key.Name, table+"."))
		})
		text.WriteString("\n" + settings.Spell(keys))
	}
	return text.String(), err
}

// movedTo returns the config as a file in folder must spell it. Paths within the folder
// are relative, so that it can be moved as a whole, and others are absolute.
func (c Config) movedTo(folder string) Config {
	folder, _ = filepath.Abs(folder)
	move := func(path string) string {
		if location.IsURL(path) {
			return path
		}
		path, _ = filepath.Abs(path)
		if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
			return inside
		}
		return path
	}
	settings.MovePaths(&c, move)
	return c
}
