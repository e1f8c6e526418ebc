package bipartite

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/seq"
)

// SplitAt holds out the rows from the given moment on. A row with no time is kept.
// The two sides share p's memory, and either can be split again.
func (p *Purchases) SplitAt(cut time.Time) (kept, heldOut *Purchases) {
	first := cut.UnixMicro()
	return p.split(func(c *chunk, row int) bool { return c.time(row) >= first })
}

// CutForShare returns the moment at which SplitAt holds out the given share of the rows that have
// a time, or more where times tie. It reports false if no row has one.
func (p *Purchases) CutForShare(share float64) (cut time.Time, ok bool) {
	oldest, newest := p.timeSpan()
	if newest == cells.NoTime {
		return time.Time{}, false
	}
	// Each round counts the rows in equal spans of time, and narrows down to the span that holds the cut.
	for wanted := 0; oldest < newest; {
		shift := max(0, bits.Len64(uint64(newest-oldest))-spanBits)
		counts := p.rowsBySpan(oldest, newest, shift)
		wanted = cmp.Or(wanted, max(1, int(share*float64(sum(counts)))))
		span := len(counts) - 1
		for ; span > 0 && int(counts[span]) < wanted; span-- {
			wanted -= int(counts[span])
		}
		oldest += int64(span) << shift
		newest = oldest + int64(min(uint64(newest-oldest), 1<<shift-1))
	}
	return time.UnixMicro(oldest).UTC(), true
}

const spanBits = 12

// rowsBySpan counts the rows from oldest to newest, in spans of 2^shift microseconds.
func (p *Purchases) rowsBySpan(oldest, newest int64, shift int) []uint32 {
	return countInParallel(1<<spanBits, len(p.chunks), 1, func(counts []uint32, i, _ int) {
		c := &p.chunks[i]
		for row, time := range c.times {
			if oldest <= time && time <= newest && !c.isHidden(row) {
				counts[uint64(time-oldest)>>shift]++
			}
		}
	})
}

// SplitShare holds out a share of the items of each user or guest, but never all, with every row
// of each. The choice depends on the seed and the ids alone. Of recipe it uses only Parents, so that
// variants stay together. The two sides share p's memory, and either can be split again.
func (p *Purchases) SplitShare(ctx context.Context, recipe Recipe, share float64, seed uint64) (kept, heldOut *Purchases, err error) {
	plain := DefaultOptions().Recipe
	plain.Parents = recipe.Parents
	e, err := p.edges(ctx, plain, false)
	if err != nil {
		return nil, nil, err
	}
	defer e.buyers.Discard()
	e.sortRows()
	held := e.drawEntries(share, seed)
	kept, heldOut = p.split(func(c *chunk, row int) bool {
		buyer := p.buyer(c, row, ByUser)
		items, _ := e.buyers.Row(int(buyer))
		at, found := slices.BinarySearch(items, e.item(c, row))
		return found && held[int(e.buyers.Starts[buyer])+at]
	})
	return kept, heldOut, nil
}

// drawEntries marks a share of each buyer's entries. The count is rounded up or down at random,
// so that short baskets give their share too.
func (e *edges) drawEntries(share float64, seed uint64) []bool {
	itemHashes := make([]uint64, e.items.Len())
	for item := range itemHashes {
		itemHashes[item] = xxh3.HashString(e.items.Text(uint32(item)))
	}
	held := make([]bool, len(e.buyers.Columns))
	parallel.Do(e.buyers.Height(), 1<<12, func(_, from, to int) {
		var order []int
		for buyer := from; buyer < to; buyer++ {
			items, _ := e.buyers.Row(buyer)
			if len(items) < 2 {
				continue
			}
			hash := xxh3.HashStringSeed(e.buyerText(uint32(buyer)), seed)
			order = seq.Resize(order, len(items))
			for i := range order {
				order[i] = i
			}
			slices.SortFunc(order, func(a, b int) int {
				return cmp.Compare(mix(hash^itemHashes[items[a]]), mix(hash^itemHashes[items[b]]))
			})
			count := int(share*float64(len(items)) + float64(hash>>11)/(1<<53))
			for _, i := range order[:max(0, min(count, len(items)-1))] {
				held[int(e.buyers.Starts[buyer])+i] = true
			}
		}
	})
	return held
}

func (p *Purchases) buyerText(buyer uint32) string {
	if users := uint32(p.users.len()); buyer >= users {
		return p.orders.text(buyer - users)
	}
	return p.users.text(buyer)
}

func (p *Purchases) split(isHeld func(c *chunk, row int) bool) (kept, heldOut *Purchases) {
	kept, heldOut = new(*p), new(*p)
	kept.chunks, heldOut.chunks = slices.Clone(p.chunks), slices.Clone(p.chunks)
	parallel.Do(len(p.chunks), 1, func(_, i, _ int) {
		c := &p.chunks[i]
		notKept, notHeld := make([]bool, len(c.items)), make([]bool, len(c.items))
		for row := range c.items {
			hidden, held := c.isHidden(row), isHeld(c, row)
			notKept[row], notHeld[row] = hidden || held, hidden || !held
		}
		kept.chunks[i].hidden, heldOut.chunks[i].hidden = notKept, notHeld
	})
	return kept, heldOut
}
