package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/seq"
)

var priceLimits = &rule{
	key: "rules.min_price, max_price", needs: catalog.Price, label: "price",
	isSet:  func(o *Options) bool { return o.MinPrice > 0 || o.MaxPrice > 0 },
	reason: func(b *Book, _, related uint32) string { return "its price is " + b.priceOf(related) },
	bars: func(b *Book) func(uint32) bool {
		limits := band{b.options.MinPrice, b.options.MaxPrice}.times(1)
		return func(item uint32) bool { return !limits.holds(b.prices[item]) }
	},
}

var priceBand = &rule{
	key: "rules.min_price_ratio, max_price_ratio", needs: catalog.Price, from: forFallback,
	isSet: func(o *Options) bool { return o.MinPriceRatio > 0 || o.MaxPriceRatio > 0 },
	reason: func(b *Book, item, related uint32) string {
		return fmt.Sprintf("its price is %s, and the item's is %s", b.priceOf(related), b.priceOf(item))
	},
	pairs: func(b *Book) func() pairTest {
		priced := slices.DeleteFunc(seq.Count(len(b.prices)), func(item uint32) bool { return !(b.prices[item] > 0) || b.bars[item] != nil })
		slices.SortFunc(priced, func(x, y uint32) int { return cmp.Compare(b.prices[x], b.prices[y]) })
		ratios := band{b.options.MinPriceRatio, b.options.MaxPriceRatio}
		return func() pairTest { return &priceTest{prices: b.prices, cheapestFirst: priced, ratios: ratios} }
	},
}

func (b *Book) priceOf(item uint32) string {
	if price := b.prices[item]; price > 0 {
		return fmt.Sprint(price)
	}
	return "unknown"
}

// band is a range of prices, with both ends included.
type band struct{ least, most float64 }

// times scales a band whose top may be 0, for no limit. It leaves room for rounding: 1.1 × 10 is not 11.
func (b band) times(factor float64) band {
	const slack = 1e-9
	return band{b.least * factor * (1 - slack), cmp.Or(b.most, math.Inf(1)) * factor * (1 + slack)}
}

// holds is false for NaN, which is no price.
func (b band) holds(price float64) bool { return b.least <= price && price <= b.most }

type priceTest struct {
	prices        []float64
	cheapestFirst []uint32 // the items that have a price and may be listed
	ratios, band  band
	scope         []uint32
	marks         itemSet
}

// begin gives an item without a price no band.
func (t *priceTest) begin(query []uint32) bool {
	t.band = t.ratios.times(t.prices[query[0]])
	return t.prices[query[0]] > 0
}

func (t *priceTest) allows(item uint32) bool { return t.band.holds(t.prices[item]) }

func (t *priceTest) narrow(items []uint32, known bool) ([]uint32, bool) {
	const mostToSort = 4096
	within := t.cheapestFirst
	within = within[sort.Search(len(within), func(i int) bool { return t.prices[within[i]] >= t.band.least }):]
	within = within[:sort.Search(len(within), func(i int) bool { return t.prices[within[i]] > t.band.most })]
	if len(within) > mostToSort || known && 8*len(within) >= len(items) {
		return items, known
	}
	t.scope = t.marks.rising(t.scope, within, len(t.prices))
	return t.scope, true
}
