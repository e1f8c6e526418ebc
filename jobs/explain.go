package jobs

import (
	"context"

	"github.com/alsobought/alsobought/internal/explain"
)

// Explanation is what Explain and ExplainPair find. Print it, or encode it as JSON.
type Explanation = explain.Answer

// Explain reads the purchases, and gives the list that Run makes for an item, with the evidence.
// It writes no file.
func Explain(ctx context.Context, config Config, item string) (*Explanation, error) {
	return ask(ctx, config, func(e *explain.Explainer) (*Explanation, error) { return e.List(ctx, item) })
}

// ExplainPair is Explain for one related item, whether or not the list holds it.
func ExplainPair(ctx context.Context, config Config, item, related string) (*Explanation, error) {
	return ask(ctx, config, func(e *explain.Explainer) (*Explanation, error) { return e.Pair(ctx, item, related) })
}

func ask(ctx context.Context, config Config, question func(*explain.Explainer) (*Explanation, error)) (*Explanation, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	j := newJob("explain", config)
	defer j.close()
	top, err := j.read(ctx)
	if err != nil {
		return nil, err
	}
	l, err := j.listerFor(ctx, top)
	if err != nil {
		return nil, err
	}
	return question(&explain.Explainer{Graph: l.Graph, Book: l.Book, Scorer: l.Scorer, Engine: config.Walk.Engine, TopK: config.Output.TopK})
}
