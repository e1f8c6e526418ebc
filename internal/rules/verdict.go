package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
)

// Verdict names the rule that put an item on another's list, or kept it off.
type Verdict struct {
	Rule   string `json:"rule"` // its key in the config
	Placed bool   `json:"placed"`
	Reason string `json:"reason"`
}

func (v *Verdict) String() string {
	if v.Placed {
		return fmt.Sprintf("placed by %s: %s", v.Rule, v.Reason)
	}
	return fmt.Sprintf("removed by %s: %s", v.Rule, v.Reason)
}

// Review finds the rules behind a set of lists, for one goroutine. It is quickest one list at a time.
type Review struct {
	lists topk.Lists
	judge *judge
	item  uint32 // whose list the judge has begun
}

// Review takes lists from Related, which must include those that it is asked about.
func (b *Book) Review(lists topk.Lists) *Review { return &Review{lists, b.newJudge(forItem), ids.None} }

// Verdict says which rule decided a pair. It returns nil where the score alone did.
func (r *Review) Verdict(item, related uint32) *Verdict {
	list, j := r.lists.Entries[item], r.judge
	if at := slices.IndexFunc(list, func(entry topk.Entry) bool { return entry.Item == related }); at >= 0 {
		return PlacedBy(r.lists.Sources[list[at].Source])
	}
	if item != r.item {
		r.item = item
		j.Begin([]uint32{item})
		j.shelve(list)
	}
	if why := cmp.Or(j.bars[related], j.objection(related), j.shelf.full(related)); why != nil && item != related {
		return &Verdict{Rule: why.key, Reason: why.reason(j.Book, item, related)}
	}
	return nil
}

// PlacedBy returns the verdict on rows with this source, or nil if it is no rule's.
func PlacedBy(source string) *Verdict {
	switch source {
	case fromPin:
		return &Verdict{"rules.pin", true, "it is pinned to this list"}
	case fromParent:
		return &Verdict{"rules.fallback", true, "it is on the list of the bestseller among the item's parent and variants"}
	case fromAttributes:
		return &Verdict{"rules.fallback", true, "it resembles the item, by category, brand and buyers"}
	case fromCategory:
		return &Verdict{"rules.fallback", true, "it is a bestseller in the item's category"}
	}
	return nil
}
