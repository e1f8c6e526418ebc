package eval

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/seq"
	"github.com/alsobought/alsobought/internal/summary"
	"github.com/alsobought/alsobought/pixie"
)

// Bench judges settings on one split. It keeps the latest graph and scorer, for the next to share.
type Bench struct {
	*Holdout

	Kept  *bipartite.Purchases
	Pairs int // of a buyer and an item, in all the input

	words    string           // what is held out
	plain    bipartite.Recipe // says who the judged buyers are, whatever the settings make of them
	warnings []string

	lister    *pipeline.Lister
	histories *sparse.Matrix[float32] // of the judged users
}

// Entrant is a list's settings, under the name that the results give them.
type Entrant struct {
	pipeline.List

	Name string
}

// NewBench holds out a part of the purchases that were read for list.
func NewBench(ctx context.Context, list *pipeline.List, purchases *bipartite.Purchases, options Options) (*Bench, error) {
	parts, err := divide(ctx, list.Input, purchases, options)
	if err != nil {
		return nil, err
	}
	defer progress.Begin(ctx, "split", 0).End()
	b := &Bench{Kept: parts.kept, words: parts.words, plain: plainRecipe(list.Input.Recipe)}
	split, err := parts.split(ctx, b.plain, options.Task)
	if err != nil {
		return nil, err
	}
	if b.Pairs = len(split.kept.Columns); !parts.separate {
		b.Pairs += len(split.heldOut.Columns)
	}
	if b.Holdout, err = newHoldout(split, options, options.places(list.Output.TopK)); err == nil && b.together {
		b.words += "; each item of a held-out basket has to predict the others"
	}
	return b, err
}

// Use returns the lister for a list's settings, on the kept purchases.
func (b *Bench) Use(ctx context.Context, list pipeline.List) (_ *pipeline.Lister, err error) {
	list.Summary = new(summary.Summary)
	if last := b.lister; last != nil && last.SharesGraph(list.Settings) && last.Loaded == list.Loaded && list.Walk.Engine != pixie.Embedding {
		list.Walk.Groups, last.List = last.Scorer.Options().Groups, &list
		last.Scorer, err = last.Scorer.With(ctx, list.Walk)
		return last, err
	}
	b.release()
	graph, err := list.Build(ctx, b.Kept.Graph)
	if err != nil {
		return nil, err
	}
	if b.lister, err = list.On(ctx, graph); err != nil {
		return nil, err
	}
	b.warnings = append(b.warnings, list.Summary.Warnings...)
	if b.Task == Users {
		history, err := b.Kept.History(ctx, list.Input.Recipe, graph.Items)
		if err != nil {
			return nil, err
		}
		b.histories = history.Items.TakeRows(b.rows)
		history.Items.Discard()
	}
	return b.lister, nil
}

// release lets go of the latest graph and all that was made of it.
func (b *Bench) release() { b.lister, b.histories = nil, nil }

// ScoreEach judges the lists that run or recommend would make of the kept purchases.
func (b *Bench) ScoreEach(ctx context.Context, entrants ...Entrant) (scores []*Score, err error) {
	for _, e := range entrants {
		lister, err := b.Use(ctx, e.List)
		if err != nil {
			return nil, err
		}
		var result *pixie.Result
		if b.Task == Users {
			result, err = lister.ForQueries(ctx, b.histories)
		} else {
			result, err = lister.Related(ctx, nil)
		}
		if err != nil {
			return nil, err
		}
		scores = append(scores, b.score(e.Name, result.Entries, lister.Graph.Items))
	}
	return scores, nil
}

// Sweep is ScoreEach for users, with neighbours sharing their walk where they can.
func (b *Bench) Sweep(ctx context.Context, entrants ...Entrant) (scores []*Score, err error) {
	for len(scores) < len(entrants) {
		first := entrants[len(scores)]
		var variants []pixie.Options
		for _, e := range entrants[len(scores):] {
			if !first.SharesGraph(e.Settings) || !first.Walk.SweepsTo(e.Walk) {
				break
			}
			variants = append(variants, e.Walk)
		}
		lister, err := b.Use(ctx, first.List)
		if err != nil {
			return nil, err
		}
		request := pixie.Request{TopK: first.Output.TopK, Filter: lister.Book.CartFilter()}
		results, err := lister.Scorer.Sweep(ctx, b.histories, request, variants)
		if err != nil {
			return nil, err
		}
		for _, lists := range results {
			scores = append(scores, b.score("", lists.Entries, lister.Graph.Items))
		}
	}
	return scores, nil
}

// Evaluation sets the first score against the others and the baselines.
func (b *Bench) Evaluation(ctx context.Context, scores ...*Score) (*Evaluation, error) {
	defer progress.Begin(ctx, "baselines", 0).End()
	b.release()
	graph, err := b.Kept.Graph(ctx, b.plain)
	if err != nil {
		return nil, err
	}
	baselines, err := b.baselines(ctx, graph)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Format: EvaluationFormat, Version: Version, Task: b.Task, K: b.K, Split: b.words, Warnings: seq.Distinct(b.warnings)}
	for i, score := range slices.Concat(scores, baselines) {
		if e.Models = append(e.Models, score.Model); i > 0 {
			e.Comparisons = append(e.Comparisons, scores[0].Compare(score))
		}
	}
	return e, nil
}
