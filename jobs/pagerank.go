package jobs

import (
	"context"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

// PageRankOptions say which graph PageRank ranks, and how.
type PageRankOptions struct {
	input.LinkOptions

	Purchases bool `toml:"purchases" help:"the input is purchases: rank their items"`

	Teleport     []string `toml:"teleport" help:"teleport only to these nodes, each NODE or NODE=WEIGHT"`
	TeleportFile string   `toml:"teleport_file" path:"true" help:"teleport only to the nodes in this file: node_id, and an optional weight"`

	pagerank.Options
}

// ranker ranks the nodes of a graph that has been read.
type ranker func(context.Context, pagerank.Vector, pagerank.Options) (pagerank.Ranking, error)

// PageRank writes a score for each node of a graph of links, or for each item of the purchases.
func PageRank(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "pagerank", config, func(ctx context.Context, j *job) error {
		file, err := j.outputs.ClaimParquet(ctx, config.Output.Path, footer.Ranks)
		if err != nil {
			return err
		}
		read := j.readLinks
		if config.PageRank.Purchases || config.Input.IsSnapshot(ctx) {
			read = j.readItemLinks
		}
		nodes, rank, err := read(ctx)
		if err != nil {
			return err
		}
		teleport, err := j.readTeleport(ctx, nodes)
		if err != nil {
			return err
		}
		stage := progress.Begin(ctx, "rank", 0)
		ranking, err := rank(ctx, teleport, config.PageRank.Options)
		stage.End()
		if err != nil {
			return err
		}
		j.Note("method", "%s", config.PageRank.Method)
		j.Count("iterations", ranking.Iteration)
		j.Measure("error bound", ranking.Bound)
		return j.outputs.StageParquet(ctx, file, publish.Ranks(nodes, ranking.Scores))
	})
}

func (j *job) readLinks(ctx context.Context) (*ids.Table, ranker, error) {
	if len(j.config.Input.Path) == 0 {
		return nil, nil, fault.Usage.Errorf("there are no links to read: give --input, or set input.path")
	}
	files, err := j.source.Open(ctx, j.config.Input.Path...)
	if err != nil {
		return nil, nil, err
	}
	links, err := input.ReadLinks(ctx, files, j.config.PageRank.LinkOptions, j.config.PageRank.Method)
	if err != nil {
		return nil, nil, err
	}
	j.Count("rows read", links.Rows)
	j.CountAny("rows skipped: no source or target", links.Skipped)
	j.Count("nodes", links.Nodes.Len())
	j.Count("links", links.Graph.Links())
	return links.Nodes, func(ctx context.Context, teleport pagerank.Vector, options pagerank.Options) (pagerank.Ranking, error) {
		return pagerank.Rank(ctx, links.Graph, teleport, options)
	}, nil
}

func (j *job) readItemLinks(ctx context.Context) (*ids.Table, ranker, error) {
	if j.config.PageRank.Undirected {
		return nil, nil, fault.Usage.Errorf("purchases already link both ways: give --purchases or --undirected, not both")
	}
	top, graph, err := j.readGraph(ctx)
	if err != nil {
		return nil, nil, err
	}
	scorer, err := top.NewScorer(ctx, graph, top.Walk)
	if err != nil {
		return nil, nil, err
	}
	return graph.Items, scorer.PageRank, nil
}

// readTeleport returns the nodes that the settings and the file name, or none if teleports are even.
func (j *job) readTeleport(ctx context.Context, nodes *ids.Table) (teleport pagerank.Vector, err error) {
	if path := j.config.PageRank.TeleportFile; path != "" {
		file, err := j.source.Open(ctx, path)
		if err == nil {
			teleport, err = input.ReadTeleport(ctx, file, nodes)
		}
		if err != nil {
			return teleport, err
		}
	}
	for _, text := range j.config.PageRank.Teleport {
		node, weight, err := input.ParseTeleport(text, nodes)
		if err != nil {
			return teleport, err
		}
		teleport.Nodes, teleport.Values = append(teleport.Nodes, node), append(teleport.Values, weight)
	}
	j.CountAny("teleport nodes", len(teleport.Nodes))
	return teleport, nil
}
