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
	sieve  topk.Sieve
	scores []float32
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
	s.scores = seq.Resize(s.scores, len(from.Touched))
	roughScores(s.scores, from.Touched, from.Sums, promises, weight)
	for asked := n + len(p.items); ; asked *= 4 {
		found := s.sieve.Top(from.Touched, s.scores, asked)
		all := len(found) < asked
		cache.Fetch(p.worth, found)
		if found = slices.DeleteFunc(found, func(item uint32) bool { return !p.allows(item) }); all || len(found) >= n {
			return found
		}
	}
}
