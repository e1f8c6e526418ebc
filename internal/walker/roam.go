package walker

// Route describes walks of a fixed length, as DeepWalk and node2vec sample them.
type Route struct {
	Seed  uint64
	Nodes int // in each path, the start included

	// P and Q are node2vec's: going back to the node before weighs 1/P, and going on weighs 1/Q.
	// Its third case, a neighbour of the node before, cannot occur in a bipartite graph.
	// Equal values give DeepWalk. A move takes at most max(P/Q, Q/P) draws on average.
	P, Q float64
}

// Paths walks once from each start, an item that has a buyer. It writes walk i to
// paths[i*route.Nodes:][:route.Nodes], with items at the even places and baskets at the odd ones.
func (w *Walker) Paths(starts []uint32, route Route, paths []uint32) {
	w.random = seeded(route.Seed)
	for from := 0; from < len(starts); from += lanes {
		w.trace(starts[from:min(from+lanes, len(starts))], route, paths[from*route.Nodes:])
	}
}

// trace is Paths for as many starts as there are lanes.
func (w *Walker) trace(starts []uint32, route Route, paths []uint32) {
	items, stops := w.items[:len(starts)], w.stops[:len(starts)]
	copy(items, starts)
	for place := range route.Nodes {
		before := func(lane int) uint32 { return paths[lane*route.Nodes+place-2] }
		biased := place >= 2 && route.P != route.Q
		if place%2 == 1 {
			w.basketMove.draw(items, stops)
			if biased {
				w.biasBaskets(items, stops, route, before)
			}
			for lane, stop := range stops {
				paths[lane*route.Nodes+place] = stop.basket
			}
			continue
		}
		if place > 0 {
			w.itemMove.draw(stops, items)
		}
		if biased {
			w.biasItems(stops, items, route, before)
		}
		for lane, item := range items {
			paths[lane*route.Nodes+place] = item
		}
	}
}

func (w *Walker) biasBaskets(items []uint32, stops []stop, route Route, before func(lane int) uint32) {
	back, onward := odds(route.Q/route.P), odds(route.P/route.Q)
	w.basketMove.redraw(&w.random, items, stops, func(lane int) uint64 {
		if stops[lane].basket != before(lane) {
			return onward
		}
		// Only one of the basket's buyers is the way back.
		copies := uint64(w.tables.graph.Copies[stops[lane].basket])
		return (back + (copies-1)*onward) / copies
	})
}

func (w *Walker) biasItems(stops []stop, items []uint32, route Route, before func(lane int) uint32) {
	keep := [2]uint64{odds(route.P / route.Q), odds(route.Q / route.P)}
	w.itemMove.redraw(&w.random, stops, items, func(lane int) uint64 {
		return keep[count(items[lane] == before(lane))]
	})
}
