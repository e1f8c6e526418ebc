package embed

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/bipartite"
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
	route := walker.Route{Seed: uint64(options.Seed), Trips: options.Window / 2, P: 1, Q: 1}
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
		s.route.Walks = s.walksFrom(item)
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
