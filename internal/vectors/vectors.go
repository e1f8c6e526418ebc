// Package vectors makes embeddings as a config says, and publishes their files.
package vectors

import (
	"context"
	"fmt"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/attribute"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/summary"
)

// Options say which vectors to make, and which files hold them: the [embed] table of a config file.
type Options struct {
	embed.Options

	Attributes      []string `toml:"attributes" help:"catalog columns, such as category and brand, whose values join the graph, so that unsold items get a vector too"`
	AttributeWeight float64  `toml:"attribute_weight" default:"1" range:"[0.001, 1000]" help:"what an item's link to an attribute weighs, beside 1 for a purchase"`

	Path      string `toml:"path" path:"true" help:"where the items' vectors go; if it is set, run writes them too"`
	Users     string `toml:"users" path:"true" help:"where the users' vectors go; if empty, there are none"`
	Model     string `toml:"model" path:"true" help:"where the model is saved, or with fold_in, where it is read"`
	FoldIn    bool   `toml:"fold_in" help:"keep the saved model's vectors and add those of new items, without factoring again"`
	AlignWith string `toml:"align_with" path:"true" help:"earlier vectors, which may be the output itself, toward which the new ones are rotated"`
}

// ModelOutput returns where the model is to be written, if anywhere.
func (o Options) ModelOutput() string {
	if o.FoldIn {
		return ""
	}
	return o.Model
}

// Settings are the parts of a config that decide the vectors.
type Settings struct {
	Options `toml:"embed"`

	Recipe  bipartite.Recipe `toml:"input"`
	Catalog catalog.Options
}

// Embedder makes the vectors of a graph.
type Embedder struct {
	settings Settings
	catalog  *catalog.Catalog // for attributes
	model    *embed.Model     // to fold into, or else the one last fitted
	earlier  *embed.Vectors   // to align with
}

// NewEmbedder reads the attributes and the model to fold into, if there are any.
func NewEmbedder(ctx context.Context, s Settings) (e *Embedder, err error) {
	e = &Embedder{settings: s}
	if e.catalog, err = attribute.Read(ctx, s.Catalog, "embed.attributes", s.Attributes...); err != nil {
		return nil, err
	}
	if s.FoldIn {
		e.model, err = s.loadOwnModel(ctx)
	}
	return e, err
}

// Embed returns the items' vectors, and tells the summary of them.
func (e *Embedder) Embed(ctx context.Context, graph *bipartite.Graph, told *summary.Summary) (*embed.Vectors, error) {
	graph, err := e.withAttributes(ctx, graph)
	if err != nil {
		return nil, err
	}
	place := e.fit
	if e.settings.FoldIn {
		place = e.foldIn
	}
	vectors, err := place(ctx, graph, told)
	if err != nil {
		return nil, err
	}
	told.Count("dimensions", vectors.Dimensions)
	told.CountAny("items with a zero vector", vectors.Zeros())
	return vectors, nil
}

func (e *Embedder) withAttributes(ctx context.Context, graph *bipartite.Graph) (*bipartite.Graph, error) {
	if e.catalog == nil {
		return graph, nil
	}
	if _, err := e.catalog.Fit(graph); err != nil {
		return nil, err
	}
	// A variant that was rolled up to its parent is no item of its own.
	described := e.catalog.IDs
	items := described.Select(slices.DeleteFunc(described.Sorted(), func(item uint32) bool {
		return e.settings.Recipe.Parents[described.Text(item)] != ""
	}))
	aligned := e.catalog.Align(items)
	var attributes []embed.Attribute
	for _, name := range e.settings.Attributes {
		values, _ := aligned.Groups(attribute.Column(name))
		attributes = append(attributes, embed.Attribute{Values: values, Weight: float32(e.settings.AttributeWeight)})
	}
	return embed.WithAttributes(ctx, graph, items, attributes)
}

func (e *Embedder) fit(ctx context.Context, graph *bipartite.Graph, told *summary.Summary) (_ *embed.Vectors, err error) {
	if e.model, err = embed.Fit(ctx, graph, e.settings.Options.Options); err != nil {
		return nil, err
	}
	e.model.Notes = e.settings.notes()
	told.Measure("fit", e.model.Fit)
	told.Note("singular values", "%.6g", e.model.SingularValues)
	if e.earlier != nil {
		alignment, err := e.model.Align(e.earlier)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.settings.AlignWith, err)
		}
		told.Count("items aligned", alignment.Items)
		told.Measure("median cosine with earlier vectors", alignment.MedianCosine)
	}
	return &e.model.Vectors, nil
}

func (e *Embedder) foldIn(ctx context.Context, graph *bipartite.Graph, told *summary.Summary) (*embed.Vectors, error) {
	vectors, err := e.model.FoldIn(ctx, graph)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.settings.Model, err)
	}
	added := vectors.Items.Len() - e.model.Items.Len()
	told.Count("items folded in", added)
	if unplaced := vectors.Zeros() - e.model.Zeros(); unplaced > 0 {
		told.Warn("%d of %d new items share no buyer with the model's, so their vectors are zero: give their buyers' whole histories", unplaced, added)
	}
	return vectors, nil
}
