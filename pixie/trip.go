package pixie

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/seq"
)

// firstTrip sums rows of T: where walkers stand after one round trip.
type firstTrip struct {
	*sparse.Accumulator
	chain *chain
	runs  [cache.Batch]sparse.Run

	giants giants
	owed   []float32 // by giant: the weight that its middle has yet to get
	owing  []uint32  // the giants that owe any

	// These are made on first use.
	byBasket  *sparse.Accumulator
	inBaskets []float32
	unpacked  []uint32
	whole     *firstTrip
}

// newFirstTrip returns an empty sum, given the length of a giant's ends. With 0, it leaves nothing out.
func (c *chain) newFirstTrip(end int) *firstTrip {
	g := c.giantsWithEnds(end)
	return &firstTrip{Accumulator: sparse.NewAccumulator(len(c.mass)), chain: c, giants: g, owed: make([]float32, c.graph.Baskets.Height()-g.first)}
}

// spreadQuery adds the trip of a whole query.
func (f *firstTrip) spreadQuery(p *pick) { f.spreadAll(p.items, p.weights) }

// spreadAll adds the trips of the walkers on several items. It gathers them by basket first, so that a
// basket is read once however many of the items it holds.
func (f *firstTrip) spreadAll(items []uint32, walkers []float32) {
	if len(items) == 1 || f.chain.pairs.complete() {
		for i, item := range items {
			f.spread(item, sparse.At(walkers, i))
		}
		return
	}
	if f.byBasket == nil {
		f.byBasket = sparse.NewAccumulator(len(f.chain.flow))
	}
	defer f.byBasket.Reset()
	starts, runs := f.chain.graph.Holders.Starts, f.runs[:0]
	for i, item := range items {
		if share := sparse.At(walkers, i) * f.chain.perMass[item]; share > 0 {
			runs = append(runs, sparse.Run{From: starts[item], To: starts[item+1], Weight: share})
		}
	}
	f.byBasket.AddRuns(f.chain.graph.Holders, runs)
	holders := f.byBasket.Touched
	slices.Sort(holders)
	f.inBaskets = seq.Resize(f.inBaskets, len(holders))
	for i, basket := range holders {
		f.inBaskets[i] = f.byBasket.Sums[basket]
	}
	f.spreadBaskets(holders, f.inBaskets, 1)
}

// spread adds the trip of walkers who start at item.
func (f *firstTrip) spread(item uint32, walkers float32) {
	switch share := walkers * f.chain.perMass[item]; {
	case share <= 0:
	case f.chain.keepsPairsOf(item):
		kept := f.chain.pairs.rows.of(item, f.findPairs)
		f.unpacked = kept.Columns(f.unpacked)
		f.Add(f.unpacked, kept.Values, share)
	default:
		holders, weights := f.chain.graph.Holders.Row(int(item))
		f.spreadBaskets(holders, weights, share)
	}
}

// additions guesses how many it takes to spread the baskets, which are in rising order.
func (c *chain) additions(baskets []uint32) int {
	if len(baskets) == 0 {
		return 0
	}
	return len(baskets) * c.graph.Baskets.Len(int(baskets[len(baskets)/2]))
}

// spreadBaskets adds the given baskets, in rising order, each times its weight, its flow and share.
func (f *firstTrip) spreadBaskets(holders []uint32, weights []float32, share float32) {
	for last := len(holders) - 1; last >= 0 && int(holders[last]) >= f.giants.first; last-- {
		f.spreadEnds(holders[last], share*sparse.At(weights, last)*f.chain.flow[holders[last]])
		holders = holders[:last]
	}
	// Where a trip touches many of the items, one sweep finds them faster than noting each on the way.
	add := f.AddRuns
	if f.chain.additions(holders) > len(f.Sums)/8 {
		add = f.AddRunsUnlisted
		defer f.Relist()
	}
	for from := 0; from < len(holders); from += len(f.runs) {
		add(f.chain.graph.Baskets, f.runsOf(holders, weights, share, from))
	}
}

// runsOf returns the runs of as many holders as f.runs takes, from the given one on.
func (f *firstTrip) runsOf(holders []uint32, weights []float32, share float32, from int) []sparse.Run {
	runs, outlets := f.runs[:min(len(f.runs), len(holders)-from)], f.chain.outlets
	holders = holders[from:][:len(runs)]
	cache.Fetch(outlets, holders)
	for i, basket := range holders {
		runs[i] = sparse.Run{From: outlets[basket].start, To: outlets[basket+1].start, Weight: share * sparse.At(weights, from+i) * outlets[basket].flow}
	}
	return runs
}

func (f *firstTrip) spreadEnds(basket uint32, weight float32) {
	baskets, giant := f.chain.graph.Baskets, basket-uint32(f.giants.first)
	from, to, end := baskets.Starts[basket], baskets.Starts[basket+1], f.giants.end
	f.AddRuns(baskets, append(f.runs[:0], sparse.Run{From: from, To: from + end, Weight: weight}, sparse.Run{From: to - end, To: to, Weight: weight}))
	f.owed[giant], f.owing = f.owed[giant]+weight, append(f.owing, giant)
}

// read sets sums to the whole sums of the items, the giants' middles included.
func (f *firstTrip) read(sums []float32, items []uint32) {
	if len(f.owing) > 0 {
		cache.Fetch(f.giants.middles.Starts, items)
	}
	for i, item := range items {
		sums[i] = f.Sums[item]
	}
	for i := 0; i < len(items) && len(f.owing) > 0; i++ {
		holders, weights := f.giants.middles.Row(int(items[i]))
		sums[i] += sumOver(f.owed, holders, weights)
	}
}

func (f *firstTrip) reset() {
	f.Reset()
	for _, giant := range f.owing {
		f.owed[giant] = 0
	}
	f.owing = f.owing[:0]
}
