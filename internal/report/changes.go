package report

import (
	"fmt"
	"slices"

	"github.com/alsobought/alsobought/bipartite/topk"
)

// change is what became of one item's list.
type change int

const (
	unchanged change = iota
	reordered
	fewReplaced
	mostReplaced
	appeared
	vanished
	neverListed
)

var changeLabels = [neverListed]string{"unchanged", "same items, new order", "a few items differ", "most items differ", "new list", "list gone"}

// changeOf also counts the places on the longer list that the two do not share.
func (s *shop) changeOf(item uint32) (kind change, differing int) {
	now, before := s.lists[item], s.before[item]
	longer := max(len(now), len(before))
	differing = longer - len(before) + len(lacking(s.slots(0), now, before))
	switch {
	case longer == 0:
		kind = neverListed
	case len(before) == 0:
		kind = appeared
	case len(now) == 0:
		kind = vanished
	case 2*differing > longer:
		kind = mostReplaced
	case differing > 0:
		kind = fewReplaced
	case !slices.EqualFunc(now, before, func(a, b topk.Entry) bool { return a.Item == b.Item }):
		kind = reordered
	}
	return kind, differing
}

func (s *shop) compare(o *overview) {
	var lists [neverListed + 1]int
	differing := make([]int, s.items.Len())
	for item := range differing {
		var kind change
		kind, differing[item] = s.changeOf(uint32(item))
		lists[kind]++
	}
	var changes, most counts
	for kind, label := range changeLabels {
		changes.add(bar{Label: label}, lists[kind])
	}
	// A change matters as much as the item sells.
	for _, entry := range s.best(func(item uint32) int { return differing[item] * max(1, s.buyers(item)) }) {
		row := s.itemBar(entry.Item)
		row.Text = fmt.Sprintf("%d of %d", differing[entry.Item], max(len(s.lists[entry.Item]), len(s.before[entry.Item])))
		most.add(row, differing[entry.Item])
	}
	o.Changes, o.MostChanged = changes.bars(), most.bars()
	all := len(differing) - lists[neverListed]
	changed := all - lists[unchanged] - lists[reordered]
	o.Tiles = append(o.Tiles, tile{percent(changed, all), "of lists gained or lost items"})
}
