package pixie

import (
	"context"
	"maps"
	"math"
	"sync"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/seq"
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

// factorKey tells factors apart. Snapshots hold it as JSON.
type factorKey struct {
	Rank, Passes int
	Seed         int64
}

// keepOnly forgets the factors that a search tried and passed over.
func (c *factorCache) keepOnly(wanted func(rank int) bool) {
	c.Lock()
	defer c.Unlock()
	maps.DeleteFunc(c.solved, func(key factorKey, _ *factor) bool { return !wanted(key.Rank) })
}

// factor returns the factor of a rank that is a multiple of sparse.Lanes, or 0.
func (s *Scorer) factor(ctx context.Context, rank int) (*factor, error) {
	cache, key := &s.factors, factorKey{rank, factorPasses(s.options.Alpha), s.options.Seed}
	cache.Lock()
	defer cache.Unlock()
	if found, ok := cache.solved[key]; ok {
		return found, nil
	}
	spectrum, err := s.leadingEigenpairs(ctx, embed.Solver{Rank: rank, Passes: key.Passes, Seed: uint64(key.Seed)})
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

// leftEigenvectors turns those of T's symmetric form into T's, in place.
func (c *chain) leftEigenvectors(spectrum embed.Spectrum) *dense.Matrix {
	parallel.Do(len(c.mass), 2048, func(_, from, to int) {
		for item := from; item < to; item++ {
			row, root := spectrum.Vectors.Row(item), sqrt(c.mass[item])
			for k := range row {
				row[k] *= root
			}
		}
	})
	return spectrum.Vectors
}

func (c *chain) newFactor(spectrum embed.Spectrum) *factor {
	f := &factor{vectors: c.leftEigenvectors(spectrum), leftover: make([]float32, len(c.mass))}
	for _, value := range spectrum.Values {
		f.values = append(f.values, float32(min(1, value)))
	}
	if len(f.values) > 0 {
		c.dropImplausible(f)
	}
	settled := c.components().settled
	parallel.Do(len(c.mass), 2048, func(_, from, to int) {
		for item := from; item < to; item++ {
			row, own := f.vectors.Row(item), float32(0)
			for k, value := range f.values {
				own += value * row[k] * row[k]
			}
			f.leftover[item] = max(0, c.stay[item]-settled[item]-own*c.perMass[item])
		}
	})
	return f
}

// dropImplausible clears the vector of an item from which L would send a good part of all who leave it to
// a few heavy items. A light item that keeps most of its walkers has a slow direction of its own. A few passes
// leave that mixed with the heavy items' directions, and dividing by its small mass magnifies the error.
func (c *chain) dropImplausible(f *factor) {
	const probes = 2 * sparse.Lanes
	heavy := new(topk.Sieve).Top(seq.Count(len(c.mass)), c.mass, probes)
	heavy = heavy[:min(len(heavy), probes)]
	toHeavy, plausible := dense.New(len(f.values), probes), float32(0.5)
	for probe, item := range heavy {
		plausible += c.components().settled[item]
		for k, value := range f.values {
			toHeavy.Row(k)[probe] = value * f.vectors.Row(int(item))[k]
		}
	}
	directions := seq.Count(len(f.values))
	parallel.Do(len(c.mass), 2048, func(_, from, to int) {
		sent := make([]float32, probes)
		for item := from; item < to; item++ {
			sparse.Combine(sent, directions, f.vectors.Row(item), toHeavy)
			var total float32
			for probe, other := range heavy {
				if int(other) != item {
					total += max(sent[probe], -sent[probe])
				}
			}
			if total*c.perMass[item] > plausible*(1-c.stay[item]) {
				clear(f.vectors.Row(item))
			}
		}
	})
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
