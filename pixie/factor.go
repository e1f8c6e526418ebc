package pixie

import (
	"context"
	"maps"
	"math"
	"sync"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/parallel"
)

// factorPasses returns how many passes solve a factor well enough. It only has to span the slow
// directions, not to tell them apart, but the further walkers roam, the more its errors grow.
func factorPasses(alpha float64) int {
	switch {
	case alpha > 0.3:
		return 3
	case alpha > 0.1:
		return 5
	}
	return 8
}

// factor is the smooth part of a round trip, which is most of what later trips consist of:
//
//	L(q,c) = settled(c) + Σ values[k] · vectors(q,k) · vectors(c,k) / mass(q)
//
// within a large component. The first term is the eigenvalue 1, and is known without solving.
type factor struct {
	values   []float32
	vectors  *dense.Matrix // items × rank: T's left eigenvectors
	leftover []float32     // for each item: T(c,c) - L(c,c)
}

// factorCache keeps each factor that was solved, since it serves any request, and most alphas.
type factorCache struct {
	sync.Mutex
	solved map[factorKey]*factor
}

type factorKey struct {
	rank, passes int
	seed         int64
}

// keepOnly forgets the factors that a search tried and passed over.
func (c *factorCache) keepOnly(wanted func(rank int) bool) {
	c.Lock()
	defer c.Unlock()
	maps.DeleteFunc(c.solved, func(key factorKey, _ *factor) bool { return !wanted(key.rank) })
}

// factor returns the factor of a rank that is a multiple of sparse.Lanes, or 0.
func (s *Scorer) factor(ctx context.Context, rank int) (*factor, error) {
	cache, key := &s.factors, factorKey{rank, factorPasses(s.options.Alpha), s.options.Seed}
	cache.Lock()
	defer cache.Unlock()
	if found, ok := cache.solved[key]; ok {
		return found, nil
	}
	spectrum, err := s.leadingEigenpairs(ctx, embed.Solver{Rank: rank, Passes: key.passes, Seed: uint64(key.seed)})
	if err != nil {
		return nil, err
	}
	if cache.solved == nil {
		cache.solved = map[factorKey]*factor{}
	}
	cache.solved[key] = s.newFactor(spectrum)
	return cache.solved[key], nil
}

// leadingEigenpairs solves the symmetric form of T, without the eigenvalue 1 of each component.
func (c *chain) leadingEigenpairs(ctx context.Context, solver embed.Solver) (embed.Spectrum, error) {
	items, parts := len(c.mass), c.components()
	if solver.Rank == 0 {
		return embed.Spectrum{Vectors: dense.New(items, 0)}, nil
	}
	scale, known, emphasis := make([]float32, items), make([]float32, items), make([]float32, items)
	for item := range uint32(items) {
		if !parts.tiny(item) {
			scale[item], known[item] = sqrt(c.perMass[item]), sqrt(parts.settled[item])
			emphasis[item] = sqrt(c.mass[item] / c.mass[0])
		}
	}
	gram := sparse.NewGramOf(c.multiplyPairs, scale)
	defer gram.Discard()
	members, along := parts.members(known), dense.New(parts.large, solver.Rank)
	solver.Emphasis = emphasis
	return solver.Solve(ctx, items, func(dst, src *dense.Matrix) error {
		gram.Apply(dst, src)
		sparse.Multiply(along, members, dst)
		parallel.Do(items, 2048, func(_, from, to int) {
			for item := from; item < to; item++ {
				if known[item] > 0 {
					dense.AddScaled(dst.Row(item), -known[item], along.Row(int(parts.of[item])))
				}
			}
		})
		return nil
	})
}

func (c *chain) newFactor(spectrum embed.Spectrum) *factor {
	f := &factor{vectors: spectrum.Vectors, leftover: make([]float32, len(c.mass))}
	for _, value := range spectrum.Values {
		f.values = append(f.values, float32(min(1, value)))
	}
	settled := c.components().settled
	parallel.Do(len(c.mass), 2048, func(_, from, to int) {
		for item := from; item < to; item++ {
			row, smooth, root := f.vectors.Row(item), settled[item], sqrt(c.mass[item])
			for k, value := range f.values {
				smooth += value * row[k] * row[k]
				row[k] *= root
			}
			f.leftover[item] = max(0, c.stay[item]-smooth)
		}
	})
	return f
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
