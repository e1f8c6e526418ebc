package jobs

import (
	"context"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/publish"
)

// Recommend reads the purchases, and publishes the best items for each user or each cart.
func Recommend(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "recommend", config, func(ctx context.Context, j *job) error {
		if err := config.Walk.Check(); err != nil {
			return err
		} else if len(config.Recommend.Queries) > 0 {
			return j.recommendForCarts(ctx)
		}
		return j.recommendForUsers(ctx)
	})
}

func (j *job) recommendForUsers(ctx context.Context) error {
	file, err := j.outputs.ClaimParquet(ctx, j.config.Output.Path, footer.UserLists)
	if err != nil {
		return err
	}
	top, err := j.read(ctx)
	if err != nil {
		return err
	}
	graph, history, err := j.source.GraphWithUsers(ctx, top)
	if err != nil {
		return err
	}
	j.source.Discard()
	if history.Users.Len() == 0 && !j.config.Job.Force {
		return fault.Data.Errorf("no purchase has a user: set input.user_column, or give carts with --queries")
	}
	j.Count("users", history.Users.Len())
	lists, err := listsFor(ctx, top, graph, "user_id", history.Users, history.Items)
	if err != nil {
		return err
	}
	return j.stageGuarded(ctx, file, top.Digest(), lists)
}

// recommendForCarts reads the carts before the purchases, so that a bad file fails at once.
func (j *job) recommendForCarts(ctx context.Context) error {
	file, err := j.outputs.ClaimParquet(ctx, j.config.Output.Path, footer.CartLists)
	if err != nil {
		return err
	}
	files, err := j.source.Open(ctx, j.config.Recommend.Queries...)
	if err != nil {
		return err
	}
	carts, err := input.ReadCarts(ctx, files)
	if err != nil {
		return err
	}
	top, graph, err := j.readGraph(ctx)
	if err != nil {
		return err
	}
	items, unknown, err := carts.Matrix(ctx, top.Loaded.Match(graph.Items, carts.Items), graph.Items.Len())
	if err != nil {
		return err
	}
	j.Count("carts", carts.IDs.Len())
	j.CountAny("cart rows skipped: no cart or item", carts.Skipped)
	j.Count("cart rows skipped: unknown item", unknown)
	if unknown == carts.Rows && !j.config.Job.Force {
		return fault.Data.Errorf("no item in the carts, such as %q, is among the purchases: spell item ids alike in both", carts.Items.Text(0))
	}
	lists, err := listsFor(ctx, top, graph, "query_id", carts.IDs, items)
	if err != nil {
		return err
	}
	return j.outputs.StageParquet(ctx, file, publish.Lists(lists)) // One night's carts say nothing of the next's.
}

// listsFor makes a list for each owner, from their row of the graph's items.
func listsFor(ctx context.Context, l *pipeline.List, graph *bipartite.Graph, idColumn string, owners *ids.Table, items *sparse.Matrix[float32]) (*listfile.Lists, error) {
	lister, err := l.On(ctx, graph)
	if err != nil {
		return nil, err
	}
	result, err := lister.ForQueries(ctx, items)
	if err != nil {
		return nil, err
	}
	pipeline.NoteResult(l.Summary, result, l.Output.TopK)
	return &listfile.Lists{Lists: result.Lists, Layout: topk.Layout{Owner: idColumn, Item: "item_id"}, Owners: owners, Items: graph.Items}, nil
}
