package pixie

import (
	"slices"
	"sync/atomic"

	"github.com/alsobought/alsobought/internal/cache"
)

// neighbours is the largest entries of one item's row of T, off the diagonal.
type neighbours struct {
	items []uint32
	trip  []float32
}

// neighbourTables lets the models of one reach share the neighbours that any of them has found.
type neighbourTables map[int]lazy[neighbours]

// lazy holds a value for each item, worked out on first use. Two workers may both do so, to the same result.
type lazy[T any] []atomic.Pointer[T]

func (l lazy[T]) of(item uint32, find func(item uint32) *T) *T {
	value := l[item].Load()
	if value == nil {
		value = find(item)
		l[item].Store(value)
	}
	return value
}

func (e *estimator) findNeighbours(item uint32) *neighbours {
	defer e.spare.reset()
	e.spare.spread(item, 1)
	strongest := e.spareList.strongest(e.spare.Accumulator, e.Reach)
	items := slices.Clone(slices.DeleteFunc(strongest, func(other uint32) bool { return other == item }))
	found := &neighbours{items, make([]float32, len(items))}
	e.spare.read(found.trip, items)
	return found
}

// departure is walkers who leave an item for its neighbours. The rest of its trip is left out.
type departure struct {
	item    uint32
	walkers float32
	neighbours
}

// depart makes the trips that e.departures lists.
func (e *estimator) depart() {
	// Looking the rows up in a loop of their own lets the cache misses overlap.
	for i, d := range e.departures {
		e.departures[i].neighbours = *e.neighbours.of(d.item, e.findNeighbours)
	}
	for i := range e.departures {
		d, next := &e.departures[i], &e.departures[min(i+2, len(e.departures)-1)]
		cache.FetchAll(next.items)
		cache.FetchAll(next.trip)
		e.trips.Add(d.items, d.trip, d.walkers)
		e.trips.AddAt(d.item, d.walkers*(e.stay[d.item]-e.smooth.leftover[d.item]))
		e.noteDeparture(d.item, d.walkers)
	}
	e.departures = e.departures[:0]
}

// push sends the walkers who have not yet moved on from the n most visited items one trip further.
func (e *estimator) push(n int) {
	const worthRepeating = 1.05
	sources := e.shortlist.strongest(e.trips.Accumulator, n)
	cache.Fetch(e.neighbours, sources)
	cache.Fetch(e.stay, sources)
	cache.Fetch(e.smooth.leftover, sources)
	for i, visits := range e.rebalance(sources) {
		if pushed := e.pushed.Sums[sources[i]]; visits > worthRepeating*pushed {
			e.pushed.AddAt(sources[i], visits-pushed)
			e.departures = append(e.departures, departure{item: sources[i], walkers: e.onward * (visits - pushed)})
		}
	}
	e.depart()
}
