package pipeline

import (
	"context"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/attribute"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/vectors"
	"github.com/alsobought/alsobought/pixie"
)

// Lister makes lists of one graph: the engine's scores, under the rules.
type Lister struct {
	*List

	Graph  *bipartite.Graph
	Book   *rules.Book
	Scorer *pixie.Scorer
}

// On gets ready to make lists of the list's graph. The embedding engine gets the vectors that [embed]
// describes, unless the list holds some already.
func (l *List) On(ctx context.Context, graph *bipartite.Graph) (*Lister, error) {
	book, err := l.Loaded.On(graph)
	if err != nil {
		return nil, err
	}
	book.Fingerprint = l.Fingerprint
	noteRules(l.Summary, book, graph)

	options := l.Walk
	if options.Engine == pixie.Embedding && options.Vectors == nil {
		embedder, err := vectors.NewEmbedder(ctx, l.ForVectors())
		if err != nil {
			return nil, err
		}
		if options.Vectors, err = embedder.Embed(ctx, graph, l.Summary); err != nil {
			return nil, err
		}
	}
	if options.Groups, err = attribute.Groups(ctx, l.Catalog, "walk.attribute", options.Attribute, graph); err != nil {
		return nil, err
	}
	scorer, err := l.NewScorer(ctx, graph, options)
	return &Lister{l, graph, book, scorer}, err
}

// NewScorer is pixie.New, with a head start if the list's graph is a snapshot's.
func (l *List) NewScorer(ctx context.Context, graph *bipartite.Graph, options pixie.Options) (*pixie.Scorer, error) {
	if l.saved != nil {
		return l.saved.Scorer(ctx, options)
	}
	return pixie.New(ctx, graph, options)
}

// Related returns the lists of the given items, or for nil, of all. They go by the graph's numbers.
func (l *Lister) Related(ctx context.Context, items []uint32) (*pixie.Result, error) {
	return l.Book.Related(ctx, l.Scorer, pixie.Request{TopK: l.Output.TopK, Items: items})
}

// Final returns every item's list as it is published.
func (l *Lister) Final(ctx context.Context) (*listfile.Lists, error) {
	result, err := l.Related(ctx, nil)
	if err != nil {
		return nil, err
	}
	NoteResult(l.Summary, result, l.Output.TopK)
	lists, err := l.withVariants(result.Lists)
	if err == nil {
		noteSources(l.Summary, lists.Lists)
	}
	return lists, err
}

// FinalFor is Final for some items, whose agreement it returns too.
func (l *Lister) FinalFor(ctx context.Context, items []uint32) (*listfile.Lists, pixie.Agreement, error) {
	result, err := l.Related(ctx, items)
	if err != nil {
		return nil, pixie.Agreement{}, err
	}
	own := make([][]topk.Entry, len(result.Entries)) // The fallback may have borrowed others' lists.
	for _, item := range items {
		own[item] = result.Entries[item]
	}
	lists, err := l.withVariants(topk.Lists{Entries: own, Sources: result.Sources})
	return lists, result.Agreement, err
}

func (l *Lister) withVariants(lists topk.Lists) (*listfile.Lists, error) {
	lists, items, err := l.Book.WithVariants(lists)
	return &listfile.Lists{Lists: lists, Layout: topk.RelatedItems, Owners: items, Items: items}, err
}

// ForQueries returns a list for each user or cart.
func (l *Lister) ForQueries(ctx context.Context, queries *sparse.Matrix[float32]) (*pixie.Result, error) {
	request := pixie.Request{TopK: l.Output.TopK, Filter: l.Book.CartFilter(), KeepOwn: l.Recommend.IncludeBought}
	return l.Scorer.Recommend(ctx, queries, request)
}
