package report

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/rules"
)

// Evidence is what the purchases and the rules say of the lists.
type Evidence struct {
	Graph *bipartite.Graph
	Book  *rules.Book
	// Unruled holds the lists that the score alone gives, in the graph's numbers. It is nil if no rule removes anything.
	Unruled [][]topk.Entry
}

// mostRemoved is how many of the items that rules kept off a list are shown.
const mostRemoved = 5

// witness answers for the evidence in the page's item numbers.
type witness struct {
	*Evidence

	inGraph, onPage []uint32 // A variant that was rolled up counts as its parent.
	lists           topk.Lists
	reviews         func(worker int) *rules.Review
}

func newWitness(evidence *Evidence, items *ids.Table, lists *listfile.Lists) *witness {
	sold := evidence.Graph.Items
	w := &witness{Evidence: evidence, inGraph: evidence.Book.Match(sold, items), onPage: items.Match(sold)}
	if evidence.Unruled != nil {
		w.lists = topk.Lists{Entries: renumber(lists, sold), Sources: lists.Sources}
		w.reviews = parallel.PerWorker(func() *rules.Review { return evidence.Book.Review(w.lists) })
	}
	return w
}

func (w *witness) buyers(item uint32) int {
	if w.inGraph[item] == ids.None {
		return 0
	}
	return int(w.Graph.ItemBuyers[w.inGraph[item]])
}

// shared is rules.SharedBuyers for a whole list, in one sweep of the item's baskets.
func (w *witness) shared(slots []uint32, item uint32, list []topk.Entry) []uint32 {
	counts := make([]uint32, 1+len(list))
	if w.inGraph[item] == ids.None || len(list) == 0 {
		return counts[1:]
	}
	last := uint32(0)
	for place, entry := range list {
		if related := w.inGraph[entry.Item]; related != ids.None {
			slots[related], last = uint32(place+1), max(last, related)
		}
	}
	w.tally(w.inGraph[item], last, slots, counts)
	for _, entry := range list {
		if related := w.inGraph[entry.Item]; related != ids.None {
			slots[related] = 0
		}
	}
	return counts[1:]
}

// tally counts the buyers that item shares with each item up to last, in that item's slot.
func (w *witness) tally(item, last uint32, slots, counts []uint32) {
	type basket struct {
		items         []uint32
		first, copies uint32
	}
	var batch [64]basket
	holders, _ := w.Graph.Holders.Row(int(item))
	for some := range slices.Chunk(holders, len(batch)) {
		for i, holder := range some { // Fetched apart from the counting, the baskets' cache misses overlap.
			items, _ := w.Graph.Baskets.Row(int(holder))
			batch[i] = basket{items, items[0], w.Graph.Copies[holder]}
		}
		for _, b := range batch[:len(some)] {
			if b.first > last {
				continue
			}
			for _, other := range b.items {
				if other > last {
					break
				} else if slot := slots[other]; slot != 0 {
					counts[slot] += b.copies
				}
			}
		}
	}
}

// removal is an item that the score alone would have listed.
type removal struct {
	Item   uint32 `json:"item"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

func (w *witness) removed(worker int, slots []uint32, item uint32) (removed []removal) {
	owner := w.inGraph[item]
	if w.Unruled == nil || owner == ids.None {
		return nil
	}
	for _, related := range lacking(slots, w.lists.Entries[owner], w.Unruled[owner]) {
		if len(removed) == mostRemoved {
			break
		} else if verdict := w.reviews(worker).Verdict(owner, related); verdict != nil {
			removed = append(removed, removal{w.onPage[related], verdict.Rule, verdict.Reason})
		}
	}
	return removed
}
