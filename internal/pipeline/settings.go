// Package pipeline takes purchases to final lists, in one direction:
//
//	list, err := source.Load(ctx, settings, summary) // the catalog and the rules
//	err = source.Read(ctx, list)                     // the purchases, or a snapshot
//	graph, err := source.Graph(ctx, list)
//	lister, err := list.On(ctx, graph)               // an engine, under the rules
//	lists, err := lister.Final(ctx)
//
// Each step tells the summary what it found. Nothing here writes a file.
package pipeline

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/vectors"
	"github.com/alsobought/alsobought/pixie"
)

// RecommendOptions say whose lists recommend makes: the [recommend] table of a config file.
type RecommendOptions struct {
	Queries       []string `toml:"queries" path:"true" help:"make a list for each cart in this file (query_id, item_id, optional weight) rather than for each user"`
	IncludeBought bool     `toml:"include_bought" help:"let a list hold the user's or cart's own items"`
}

// Settings are the tables of a config that have a say in what lists hold. Their order is part of Digest.
type Settings struct {
	Input   input.Options   `toml:"input"`
	Catalog catalog.Options `toml:"catalog"`
	Rules   rules.Options   `toml:"rules"`
	Walk    pixie.Options   `toml:"walk"`
	Output  struct {
		TopK int `toml:"top_k" default:"20"`
	} `toml:"output"`
	Prune     bipartite.Pruning `toml:"prune"`
	Recommend RecommendOptions  `toml:"recommend"`
	Embed     vectors.Options   `toml:"embed"`

	Given settings.Origins // the keys that a file or a flag set
}

// incidental are the paths that may come and go without changing a list.
var incidental = []string{"input.path", "recommend.queries", "embed.path", "embed.users", "embed.model", "embed.align_with"}

// Digest identifies the settings. It leaves out those at their defaults, so that a release which adds
// a key changes nothing.
func (s Settings) Digest() string {
	var text strings.Builder
	for _, key := range settings.Keys("", &s) {
		switch {
		case key.IsDefault() || slices.Contains(incidental, key.Name):
		case key.IsPath():
			fmt.Fprintln(&text, key.Name)
		default:
			fmt.Fprintln(&text, key.Name, key) // A secret is redacted, so its digest gives nothing away.
		}
	}
	return fmt.Sprintf("%016x", xxh3.HashString(text.String()))
}

// SharesGraph reports whether the other settings make the same graph of the same purchases.
func (s Settings) SharesGraph(other Settings) bool {
	return reflect.DeepEqual(s.Input.Recipe, other.Input.Recipe) && s.Prune == other.Prune
}

// ForVectors returns the settings that an embedding needs.
func (s Settings) ForVectors() vectors.Settings {
	s.Embed.Seed = s.Walk.Seed
	return vectors.Settings{Options: s.Embed, Recipe: s.Input.Recipe, Catalog: s.Catalog}
}

func (s Settings) fixed() graphfile.Fixed { return graphfile.Fixed{Input: s.Input, Prune: s.Prune} }
