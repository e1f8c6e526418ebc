package report

import (
	"slices"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/parallel"
)

// shop is the content under one numbering, of every item that any part of it knows.
type shop struct {
	items         *ids.Table
	lists, before [][]topk.Entry // before is nil without a previous output
	sources       []string
	listed        []int // on how many lists each item is
	catalog       *catalog.Catalog
	witness       *witness // nil without the purchases
	images        bool
	slots         func(worker int) []uint32 // for each item, 0
}

func newShop(content Content) (*shop, error) {
	var others []string
	if content.Previous != nil {
		others = append(others, content.Previous.Items.Texts()...)
	}
	if content.Catalog != nil {
		others = append(others, content.Catalog.IDs.Texts()...)
	}
	if content.Evidence != nil {
		others = append(others, content.Evidence.Graph.Items.Texts()...)
	}
	items, _, _, err := content.Lists.Items.Rename(nil, others)
	if err != nil {
		return nil, err
	}
	s := &shop{
		items: items, lists: renumber(content.Lists, items), sources: content.Lists.Sources,
		listed: make([]int, items.Len()), catalog: content.Catalog.Align(items), images: content.Images,
		slots: parallel.PerWorker(func() []uint32 { return make([]uint32, items.Len()) }),
	}
	if content.Previous != nil {
		s.before = renumber(content.Previous, items)
	}
	if content.Evidence != nil {
		s.witness = newWitness(content.Evidence, items, content.Lists)
	}
	for _, list := range s.lists {
		for _, entry := range list {
			s.listed[entry.Item]++
		}
	}
	return s, nil
}

// renumber returns a copy of lists in the numbers of items, without what that table lacks.
func renumber(lists *listfile.Lists, items *ids.Table) [][]topk.Entry {
	numbers := items.Match(lists.Items)
	renumbered, all := make([][]topk.Entry, items.Len()), make([]topk.Entry, 0, lists.Rows())
	for owner, list := range lists.Entries {
		if numbers[owner] == ids.None {
			continue
		}
		from := len(all)
		for _, entry := range list {
			if entry.Item = numbers[entry.Item]; entry.Item != ids.None {
				all = append(all, entry)
			}
		}
		renumbered[numbers[owner]] = all[from:]
	}
	return renumbered
}

func (s *shop) title(item uint32) string { return s.catalog.Text(catalog.Title, item) }

func (s *shop) buyers(item uint32) int {
	if s.witness == nil {
		return 0
	}
	return s.witness.buyers(item)
}

// ranksOn returns the rank on one list of each item of another, or 0. The slots are all 0 before and after.
func ranksOn(slots []uint32, on, of []topk.Entry) []uint32 {
	for place, entry := range slices.Backward(on) {
		slots[entry.Item] = uint32(place + 1)
	}
	ranks := make([]uint32, len(of))
	for i, entry := range of {
		ranks[i] = slots[entry.Item]
	}
	for _, entry := range on {
		slots[entry.Item] = 0
	}
	return ranks
}

// lacking returns the items of one list that another lacks.
func lacking(slots []uint32, on, of []topk.Entry) (items []uint32) {
	for i, rank := range ranksOn(slots, on, of) {
		if rank == 0 {
			items = append(items, of[i].Item)
		}
	}
	return items
}
