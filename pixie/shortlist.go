package pixie

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/seq"
)

// shortlist narrows down the items that an accumulator touched. Its results are in no order, and
// valid until its next call.
type shortlist struct {
	sieve   topk.Sieve
	scores  []float32
	inScope []uint32
}

// strongest returns the items with the largest sums: n or a few more, if there are so many.
func (s *shortlist) strongest(from *sparse.Accumulator, n int) []uint32 {
	s.scores = seq.Resize(s.scores, len(from.Touched))
	scores, sums := s.scores, from.Sums
	for i, item := range from.Touched {
		scores[i] = sums[item]
	}
	return s.sieve.Top(from.Touched, scores, n)
}

// promising returns the items with the best rough scores among those that p allows: n or more,
// if there are so many.
func (s *shortlist) promising(from *sparse.Accumulator, n int, promises []promise, weight float32, p *pick) []uint32 {
	rate := func(items []uint32) {
		s.scores = seq.Resize(s.scores, len(items))
		roughScores(s.scores, items, from.Sums, promises, weight)
	}
	items, asked := from.Touched, n+len(p.items)
	rate(items)
	found, enough := s.allowedAmongBest(items, asked, n, p)
	if !enough && s.narrow(from, p) { // The best were mostly barred, so start from what may be allowed.
		items = s.inScope
		rate(items)
		found, enough = s.allowedAmongBest(items, asked, n, p)
	}
	for !enough {
		asked *= 4
		found, enough = s.allowedAmongBest(items, asked, n, p)
	}
	return found
}

// allowedAmongBest returns those that p allows of the items with the best s.scores. It reports whether
// they are n, or all that there are.
func (s *shortlist) allowedAmongBest(items []uint32, asked, n int, p *pick) (found []uint32, enough bool) {
	found = s.sieve.Top(items, s.scores, asked)
	all := len(found) < asked
	cache.Fetch(p.worth, found)
	found = slices.DeleteFunc(found, func(item uint32) bool { return !p.allows(item) })
	return found, all || len(found) >= n
}

// narrow sets s.inScope to the touched items of p's scope, if it has one that is the shorter to go through.
func (s *shortlist) narrow(from *sparse.Accumulator, p *pick) bool {
	scope, known := p.scope()
	if !known || len(scope) > len(from.Touched) {
		return false
	}
	s.inScope = slices.DeleteFunc(append(s.inScope[:0], scope...), func(item uint32) bool { return from.Sums[item] == 0 })
	return true
}
