package pipeline

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/attribute"
	"github.com/alsobought/alsobought/internal/progress"
)

// Graph returns a list's graph. Neighbours with the same recipe share one, and the last uses up the purchases.
func (s *Source) Graph(ctx context.Context, l *List) (*bipartite.Graph, error) {
	return s.graph(ctx, l, false)
}

// GraphWithUsers also returns what each user bought of the graph's items.
func (s *Source) GraphWithUsers(ctx context.Context, l *List) (*bipartite.Graph, *bipartite.History, error) {
	graph, err := s.graph(ctx, l, true)
	if err != nil {
		return nil, nil, err
	}
	history, err := s.history(ctx, l, graph)
	return graph, history, err
}

func (s *Source) history(ctx context.Context, l *List, graph *bipartite.Graph) (*bipartite.History, error) {
	if l.saved != nil {
		return l.saved.History()
	}
	return s.Purchases.History(ctx, l.Input.Recipe, graph.Items)
}

func (s *Source) graph(ctx context.Context, l *List, keepPurchases bool) (_ *bipartite.Graph, err error) {
	if s.Snapshot != nil {
		return l.graphFrom(ctx, s.Snapshot)
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(other *List) bool { return other == l })
	if s.latest != nil && l.SharesGraph(s.madeFor) {
		return s.latest, nil
	}
	build := s.Purchases.LastGraph
	if keepPurchases || slices.ContainsFunc(s.waiting, func(other *List) bool { return !other.SharesGraph(l.Settings) }) {
		build = s.Purchases.Graph
	}
	s.latest, s.madeFor = nil, l.Settings // The old graph's memory is free for the new one.
	s.latest, err = l.Build(ctx, build)
	return s.latest, err
}

// Build makes and prunes the list's graph, given the Graph or LastGraph method of some purchases.
func (l *List) Build(ctx context.Context, build func(context.Context, bipartite.Recipe) (*bipartite.Graph, error)) (*bipartite.Graph, error) {
	defer progress.Begin(ctx, "graph", 0).End()
	graph, err := build(ctx, l.Input.Recipe)
	if err != nil {
		return nil, err
	}
	l.Summary.CountAny("pairs returned", graph.Omitted.ReturnedPairs)
	l.Summary.CountAny("buyers outside the basket limits", graph.Omitted.Buyers)
	l.Summary.CountAny("items with too few buyers", graph.Omitted.Items)
	if !l.Prune.IsOff() {
		if graph, err = l.prune(ctx, graph); err != nil {
			return nil, err
		}
	}
	noteGraph(l.Summary, graph)
	return graph, nil
}

func (l *List) prune(ctx context.Context, graph *bipartite.Graph) (*bipartite.Graph, error) {
	topics, err := attribute.Groups(ctx, l.Catalog, "prune.attribute", l.Prune.Attribute, graph)
	if err != nil {
		return nil, err
	}
	pruned, err := graph.Prune(ctx, l.Prune, topics)
	if err != nil {
		return nil, err
	}
	l.Summary.Count("buyers pruned", graph.Buyers()-pruned.Buyers())
	l.Summary.Count("edges pruned", graph.Edges()-pruned.Edges())
	return pruned, nil
}
