package eval

import (
	"cmp"
	"slices"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
)

// leastBuyers is the fewest for whom a mean and its interval are worth stating.
const leastBuyers = 50

// The segments. The head, the middle and the tail each hold a third of the kept purchases.
const (
	all = iota
	head
	middle
	tail
	segments
)

var segmentNames = [segments]string{"all", "head", "middle", "tail"}

// Holdout is the buyers by whom lists are judged.
type Holdout struct {
	Task Task
	K    int
	// rows are the judged buyers' rows in the split.
	rows []uint32
	// together says that no buyer has a past, as when buyers are orders and the newest are held out.
	// Each item of a held-out basket then has to predict the others.
	together bool

	items        *ids.Table
	seen, wanted *sparse.Matrix[float32] // a row for each judged buyer
	sales        []uint32                // each item's buyers among the kept purchases
	segment      []uint8                 // for each item
}

// newHoldout picks the buyers who can judge lists of k places, or says that they are too few.
func newHoldout(parts split, options Options, k int) (*Holdout, error) {
	h := &Holdout{Task: options.Task, K: k, items: parts.items, sales: make([]uint32, parts.heldOut.Width+1)}
	var returning, baskets []uint32
	for row := range parts.heldOut.Height() {
		if parts.heldOut.Len(row) > 0 && parts.kept.Len(row) > 0 {
			returning = append(returning, uint32(row))
		}
		if parts.heldOut.Len(row) > 1 {
			baskets = append(baskets, uint32(row))
		}
	}
	seen, rows := parts.kept, returning
	if h.together = h.Task == Items && len(returning) < len(baskets)/100; h.together {
		seen, rows = parts.heldOut, baskets
	}
	if len(rows) < leastBuyers {
		return nil, fault.Data.Errorf("there is too little data to judge: %d buyers have both kept and held-out purchases, and it takes %d; "+
			"give more purchases, raise evaluate.share, or set evaluate.split to share", len(rows), leastBuyers)
	}
	h.rows = draw(rows, seen, parts.heldOut, options)
	h.seen, h.wanted = seen.TakeRows(h.rows), parts.heldOut.TakeRows(h.rows)
	for _, item := range parts.kept.Columns {
		h.sales[item]++
	}
	h.segment = segmentsOf(h.sales)
	return h, nil
}

// stranger is the number of any listed item that the split does not know, such as one from a catalog.
func (h *Holdout) stranger() uint32 { return uint32(len(h.sales) - 1) }

// draw samples rows, and orders them by what they hold, since rows may come in no set order.
func draw(rows []uint32, seen, wanted *sparse.Matrix[float32], options Options) []uint32 {
	type ticket struct {
		hash uint64
		row  uint32
	}
	stir := func(hash uint64, value uint32) uint64 {
		hash = (hash ^ uint64(value)) * 0x9e3779b97f4a7c15
		return hash ^ hash>>29
	}
	tickets, copies := make([]ticket, len(rows)), make(map[uint64]uint32, len(rows))
	for i, row := range rows {
		hash := stir(uint64(options.Seed), uint32(seen.Len(int(row))))
		for _, side := range []*sparse.Matrix[float32]{seen, wanted} {
			items, _ := side.Row(int(row))
			for _, item := range items {
				hash = stir(hash, item)
			}
		}
		copies[hash]++ // Buyers who are alike must not be drawn all or none.
		tickets[i] = ticket{stir(stir(hash, copies[hash]), 0), row}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.hash, b.hash) })
	drawn := make([]uint32, min(len(rows), options.Buyers))
	for i := range drawn {
		drawn[i] = tickets[i].row
	}
	return drawn
}

func segmentsOf(sales []uint32) []uint8 {
	order, total := make([]int, len(sales)), 0
	for item, buyers := range sales {
		order[item], total = item, total+int(buyers)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sales[b], sales[a]) })
	segment, before := make([]uint8, len(sales)), 0
	for _, item := range order {
		segment[item] = uint8(min(tail, head+3*before/max(1, total)))
		before += int(sales[item])
	}
	return segment
}
