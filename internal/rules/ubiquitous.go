package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/alsobought/alsobought/internal/seq"
)

var curbedUbiquitous = &rule{
	key: "rules.curb_ubiquitous", label: "ubiquitous",
	isSet:  func(o *Options) bool { return o.CurbUbiquitous },
	reason: (*Book).uptakeReason,
	bars: func(b *Book) func(uint32) bool {
		return func(item uint32) bool { return int(item) < len(b.ubiquitous) && len(b.ubiquitous[item].wantedBy) == 0 }
	},
	pairs: func(b *Book) func() pairTest {
		if !slices.ContainsFunc(b.ubiquitous, func(u ubiquitous) bool { return len(u.wantedBy) > 0 }) {
			return nil
		}
		return func() pairTest { return &ubiquitousTest{items: b.ubiquitous} }
	},
}

// leastBaskets is how many it takes to tell a bag from a bestseller.
const leastBaskets = 100

// ubiquitous is an item in over half of the baskets.
type ubiquitous struct {
	uptake   *uptake
	wantedBy []uint32 // rising: the items whose buyers take it significantly more often than others
}

// findUbiquitous looks at the first items only, since the graph numbers them by falling sales.
func (b *Book) findUbiquitous() {
	baskets := b.graph.Buyers()
	if !b.options.CurbUbiquitous || baskets < leastBaskets {
		return
	}
	for item, buyers := range b.graph.ItemBuyers {
		if 2*int(buyers) <= baskets {
			break
		}
		uptake := newUptake(b.graph, item)
		b.ubiquitous = append(b.ubiquitous, ubiquitous{uptake, uptake.wantedBy()})
	}
}

// Ubiquitous returns the items that are in over half of the baskets, and are curbed.
func (b *Book) Ubiquitous() (items []uint32) {
	for item := range b.ubiquitous {
		items = append(items, uint32(item))
	}
	return items
}

func (b *Book) uptakeReason(item, related uint32) string {
	uptake := b.ubiquitous[related].uptake
	reason := fmt.Sprintf("it is in %.0f%% of all baskets", 100*float64(b.graph.ItemBuyers[related])/uptake.all.buyers())
	own, others := uptake.rates(int(item))
	if math.IsNaN(others) {
		return reason
	}
	return fmt.Sprintf("%s; %.0f%% of the item's buyers take it, which is not significantly more than the %.0f%% of others", reason, 100*own, 100*others)
}

type ubiquitousTest struct {
	items []ubiquitous
	query []uint32
}

func (t *ubiquitousTest) begin(query []uint32) bool {
	t.query = query
	return true
}

func (t *ubiquitousTest) allows(item uint32) bool {
	return int(item) >= len(t.items) || slices.ContainsFunc(t.query, func(own uint32) bool { return seq.Holds(t.items[item].wantedBy, own) })
}
