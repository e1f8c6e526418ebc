package walker

import "context"

// Route describes walks of a fixed length, as DeepWalk and node2vec sample them.
type Route struct {
	Seed         uint64
	Walks, Trips int

	// P and Q are node2vec's: going back to the node before weighs 1/P, and going on weighs 1/Q.
	// Its third case, a neighbour of the node before, cannot occur in a bipartite graph.
	// Equal values give DeepWalk. A move takes at most max(P/Q, Q/P) draws on average.
	P, Q float64
}

// Roam walks from start without restarts, and counts the visits to items. They are valid until the
// next call, and incomplete if ctx has ended.
func (w *Walker) Roam(ctx context.Context, start uint32, route Route) Visits {
	w.tally.reset(route.Walks*route.Trips, 0)
	if !w.begin(start, route.Seed) {
		return w.tally.visits()
	}
	for left := route.Walks; left > 0 && ctx.Err() == nil; left -= cohort {
		items := w.gather(start, min(left, cohort))
		for trip := range route.Trips {
			if route.P == route.Q {
				w.trip(len(items))
			} else {
				w.biasedTrip(items, route, trip == 0)
			}
			w.tally.add(items)
		}
	}
	return w.tally.visits()
}

// biasedTrip is trip under node2vec's weights. Unless it is the first, w.stops holds the last one's baskets.
func (w *Walker) biasedTrip(items []uint32, route Route, first bool) {
	back, onward := odds(route.Q/route.P), odds(route.P/route.Q)
	stops, before := w.stops[:len(items)], w.before[:len(items)]
	for lane := range stops {
		before[lane] = stops[lane].basket
	}
	if w.drawBaskets(items, stops); !first {
		w.basketMove.redraw(&w.coins, items, stops, func(lane int) uint64 {
			if stops[lane].basket != before[lane] {
				return onward
			}
			// Only one of the basket's buyers is the way back.
			copies := uint64(w.tables.graph.Copies[before[lane]])
			return (back + (copies-1)*onward) / copies
		})
	}
	copy(before, items)
	w.drawItems(stops, items)
	keep := [2]uint64{onward, back}
	w.itemMove.redraw(&w.coins, stops, items, func(lane int) uint64 { return keep[count(items[lane] == before[lane])] })
}
