package pixie

import (
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/seq"
)

// The split of T into L and R assumes that the two do not interact, which holds only on average and
// only for exact eigenvectors. That is too rough where a trip reaches few items, so this file puts
// right what it can. With both corrections, pushing every walker gives the exact visits.

// noteDeparture records walkers whose trip from an item is in e.trips, but for those who come straight back by R.
func (e *estimator) noteDeparture(item uint32, walkers float32) {
	e.project(e.whole, item, walkers)
	walkers *= e.smooth.leftover[item]
	e.loops += walkers
	if e.Rank > 0 {
		dense.AddScaled(e.missed, walkers*e.perMass[item], e.smooth.vectors.Row(int(item)))
	}
}

// rebalance returns the walkers to push from each source.
//
// R turns the whole of L into nothing, so any share of L may be taken off the walkers before they are
// pushed. The best share is the one that leaves nobody behind on the other items: all of L where the
// sources hold few of the walkers, and none of it where they hold them all.
func (e *estimator) rebalance(sources []uint32) []float32 {
	local := e.localVisits(sources)
	var smooth float32
	for _, component := range e.whole.components.Touched {
		smooth += e.whole.components.Sums[component]
	}
	walkers := smooth - e.loops
	for i, item := range sources {
		walkers -= local[i]/e.traits[item].gain + e.outside*e.products[i][0]
		smooth -= e.products[i][0]
	}
	outside := max(0, min(1, walkers/max(smooth, negligible)))
	for i, item := range sources {
		local[i] += e.traits[item].gain * (e.outside - outside) * e.products[i][0]
	}
	e.outside = outside
	return local
}

// correctTail hands the factor the walkers as they really stand, rather than as its eigenvalues predict.
// That costs a row of the factor for each item touched, so it is done only where those are few.
func (e *estimator) correctTail() {
	const few = 8 // times the candidates
	touched := e.trips.Touched
	if e.Rank == 0 || len(e.pushed.Touched) == 0 || len(touched) > few*e.Candidates || len(e.trips.owing) > 0 {
		return
	}
	e.local = seq.Resize(e.local, len(touched))
	for i, item := range touched {
		e.local[i] = e.trips.Sums[item] * e.perMass[item]
	}
	sparse.Combine(e.spareVector, touched, e.local, e.smooth.vectors)
	for k, value := range e.smooth.values {
		e.query.vector[k] += e.onward * e.tail[k] * (e.spareVector[k] + e.missed[k] - value*e.whole.vector[k])
	}
}
