package jobs

import (
	"cmp"
	"context"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/vectors"
)

// Embed reads the purchases, and publishes a vector for each item at embed.path, or else at output.path.
func Embed(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "embed", config, func(ctx context.Context, j *job) error {
		options := &j.config.Embed
		if options.Path = cmp.Or(options.Path, config.Output.Path); options.Path == "" {
			return fault.Usage.Errorf("no output is named: give --output FILE, or set embed.path in the config")
		}
		files, err := vectors.Claim(ctx, &j.outputs, *options)
		if err != nil {
			return err
		}
		return j.readAndEmbed(ctx, nil, files)
	})
}

// readAndEmbed is readLists, and stages the vectors of the config's top level. They serve any list of the same graph too.
func (j *job) readAndEmbed(ctx context.Context, lists []*list, files *vectors.Files) error {
	top, named, err := j.loadLists(ctx, lists)
	if err != nil {
		return err
	}
	if err := files.Prepare(ctx, top.ForVectors(), j.source.Open, &j.Summary); err != nil {
		return err
	}
	if err := j.source.Read(ctx, top, named...); err != nil {
		return err
	}
	var graph *bipartite.Graph
	var history *bipartite.History
	if top.Embed.Users != "" {
		graph, history, err = j.source.GraphWithUsers(ctx, top)
	} else {
		graph, err = j.source.Graph(ctx, top)
	}
	if err != nil {
		return err
	}
	fitted, err := files.Stage(ctx, graph, history, j.source.Rows, &j.Summary)
	for _, l := range lists {
		if l.SharesGraph(top.Settings) {
			l.Walk.Vectors = fitted
		}
	}
	return err
}
