package pixie

import (
	"math"

	"github.com/alsobought/alsobought/bipartite/sparse"
)

// solveTiny offers the exact visits from the query's items in tiny components. There a whole trip
// costs next to nothing, and a factor would waste a dimension on each.
func (e *estimator) solveTiny(p *pick) {
	walkers, visits := e.spare, e.trips
	var total float64
	for i, item := range p.items {
		if e.parts.tiny(item) {
			walkers.spread(item, sparse.At(p.weights, i))
			total += float64(sparse.At(p.weights, i))
		}
	}
	if len(walkers.Touched) == 0 {
		return
	}
	items, shares := e.tinyItems[:0], e.local
	for left := 1.0; left > negligible; left *= 1 - e.options.Alpha {
		settled := len(items) == len(walkers.Touched) && distance(items, shares, walkers.Sums) <= stillness*total
		items, shares = append(items[:0], walkers.Touched...), shares[:0]
		for _, item := range items {
			shares = append(shares, walkers.Sums[item])
		}
		walkers.reset()
		if settled {
			visits.Add(items, shares, float32(left))
			break
		}
		visits.Add(items, shares, float32(left*e.options.Alpha))
		walkers.spreadAll(items, shares)
	}
	for _, item := range visits.Touched {
		p.offer(item, visits.Sums[item])
	}
	e.tinyItems, e.local = items, shares
	walkers.reset()
	visits.reset()
}

// distance returns the L1 distance between a sparse vector and a dense one, at the former's entries.
func distance(items []uint32, values, others []float32) (sum float64) {
	for i, item := range items {
		sum += math.Abs(float64(values[i] - others[item]))
	}
	return sum
}
