package pixie

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/seq"
)

// ownItems says what a pick does with the items of its own query.
type ownItems int

const (
	withoutOwn ownItems = iota
	withOwn             // scored by the visits from the query's other items
	onlyOwn             // to learn how often a walk visits its own start
)

// selfVisits is what it takes to score a query's own items by the others alone.
type selfVisits struct {
	visits     map[uint32]float32 // how often each item's walk visits its start
	components []uint32           // by item
}

// keepOwn lets the task list a query's own items. No item counts toward its own score, so it first
// asks the same plan how often each one's walk visits its start.
func (t *task) keepOwn(ctx context.Context, p plan) error {
	items := seq.Distinct(t.queries.Columns)
	alone := &task{Scorer: t.Scorer, queries: eachAlone(items, len(t.worth)), k: 1, worth: t.worth, own: onlyOwn}
	lists, err := alone.lists(ctx, p, seq.Count(len(items)), progress.Unwatched)
	t.own, t.self = withOwn, &selfVisits{make(map[uint32]float32, len(items)), t.components().of}
	for _, list := range lists {
		for _, self := range list {
			t.self.visits[self.Item] = self.Score / t.worth[self.Item]
		}
	}
	return err
}

// othersReach reports whether any other item of the query is connected to item. If none is, what is left
// of its visits once its own are taken off is only the engine's error.
func (p *pick) othersReach(item uint32) bool {
	for i, other := range p.items {
		if other != item && sparse.At(p.weights, i) > 0 && p.self.components[other] == p.self.components[item] {
			return true
		}
	}
	return false
}

// withoutSelf takes off the visits that an item of the query got from its own walk.
func (p *pick) withoutSelf(item uint32, visits float32) float32 {
	const rounding = 1e-4
	at, own := slices.BinarySearch(p.items, item)
	if !own {
		return visits
	}
	if rest := visits - sparse.At(p.weights, at)*p.self.visits[item]; rest > rounding*visits {
		return rest
	}
	return 0
}

// settleOwn has offer score those of the query's own items that the list may hold, and then bars them until reset.
// An engine calls it before it works harder on a short list, since it did not for the visits that are taken off.
func (p *pick) settleOwn(offer func(items []uint32)) {
	if p.own == withOwn {
		offer(slices.DeleteFunc(slices.Clone(p.items), func(item uint32) bool { return !p.allows(item) }))
		p.own = withoutOwn
	}
}
