package embed

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/walker"
)

const (
	itemsPerTask = 256
	// An item gets samples in proportion to its degree, within these multiples of the average.
	leastShare, mostShare = 0.25, 256
)

// walkMethod factors the matrix that DeepWalk and node2vec factor implicitly (Qiu et al., 2018),
//
//	log max(1, vol(G)/(b·T) · Σ Pʳ·D⁻¹), for r from 1 to T,
//
// on the rows and columns of items. It estimates each row from walks that start at its item, and
// returns U·√Σ.
type walkMethod struct{ *Model }

func (w walkMethod) factor(ctx context.Context, graph *bipartite.Graph) error {
	if w.Options.Samples == 0 {
		w.Options.Samples = usualSamples(graph)
	}
	matrix, err := logMatrix(ctx, graph, w.Options)
	if err != nil {
		return err
	}
	defer matrix.Discard()
	ones := slices.Repeat([]float32{1}, matrix.Height())
	gram := sparse.NewGram(matrix, ones, nil)
	spectrum, err := w.Options.solver().Solve(ctx, matrix.Width, operatorOf(gram))
	if gram.Discard(); err != nil {
		return err
	}
	w.record(spectrum.Values, sumOfSquares(matrix, ones, nil))
	w.context = spectrum.Vectors
	dense.Multiply(w.context, w.context, w.powers(1, -0.5))
	w.rows = w.multiply(matrix, graph)
	return nil
}

// usualSamples keeps the cost in step with the graph's size, and the matrix of a large one near a gigabyte.
func usualSamples(graph *bipartite.Graph) int {
	const perEdge, perItem, inAll, fewest = 32, 500, 1 << 27, 128
	items := graph.Items.Len()
	return max(fewest, min(max(perItem, perEdge*graph.Edges()/items), inAll/items))
}

func (w walkMethod) project(ctx context.Context, graph *bipartite.Graph) (*dense.Matrix, error) {
	matrix, err := logMatrix(ctx, graph, w.Options)
	if err != nil {
		return nil, err
	}
	defer matrix.Discard()
	return w.multiply(matrix, graph), nil
}

func (w walkMethod) multiply(matrix *sparse.Matrix[float32], graph *bipartite.Graph) *dense.Matrix {
	vectors := dense.New(matrix.Height(), w.context.Width)
	sparse.Multiply(vectors, matrix, w.itemContext().Matrix(graph.Items))
	return vectors
}

// logMatrix returns the sampled estimate of walkMethod's matrix.
func logMatrix(ctx context.Context, graph *bipartite.Graph, options Options) (*sparse.Matrix[float32], error) {
	tables, err := walker.NewTables(ctx, graph.Baskets, graph.Holders, graph.Copies, 0)
	if err != nil {
		return nil, err
	}
	degrees := itemDegrees(graph)
	samplers := parallel.PerWorker(func() *sampler { return newSampler(tables.NewWalker(), degrees, options) })
	bands := make([]*sparse.Matrix[float32], (len(degrees)+itemsPerTask-1)/itemsPerTask)
	err = parallel.Spans(ctx, len(degrees), itemsPerTask, func(worker, from, to int) {
		bands[from/itemsPerTask] = samplers(worker).rows(ctx, from, to)
	})
	if err != nil {
		return nil, err
	}
	return stack(bands, len(degrees))
}

// sampler is one worker's state.
type sampler struct {
	walker              *walker.Walker
	route               walker.Route
	options             Options
	degrees, logDegrees []float64
	volume              float64 // of the whole graph, buyers included

	band sparse.Matrix[float32]
}

func newSampler(w *walker.Walker, degrees []float64, options Options) *sampler {
	route := walker.Route{Trips: options.Window / 2, P: 1, Q: 1}
	if options.Method == Node2Vec {
		route.P, route.Q = options.P, options.Q
	}
	logDegrees := make([]float64, len(degrees))
	for item, degree := range degrees {
		logDegrees[item] = math.Log(degree)
	}
	return &sampler{
		walker: w, route: route, options: options, degrees: degrees, logDegrees: logDegrees, volume: 2 * floats.Sum(degrees),
	}
}

// rows returns a band of the matrix.
func (s *sampler) rows(ctx context.Context, from, to int) *sparse.Matrix[float32] {
	band := &s.band
	band.Starts, band.Columns, band.Values = append(band.Starts[:0], 0), band.Columns[:0], band.Values[:0]
	for item := from; item < to; item++ {
		s.route.Seed, s.route.Walks = uint64(s.options.Seed)*0x9e3779b97f4a7c15+uint64(item), s.walksFrom(item)
		s.appendRow(s.walker.Roam(ctx, uint32(item), s.route), s.volume/(s.options.Negatives*float64(s.options.Window)*float64(s.route.Walks)))
	}
	return band.Clone()
}

func (s *sampler) walksFrom(item int) int {
	if s.degrees[item] == 0 {
		return 0
	}
	share := min(mostShare, max(leastShare, s.degrees[item]/(s.volume/2)*float64(len(s.degrees))))
	return int(math.Ceil(min(1<<30, share*float64(s.options.Samples)) / float64(s.options.Window/2)))
}

// smallLogs holds the logarithms of the counts that most pairs have.
var smallLogs = func() (logs [256]float64) {
	for count := range logs {
		logs[count] = math.Log(float64(count))
	}
	return logs
}()

// appendRow turns visits into a row. The columns stay in the walker's order, which products do not mind.
func (s *sampler) appendRow(visits walker.Visits, perVisit float64) {
	band, logPerVisit := &s.band, math.Log(perVisit)
	for _, item := range visits.Items {
		value := logPerVisit - s.logDegrees[item]
		if count := visits.Counts[item]; count < uint32(len(smallLogs)) {
			value += smallLogs[count]
		} else {
			value += math.Log(float64(count))
		}
		if value > 0 {
			band.Columns, band.Values = append(band.Columns, item), append(band.Values, float32(value))
		}
	}
	band.Starts = append(band.Starts, uint32(len(band.Columns)))
}

// stack joins bands of rows into one matrix, and uses them up.
func stack(bands []*sparse.Matrix[float32], width int) (*sparse.Matrix[float32], error) {
	entries := 0
	for _, band := range bands {
		entries += len(band.Columns)
	}
	if entries > sparse.MaxEntries {
		return nil, fault.Config.Errorf("the walks found %d pairs of items, and at most %d fit: lower embed.samples", entries, sparse.MaxEntries)
	}
	whole := &sparse.Matrix[float32]{
		Width: width, Starts: []uint32{0}, Columns: memory.Make[uint32](entries)[:0], Values: memory.Make[float32](entries)[:0],
	}
	for _, band := range bands {
		for _, end := range band.Starts[1:] {
			whole.Starts = append(whole.Starts, uint32(len(whole.Columns))+end)
		}
		whole.Columns, whole.Values = append(whole.Columns, band.Columns...), append(whole.Values, band.Values...)
		band.Discard()
	}
	return whole, nil
}
