package pixie

import (
	"context"
	"math"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/progress"
)

// sharpeningStep is as long as it can be while 1 - step·λ stays well inside ±1 for every eigenvalue.
const sharpeningStep = 1.5

// A projection weighs its last direction as much as its first, so it needs more passes than the factor.
const projectorPasses = 6

// planSpectral scores every item for every query, as the exact engine does, with the visits v filtered to
//
//	v · Σ (I - 1.5·T)ⁱ, for i from 0 to Sharpening,  +  ProjectionWeight · (the query's projection)
//
// The projection is the ideal low-pass filter of GF-CF (Shen et al., 2021). Sharpening follows BSPM
// (Choi et al., 2023), as van Cittert's iteration, which is stable for any number of rounds.
func planSpectral(ctx context.Context, t *task) (plan, error) {
	leading, err := t.projector(ctx)
	if err != nil {
		return plan{}, err
	}
	uncounted := negligible
	if t.options.Engine != "exact" {
		uncounted = max(negligible, (1-t.options.Agreement)/50)
	}
	newWorker := func() worker {
		walk := t.newSpectralWalk(leading, uncounted)
		return func(ctx context.Context, picks []*pick) error {
			walk.forget()
			return walk.offer(ctx, t.options, picks)
		}
	}
	return plan{batch: sparse.Lanes, newWorker: newWorker, agreement: Agreement{Effort: "every item, filtered"}}, nil
}

// projectorCache keeps the latest projector alone, since one may be larger than the graph.
type projectorCache struct {
	sync.Mutex
	key     factorKey
	vectors *dense.Matrix
}

// projector returns T's leading left eigenvectors, or nil if the options project on none.
func (s *Scorer) projector(ctx context.Context) (*dense.Matrix, error) {
	if s.options.ProjectionRank == 0 {
		return nil, nil
	}
	cache, key := &s.projectors, factorKey{dense.Padded(min(s.options.ProjectionRank, len(s.mass))), projectorPasses, s.options.Seed}
	cache.Lock()
	defer cache.Unlock()
	if cache.key == key {
		return cache.vectors, nil
	}
	defer progress.Begin(ctx, "factor", 0).End()
	cache.key, cache.vectors = factorKey{}, nil
	debug.FreeOSMemory() // or earlier projectors, which other scorers may have shared, add to the solver's peak
	spectrum, err := s.leadingEigenpairs(ctx, embed.Solver{Rank: key.Rank, Passes: key.Passes, Tolerance: 1e-3, Seed: uint64(key.Seed)})
	if err != nil {
		return nil, err
	}
	cache.key, cache.vectors = key, s.leftEigenvectors(spectrum)
	return cache.vectors, nil
}

// spectralWalk filters the visits of a panel of queries. It keeps each stage, so that other options
// for the same queries only pay for the stages that differ.
type spectralWalk struct {
	*powerWalk
	leading   *dense.Matrix
	uncounted float64 // the share of the visits that may be left to later trips

	rows        []int // the queries that the stages are of
	walked      bool  // visits holds the walk at alpha
	sharp       sparse.Panel
	rounds      int // of sharpening in sharp
	projected   sparse.Panel
	isProjected bool
}

func (s *Scorer) newSpectralWalk(leading *dense.Matrix, uncounted float64) *spectralWalk {
	items := len(s.mass)
	return &spectralWalk{
		powerWalk: s.newPowerWalk(), leading: leading, uncounted: uncounted,
		sharp: sparse.NewPanel(items), projected: sparse.NewPanel(items),
	}
}

func (w *spectralWalk) forget() { w.rows, w.walked, w.isProjected = w.rows[:0], false, false }

// offer offers the picks their visits under options.
func (w *spectralWalk) offer(ctx context.Context, options Options, picks []*pick) error {
	if !slices.EqualFunc(w.rows, picks, func(row int, p *pick) bool { return row == p.row }) {
		w.forget()
		for _, p := range picks {
			w.rows = append(w.rows, p.row)
		}
	}
	if !w.walked || w.alpha != options.Alpha {
		w.alpha, w.walked, w.rounds = options.Alpha, true, 0
		w.begin(picks)
		if err := w.goOn(ctx, math.MaxInt, w.uncounted); err != nil {
			return err
		}
	}
	visits := w.sharpened(options.Sharpening)
	if options.projects() {
		copy(w.next, visits)
		visits = w.next
		visits.Add(float32(options.ProjectionWeight), w.projection(picks))
	}
	offerPanel(visits, picks)
	return context.Cause(ctx)
}

func (w *spectralWalk) sharpened(rounds int) sparse.Panel {
	if rounds == 0 {
		return w.visits
	}
	if w.rounds == 0 || w.rounds > rounds {
		w.rounds = 0
		copy(w.sharp, w.visits)
	}
	for ; w.rounds < rounds; w.rounds++ {
		copy(w.walkers, w.sharp)
		w.move()
		w.sharp.Add(-sharpeningStep, w.walkers)
		w.sharp.Add(1, w.visits)
	}
	return w.sharp
}

// projection returns the queries' projections on the leading eigenvectors and on each component's first.
func (w *spectralWalk) projection(picks []*pick) sparse.Panel {
	panel, parts := w.projected, w.components()
	if w.isProjected {
		return panel
	}
	w.isProjected = true
	along, vector := dense.New(w.leading.Width, sparse.Lanes), make([]float32, w.leading.Width)
	inPart := w.walkers[:parts.count]
	clear(inPart)
	for lane, p := range picks {
		clear(vector)
		for i, item := range p.items {
			dense.AddScaled(vector, sparse.At(p.weights, i)*w.perMass[item], w.leading.Row(int(item)))
			inPart[parts.of[item]][lane] += sparse.At(p.weights, i)
		}
		for k, value := range vector {
			along.Row(k)[lane] = value
		}
	}
	dense.Product(panel.Matrix(), w.leading, along)
	for item := range panel {
		row, settled := &panel[item], parts.settled[item]
		for lane, weight := range &inPart[parts.of[item]] {
			if row[lane] += weight * settled; weight == 0 {
				row[lane] = 0 // Inexact vectors would reach into components that no walker does.
			}
		}
	}
	return panel
}

func (w *spectralWalk) discard() {
	w.powerWalk.discard()
	w.sharp.Discard()
	w.projected.Discard()
}
