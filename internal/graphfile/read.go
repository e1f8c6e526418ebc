// Package graphfile saves the graphs of a config's lists in one snapshot, each with the settings that
// made it and its scorer, and finds the right one again.
package graphfile

import (
	"context"
	"fmt"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/snapshot"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/release"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/pixie"
)

// Options say where a snapshot goes, and what goes with it: the [snapshot] table of a config file.
type Options struct {
	Path  string `toml:"path" path:"true" help:"where the snapshot command saves the graph"`
	Users bool   `toml:"users" help:"save the users' ids and purchases too, which recommend and embed.users need"`
}

// header is a snapshot's first note. Within a format version, fields are only ever added.
type header struct {
	Release        string    `json:"release"`
	InputRows      int       `json:"input_rows"`
	NewestPurchase time.Time `json:"newest_purchase,omitzero"`
	Users          bool      `json:"users"`
	Graphs         []Maker   `json:"graphs"`
}

func graphSection(file snapshot.Section, number int) snapshot.Section {
	return file.Within(fmt.Sprint("graph", number))
}

// File is an open snapshot.
type File struct {
	header

	path   string
	mapped *store.Mapped
	file   snapshot.Section
}

// Open maps the snapshot at path.
func Open(ctx context.Context, path string) (*File, error) {
	mapped, err := store.Map(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &File{path: path, mapped: mapped}
	if f.file, err = snapshot.Read(mapped.Bytes); err == nil {
		f.header = snapshot.ReadNote[header](f.file, "header")
		err = f.file.Err()
	}
	if err != nil {
		defer f.Close() // The error may quote the file.
		return nil, f.named(err)
	}
	return f, nil
}

// Close unmaps the snapshot. Nothing may use its graphs afterwards.
func (f *File) Close() { f.mapped.Close() }

// ID tells this snapshot from others.
func (f *File) ID() string { return fmt.Sprintf("%08x", f.file.Checksum()) }

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return int64(len(f.mapped.Bytes)) }

func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.path, err)
}

// Graph is one of a snapshot's graphs.
type Graph struct {
	*bipartite.Graph

	Maker Maker
	Fixed Fixed // the settings that were asked for, with those left unset as they made the graph

	section snapshot.Section
	from    *File
}

// Graph returns the graph that the settings ask for. A key that is at its default, and not among
// those that were given, may take the snapshot's value.
func (f *File) Graph(asked Fixed, given settings.Origins) (*Graph, error) {
	number, fixed, err := asked.fitTo(f.Graphs, given)
	if err != nil {
		return nil, f.named(err)
	}
	g := &Graph{Maker: f.Graphs[number], Fixed: fixed, section: graphSection(f.file, number), from: f}
	g.Graph, err = bipartite.LoadGraph(g.section)
	return g, f.named(err)
}

// History returns what each user bought.
func (g *Graph) History() (*bipartite.History, error) {
	if !g.from.Users {
		return nil, fault.Usage.Errorf("%s holds no users: make it with 'snapshot --users', or give the purchases as --input", g.from.path)
	}
	history, err := bipartite.LoadHistory(g.section.Within("history"), g.Items)
	return history, g.from.named(err)
}

// Scorer starts from what the snapshot knows of the graph, if this release worked that out.
func (g *Graph) Scorer(ctx context.Context, options pixie.Options) (*pixie.Scorer, error) {
	if g.from.Release != release.Version() {
		return pixie.New(ctx, g.Graph, options)
	}
	return pixie.Load(ctx, g.Graph, options, g.section.Within("scorer"))
}
