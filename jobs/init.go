package jobs

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/alsobought/alsobought/configs"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/survey"
)

// A Draft is a first config, as Init or InitDemo wrote it.
type Draft struct {
	Path     string
	Findings []string // what was noticed in the data
	Open     []string // what has to be settled before the config will run
}

// String tells the user what was found, and what to do next.
func (d Draft) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Wrote %s\n", d.Path)
	for _, finding := range d.Findings {
		fmt.Fprintf(&text, "  %s\n", finding)
	}
	if len(d.Open) > 0 {
		fmt.Fprintf(&text, "Edit it first:\n  %s\n", strings.Join(d.Open, "\n  "))
	}
	fmt.Fprintf(&text, "Next: alsobought run --config %s\n", d.Path)
	return text.String()
}

// InitDemo writes the demo shop and its config into folder. It overwrites nothing.
func InitDemo(ctx context.Context, folder string) (Draft, error) {
	entries, err := fs.ReadDir(configs.Demo, ".")
	if err != nil {
		return Draft{}, err
	}
	var files []store.File
	for _, entry := range entries {
		content, err := configs.Demo.ReadFile(entry.Name())
		if err != nil {
			return Draft{}, err
		}
		files = append(files, store.File{Path: location.Join(folder, entry.Name()), Write: store.Bytes(content), New: true})
	}
	return Draft{Path: location.Join(folder, "demo.toml")}, store.Publish(ctx, files...)
}

// Init looks at the input, and writes a commented config for it that keeps the settings given.
// It goes to output.path, or to alsobought.toml if that is empty or names the Parquet file of the
// lists. It overwrites nothing.
func Init(ctx context.Context, config Config) (Draft, error) {
	var path string
	if !strings.EqualFold(filepath.Ext(location.Base(config.Output.Path)), ".parquet") {
		path, config.Output.Path = config.Output.Path, ""
	}
	path = cmp.Or(path, "alsobought.toml")
	if len(config.Input.Path) == 0 {
		return Draft{}, fault.Usage.Errorf("init needs purchases to look at: give --input, or --demo for an invented shop")
	}
	if _, err := os.Lstat(path); err == nil {
		return Draft{}, fault.NoOutput.Errorf("%s exists, and init overwrites nothing: move it, or name another file with --output", path)
	}
	if err := config.protected().CheckNotInput(path); err != nil {
		return Draft{}, err
	}

	found := survey.Survey{Input: config.Input, Walk: config.Walk, TopK: config.Output.TopK, IsSet: config.IsSet}
	if err := found.Run(ctx); err != nil {
		return Draft{}, err
	}
	config.Input, config.Walk, config.Job, config.Monitor = found.Input, found.Walk, DefaultConfig().Job, DefaultConfig().Monitor
	config.Output.Path = cmp.Or(config.Output.Path, location.Resolve(path, "related.parquet"))
	notes := map[string]string{"input.path": "", "output.path": "", "output.top_k": "", "walk.alpha": ""}
	maps.Copy(notes, found.Notes)

	header := "Written by `alsobought init`. Paths are relative to this file.\n\n" + strings.Join(found.Findings, "\n")
	text, err := config.spellIn(filepath.Dir(path), notes)
	if err != nil {
		return Draft{}, err
	}
	text = settings.Comment(header) + "\n" + text
	return Draft{path, found.Findings, found.Open}, store.Publish(ctx, store.File{Path: path, Write: store.Bytes([]byte(text)), New: true})
}
