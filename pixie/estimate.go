package pixie

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/seq"
)

// estimator is one worker of the auto engine. See model for the method.
type estimator struct {
	*model
	shortlist, spareList shortlist
	sets                 bool

	trips       *firstTrip // rows of T, whole or cut to the neighbours, less R's diagonal
	pushed      *sparse.Accumulator
	spare       *firstTrip
	spareVector []float32

	// The query and its whole rows, as the factor sees them.
	query, whole projection
	weight       float32
	density      float32   // the walkers who settle on each unit of mass
	loops        float32   // the walkers on R's diagonal, whom trips leaves out
	missed       []float32 // their projection
	outside      float32   // see rebalance

	tinyItems  []uint32
	departures []departure
	products   [][2]float32
	local      []float32
}

// projection is a weighted set of items in the factor's terms.
type projection struct {
	vector     []float32
	components *sparse.Accumulator // the weight in each large component
}

func (m *model) newProjection() projection {
	return projection{make([]float32, m.Rank), sparse.NewAccumulator(m.parts.large)}
}

func (m *model) project(into projection, item uint32, weight float32) {
	if m.Rank > 0 {
		dense.AddScaled(into.vector, weight*m.perMass[item], m.smooth.vectors.Row(int(item)))
	}
	into.components.AddAt(m.traits[item].component, weight)
}

func (m *model) newEstimator() *estimator {
	items := len(m.mass)
	return &estimator{
		model: m, sets: m.hasSets(), trips: m.newFirstTrip(m.Candidates), spare: m.newFirstTrip(m.Reach),
		pushed: sparse.NewAccumulator(items),
		query:  m.newProjection(), whole: m.newProjection(), spareVector: make([]float32, m.Rank), missed: make([]float32, m.Rank),
	}
}

func (e *estimator) score(p *pick) {
	e.solveTiny(p)
	if e.start(p); e.weight > 0 {
		candidates := e.candidatesFor(p)
		e.correctTail()
		e.offer(p, candidates)
	}
	e.trips.reset()
	e.pushed.Reset()
	for _, used := range []projection{e.query, e.whole} {
		clear(used.vector)
		used.components.Reset()
	}
}

// start makes the first trip from the query's items in large components.
func (e *estimator) start(p *pick) {
	e.weight, e.density, e.loops, e.outside = 0, 0, 0, 1
	clear(e.missed)
	for i, item := range p.items {
		weight := sparse.At(p.weights, i)
		if weight == 0 || e.parts.tiny(item) {
			continue
		}
		e.weight += weight
		e.density += weight * e.traits[item].settled * e.perMass[item]
		e.project(e.query, item, weight)
		walkers := weight * e.traits[item].gain
		// An item is in many histories, so its trip is worked out once, and cut short.
		if e.sets || len(p.items) > 1 {
			e.departures = append(e.departures, departure{item: item, walkers: walkers})
			continue
		}
		e.trips.spread(item, walkers)
		e.trips.Lower(item, walkers*e.smooth.leftover[item])
		e.noteDeparture(item, walkers)
	}
	e.depart()
	for k, tail := range e.tail {
		e.query.vector[k] *= tail
	}
}

// candidatesFor goes on from the first trip as far as the effort says, or further if that finds too
// few items, and returns those that are worth scoring.
func (e *estimator) candidatesFor(p *pick) []uint32 {
	const mostRounds, leastPushes = 16, 16
	for range e.Rounds {
		e.push(e.Pushes + len(p.items))
	}
	wanted := max(e.Candidates, e.Candidates*p.want/e.k)
	if e.isPlain() && !e.sets && len(e.trips.Touched) > 4*wanted { // A thin trip needs bestsellers to fill up.
		wanted = p.want + (wanted-p.want)/4
	}
	found := e.shortlist.promising(e.trips.Accumulator, wanted, e.promises, e.density, p)
	if e.onward == 0 || p.own == onlyOwn {
		return found
	}
	for round, grew := 0, true; grew && round < mostRounds && p.lacks(len(found)); round++ {
		p.settleOwn(func(items []uint32) { e.offer(p, slices.DeleteFunc(items, e.parts.tiny)) })
		before := len(e.trips.Touched)
		e.push(max(leastPushes, e.Pushes) + len(p.items))
		found = e.shortlist.promising(e.trips.Accumulator, wanted, e.promises, e.density, p)
		grew = len(e.trips.Touched) > before
	}
	if len(found) < wanted {
		found = e.addBestsellers(found, wanted, p)
	}
	return found
}

// addBestsellers fills found up with allowed items that no trip touched, but that walkers do reach.
func (e *estimator) addBestsellers(found []uint32, wanted int, p *pick) []uint32 {
	fill := func(items []uint32) {
		for _, item := range items {
			if len(found) >= wanted {
				return
			}
			if e.trips.Sums[item] == 0 && !e.parts.tiny(item) && e.query.components.Sums[e.parts.of[item]] > 0 && p.allows(item) {
				found = append(found, item)
			}
		}
	}
	if scope, known := p.scope(); known {
		fill(scope)
	} else {
		for _, component := range e.query.components.Touched {
			items, _ := e.bestsellers.Row(int(component))
			fill(items)
		}
	}
	return found
}

// localVisits returns the walk on R at each of the items, and leaves the factor's part in e.products.
func (e *estimator) localVisits(items []uint32) []float32 {
	e.products, e.local = seq.Resize(e.products, len(items)), seq.Resize(e.local, len(items))
	products, local, traits, whole := e.products, e.local, e.traits, e.whole.components.Sums
	cache.Fetch(traits, items)
	e.trips.read(local, items)
	for k, value := range e.smooth.values {
		e.spareVector[k] = value * e.whole.vector[k]
	}
	sparse.Dots(products, e.smooth.vectors, items, e.spareVector, e.query.vector)
	for i, item := range items {
		t := traits[item]
		products[i][0] += whole[t.component] * t.settled
		local[i] = t.gain * (local[i] - e.outside*products[i][0])
	}
	return e.local
}

func (e *estimator) offer(p *pick, candidates []uint32) {
	// An item that walkers reach must not come out at zero, however rough its estimate.
	const leastSettled = 1e-3
	visits := e.localVisits(candidates)
	if e.onward == 0 {
		e.trips.read(visits, candidates) // the same as below, without rounding that would break ties
		p.takeAll(candidates, visits)
		return
	}
	echo := e.echoOf(visits)
	for i, item := range candidates {
		settled := e.query.components.Sums[e.traits[item].component] * e.traits[item].settled
		visits[i] = e.alpha*(echo*visits[i]-(1-e.outside)*e.products[i][0]+e.products[i][1]) + settled
		if least := e.alpha*e.trips.Sums[item] + leastSettled*e.onward*settled; visits[i] < least && p.own == withoutOwn {
			visits[i] = least
		}
	}
	p.takeAll(candidates, visits)
}

// echoOf guesses R's later powers without pushing. Where items form aisles, walkers who stayed in the
// query's aisle for one trip stay there in the same proportion on the next, and spread the same way.
func (e *estimator) echoOf(local []float32) float32 {
	const echoShare = 0.8 // Some of those who stayed did so by chance.
	if !e.Echo {
		return 1
	}
	var stayed float32
	for _, visits := range local {
		stayed += max(0, visits)
	}
	return 1 / (1 - e.onward*echoShare*min(1, stayed/e.weight))
}
