package pagerank

import (
	"context"
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
)

const sweepWaves = 16 // waves in a Gauss-Seidel sweep of a graph that is worth threads

// sweeper runs power iteration and Gauss-Seidel, which differ only in when a new score is seen.
//
// A sweep updates the nodes in waves, and each wave reads what the earlier ones wrote. One wave is
// power iteration, and one node to a wave is the textbook's Gauss-Seidel. A few large waves converge
// almost as fast as that, and run on many threads with the same result as on one.
//
// Teleports are in proportion to the scores' sum rather than to 1. Gauss-Seidel does not keep that
// sum, and would otherwise spend most of its sweeps restoring it.
type sweeper[V sparse.Value] struct {
	Graph[V]
	tiles    *tiles[V]
	options  Options
	wave     int       // nodes in a wave: whole spans of the tiles
	teleport []float64 // nil where it is even
	scales   []float64
	scores   []float64
	shares   []float64 // what each node sends along a link of weight 1
	fresh    []float64 // the shares of the wave under way
	sums     sums
}

// sums are totals over some nodes' scores.
type sums struct{ all, deadEnds, change float64 }

func rankBySweeps[V sparse.Value](ctx context.Context, graph Graph[V], teleport Vector, options Options) (Ranking, error) {
	s, err := newSweeper(graph, teleport, options)
	if err != nil {
		return Ranking{}, err
	}
	// The error is at most gain times the residual.
	gain := 1 / (1 - options.Damping)
	var step Step
	for step.Iteration < options.MaxIterations {
		before := s.sums.all
		if err := s.sweep(ctx); err != nil {
			return Ranking{}, err
		}
		residual := (options.Damping*s.sums.change + (1-options.Damping)*math.Abs(s.sums.all-before)) / s.sums.all
		if math.IsInf(gain, 1) && residual <= options.Tolerance {
			if gain, err = s.undampedGain(ctx); err != nil {
				return Ranking{}, err
			}
		}
		step = Step{step.Iteration + 1, s.sums.change / s.sums.all, min(2, gain*residual)}
		if options.Trace != nil {
			options.Trace(step)
		}
		if step.Bound <= options.Tolerance {
			for node := range s.scores {
				s.scores[node] /= s.sums.all
			}
			return Ranking{s.scores, step}, nil
		}
	}
	return Ranking{}, notConverged(step)
}

func newSweeper[V sparse.Value](graph Graph[V], teleport Vector, options Options) (s *sweeper[V], err error) {
	nodes := graph.Nodes()
	wave, span := waveSize(options.Method, nodes)
	s = &sweeper[V]{Graph: graph, options: options, wave: wave, sums: sums{all: 1}}
	if len(teleport.Nodes) > 0 {
		if s.teleport, err = teleport.distribution(nodes); err != nil {
			return nil, err
		}
	}
	s.In = graph.incoming()
	s.tiles = newTiles(s.In, span)
	if s.scales, err = rowScales(s.tiles.outWeights(s.Bias)); err != nil {
		return nil, err
	}
	s.scores, s.shares, s.fresh = memory.Make[float64](nodes), memory.Make[float64](nodes), memory.Make[float64](s.wave)
	for node := range s.scores {
		s.scores[node] = s.teleportShare(node)
		if options.Damping == 1 {
			// Without teleports, a Gauss-Seidel sweep could overwrite all of a narrower start unread.
			s.scores[node] = 1 / float64(nodes)
		}
		s.shares[node] = s.scores[node] * s.scales[node]
		if s.scales[node] == 0 {
			s.sums.deadEnds += s.scores[node]
		}
	}
	return s, nil
}

// waveSize returns the nodes in a wave, and in each of its spans.
func waveSize(method string, nodes int) (wave, span int) {
	switch {
	case method == Power:
		return nodes, mostSpan
	case nodes <= mostSpan:
		return 1, 1
	}
	wave = (nodes + sweepWaves - 1) / sweepWaves
	spans := (wave + mostSpan - 1) / mostSpan
	span = (wave + spans - 1) / spans
	return spans * span, span
}

func (s *sweeper[V]) teleportShare(node int) float64 {
	if s.teleport == nil {
		return 1 / float64(len(s.scores))
	}
	return s.teleport[node]
}

// sweep updates every score once.
func (s *sweeper[V]) sweep(ctx context.Context) error {
	nodes, span := len(s.scores), s.tiles.span
	teleported, even := s.jumps()
	parts := make([]sums, (s.wave+span-1)/span)
	// A task should read each block for as many targets as it can. Its size changes no sum.
	task := span * min((len(parts)+parallel.Workers()-1)/parallel.Workers(), 2*blockNodes/span)
	s.sums = sums{}
	for first := 0; first < nodes; first += s.wave {
		count := min(s.wave, nodes-first)
		clear(parts)
		parallel.Do(count, task, func(_, from, to int) {
			s.tiles.gather(s.fresh[from:to], first+from, s.shares)
			for ; from < to; from += span {
				parts[from/span] = s.update(first+from, s.fresh[from:min(to, from+span)], teleported, even)
			}
		})
		copy(s.shares[first:], s.fresh[:count])
		for _, part := range parts {
			s.sums = sums{s.sums.all + part.all, s.sums.deadEnds + part.deadEnds, s.sums.change + part.change}
		}
	}
	return context.Cause(ctx)
}

// jumps returns the rank that follows no link: the total that goes by s.teleport, and what each node gets besides.
func (s *sweeper[V]) jumps() (teleported, even float64) {
	teleported = (1 - s.options.Damping) * s.sums.all
	stranded := s.options.Damping * s.sums.deadEnds
	switch nodes := float64(len(s.scores)); {
	case s.teleport == nil:
		return 0, (teleported + stranded) / nodes
	case s.options.DeadEnds == ToEveryone:
		return teleported, stranded / nodes
	}
	return teleported + stranded, 0
}

// update gives some nodes their next scores. It reads what their links brought from fresh, and leaves their new shares there.
func (s *sweeper[V]) update(first int, fresh []float64, teleported, even float64) (part sums) {
	scores, scales, damping := s.scores[first:][:len(fresh)], s.scales[first:][:len(fresh)], s.options.Damping
	for i, arrived := range fresh {
		score := damping*sparse.At(s.Bias, first+i)*arrived + even
		if s.teleport != nil {
			score += teleported * s.teleport[first+i]
		}
		part.all += score
		part.change += math.Abs(score - scores[i])
		if scales[i] == 0 {
			part.deadEnds += score
		}
		scores[i], fresh[i] = score, score*scales[i]
	}
	return part
}
