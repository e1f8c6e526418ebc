package pagerank

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
)

// DeadEnds says what a matrix's empty rows stand for.
type DeadEnds int

// The meanings of an empty row.
const (
	Absorb  DeadEnds = iota // nothing: what arrives goes no further, as in Katz's index
	Restart                 // the source being ranked
	Patched                 // PushOptions.Patch
)

// PushOptions say which ranking a [Spectral] computes, and how closely.
type PushOptions struct {
	Damping   float64
	Normalize bool // scale each row to a sum of 1, as PageRank does
	DeadEnds  DeadEnds
	Patch     Vector // where Patched dead ends lead; it is scaled to a sum of 1

	Tolerance float64 // stop at this L1 error
	Relative  bool    // the tolerance is a share of the ranking's sum
	MaxRounds int     // fail after so many; a round costs at most a pass over the graph

	Order Order
	Hubs  []uint32   // nodes whose rankings are computed once, and never pushed through again
	Trace func(Step) // if set, is called after each round
}

// Spectral computes (1−d)·s·(I − d·M)⁻¹ for one non-negative matrix M and any source s, by the method
// of Boldi and Vigna, "The Push Algorithm for Spectral Ranking" (2011).
//
// Making one reads the whole matrix. After that it is read-only, and each goroutine ranks sources
// with a [Pusher] of its own.
type Spectral[V sparse.Value] struct {
	options PushOptions
	links   *sparse.Matrix[V]
	bias    []float64
	scales  []float64 // each row's factor, 0 for a dead end
	gain    float64   // the most error that a unit of residual stands for
	hubs    map[uint32]solved
	patch   solved
}

// solved is a source's ranking, worked out ahead.
type solved struct {
	scores Vector
	tally
}

// NewSpectral prepares graph's matrix, and ranks its hubs and patch.
// The damping times the largest row sum must be below 1.
func NewSpectral[V sparse.Value](ctx context.Context, graph Graph[V], options PushOptions) (*Spectral[V], error) {
	if err := graph.check(); err != nil {
		return nil, err
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	graph.Out = graph.outgoing()
	s := &Spectral[V]{options: options, links: graph.Out, bias: graph.Bias}
	largest, err := s.scaleRows(graph)
	if err != nil {
		return nil, err
	}
	growth := options.Damping * largest
	if !(growth < 1) {
		return nil, fault.Config.Errorf("the series may diverge at a damping of %g, since a row sums to %g: set the damping below %g",
			options.Damping, largest, 1/largest)
	}
	s.gain = growth * (1 - options.Damping) / (1 - growth)
	if err := s.solveAhead(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (o PushOptions) check() error {
	switch {
	case !(o.Damping >= 0 && o.Damping < 1):
		return fault.Config.Errorf("push needs a damping of at least 0 and below 1, from where its series diverges; this one is %g", o.Damping)
	case !(o.Tolerance > 0) || o.MaxRounds < 1:
		return fault.Config.Errorf("push needs a tolerance above 0, and at least one round")
	}
	return nil
}

// scaleRows sets s.scales, and returns the largest row sum under them.
func (s *Spectral[V]) scaleRows(graph Graph[V]) (largest float64, err error) {
	if s.options.Normalize {
		s.scales, err = rowScales(graph.outWeights())
		return 1, err
	}
	s.scales = graph.outWeights()
	largest = slices.Max(s.scales)
	for node, total := range s.scales {
		if total > 0 {
			s.scales[node] = 1
		} else if s.options.DeadEnds != Absorb {
			largest = max(largest, 1)
		}
	}
	return largest, nil
}

// solveAhead ranks the hubs, each with the help of those before it, and then the patch.
func (s *Spectral[V]) solveAhead(ctx context.Context) error {
	if len(s.options.Hubs) == 0 && s.options.DeadEnds != Patched {
		return nil
	}
	s.hubs = make(map[uint32]solved, len(s.options.Hubs))
	ahead := *s
	ahead.options.Trace, ahead.options.Relative = nil, false
	pusher := ahead.NewPusher()

	// Their errors pass into every later ranking, where restarts may multiply them by 1/(1−d) and a
	// relative tolerance by as much again. They must leave room under the tolerance even then.
	rest := 1 - s.options.Damping
	patchTolerance := s.options.Tolerance * rest * rest / 2
	hubTolerance := patchTolerance * rest / 2
	ahead.options.DeadEnds = Absorb // A hub keeps its own theta, since a restart depends on the source.
	for i, hub := range s.options.Hubs {
		ahead.options.Tolerance = hubTolerance * float64(i+1) / float64(len(s.options.Hubs))
		ranking, err := pusher.solveToKeep(ctx, Vector{Nodes: []uint32{hub}})
		if err != nil {
			return err
		}
		s.hubs[hub], pusher.cells[hub].cost = ranking, parked
	}
	if s.options.DeadEnds != Patched {
		return nil
	}
	ahead.options.DeadEnds, ahead.options.Tolerance = Restart, patchTolerance
	var err error
	s.patch, err = pusher.solveToKeep(ctx, s.options.Patch)
	return err
}
