//go:build !purego

package walker

import "unsafe"

// prefetchEach reads count indices, each a uint32 that is stride bytes after the last.
//
//go:noescape
func prefetchEach(table unsafe.Pointer, size uintptr, indices unsafe.Pointer, stride uintptr, count int)

// trip takes the first walks to a basket and on to an item.
func (w *Walker) trip(walks int) {
	if t := w.tables; t.items == nil {
		fusedTrip(w, len(w.items[:walks]), t.graph.Holders.Starts, t.holders, t.shapes, t.graph.Baskets.Columns)
	} else {
		w.stagedTrip(walks)
	}
}

// fusedTrip is stagedTrip for a graph without weights, with all stages in one loop. It notes no stops.
//
//go:noescape
func fusedTrip(w *Walker, walks int, starts []uint32, holders []holderSlot, shapes []shape, columns []uint32)
