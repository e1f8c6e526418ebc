package walker

import "unsafe"

// Changing these changes every seeded result.
const (
	cohort = 4096 // the most walks that start together
	squad  = 32   // how many of them go through a stage at once
)

// Walker is one worker's state. It is not safe for concurrent use.
type Walker struct {
	tables *Tables
	// Each half of a trip has a generator of its own, so the stages may take turns in any way.
	toBasket, toItem, coins random

	items      [cohort]uint32
	stops      [cohort]stop
	aims       [cohort]aim
	before     [cohort]uint32 // for node2vec: the node that each walk came from
	basketMove move[uint32, stop]
	itemMove   move[stop, uint32]
	tally      tally
}

// stop is a basket that a walk stands on, with the span of its entries.
type stop struct{ basket, start, length uint32 }

// aim is a move half made: the slot that is on its way from memory, and the coin to toss on it.
type aim struct{ slot, coin uint32 }

// NewWalker returns a walker on these tables.
func (t *Tables) NewWalker() *Walker {
	w := &Walker{tables: t, tally: newTally(t.graph.Holders.Height())}
	w.basketMove.draw, w.itemMove.draw = w.drawBaskets, w.drawItems
	return w
}

// begin seeds the walker, differently for each start. It reports whether a walk can leave start.
func (w *Walker) begin(start uint32, seed uint64) bool {
	w.toBasket = seeded(seed*0x9e3779b97f4a7c15 + uint64(start)) // The odd factor keeps seeds apart.
	w.toItem = seeded(uint64(w.toBasket))
	w.coins = seeded(uint64(w.toItem))
	return w.tables.graph.Holders.Len(int(start)) > 0
}

// gather stands so many walks on an item.
func (w *Walker) gather(item uint32, walks int) (items []uint32) {
	items = w.items[:walks]
	for i := range items {
		items[i] = item
	}
	return items
}

// stagedTrip takes the first walks to a basket, which it notes in w.stops, and on to an item. While
// memory answers one squad, those before and behind it do their arithmetic.
func (w *Walker) stagedTrip(walks int) {
	items := w.items[:walks]
	span := func(from int) (int, int) { return min(max(from, 0), len(items)), min(max(from+squad, 0), len(items)) }
	for next := 0; next < len(items)+2*squad; next += squad {
		from, to := span(next)
		w.aimAtBaskets(items[from:to], w.aims[from:to])
		from, to = span(next - squad)
		w.landOnBaskets(w.aims[from:to], w.stops[from:to])
		w.aimAtItems(w.stops[from:to], w.aims[from:to])
		from, to = span(next - 2*squad)
		w.landOnItems(w.aims[from:to], items[from:to])
	}
}

func (w *Walker) drawBaskets(items []uint32, stops []stop) {
	w.aimAtBaskets(items, w.aims[:])
	w.landOnBaskets(w.aims[:len(items)], stops)
}

func (w *Walker) drawItems(stops []stop, items []uint32) {
	w.aimAtItems(stops, w.aims[:])
	w.landOnItems(w.aims[:len(stops)], items)
}

func (w *Walker) aimAtBaskets(items []uint32, aims []aim) {
	aims = aims[:len(items)]
	starts, random := w.tables.graph.Holders.Starts, w.toBasket
	for i, item := range items {
		var draw uint64
		random, draw = random.next()
		start := starts[item]
		index, coin := split(draw, starts[item+1]-start)
		aims[i] = aim{start + index, coin}
	}
	w.toBasket = random
	prefetch(w.tables.holders, aims)
}

func (w *Walker) landOnBaskets(aims []aim, stops []stop) {
	stops = stops[:len(aims)]
	slots, shapes := w.tables.holders, w.tables.shapes
	for i, aim := range aims {
		slot := &slots[aim.slot]
		side := count(aim.coin >= slot.threshold)
		basket, shape := slot.baskets[side], shapes[slot.shapes[side]]
		stops[i] = stop{basket, shape.origin + basket*shape.length, shape.length}
	}
}

func (w *Walker) aimAtItems(stops []stop, aims []aim) {
	aims = aims[:len(stops)]
	random := w.toItem
	for i := range stops {
		var draw uint64
		random, draw = random.next()
		index, coin := split(draw, stops[i].length)
		aims[i] = aim{stops[i].start + index, coin}
	}
	w.toItem = random
	if w.tables.items == nil {
		prefetch(w.tables.graph.Baskets.Columns, aims)
	} else {
		prefetch(w.tables.items, aims)
	}
}

func (w *Walker) landOnItems(aims []aim, items []uint32) {
	items = items[:len(aims)]
	if w.tables.items == nil {
		columns := w.tables.graph.Baskets.Columns
		for i, aim := range aims {
			items[i] = columns[aim.slot]
		}
		return
	}
	for i, aim := range aims {
		slot := &w.tables.items[aim.slot]
		items[i] = slot.items[count(aim.coin >= slot.threshold)]
	}
}

// prefetch asks the processor for the element of table at each aim, without waiting for it.
func prefetch[T any](table []T, aims []aim) {
	prefetchEach(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]),
		unsafe.Pointer(unsafe.SliceData(aims)), unsafe.Sizeof(aims[0]), len(aims))
}
