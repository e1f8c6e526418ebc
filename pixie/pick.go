package pixie

import (
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/seq"
)

// pick gathers one query's list from what an engine offers.
type pick struct {
	row     int       // the query's number
	items   []uint32  // the query, in rising order
	weights []float32 // nil where all are 1; read them with sparse.At
	want    int       // how many allowed items the engine must find, if it can

	worth []float32 // for each item, its score for one visit; 0 where it is never listed
	own   ownItems
	self  *selfVisits // for withOwn
	judge Judge       // may be nil
	best  *topk.Selector
}

// begin turns the pick to a query and empties it.
func (p *pick) begin(queries *sparse.Matrix[float32], row, want int) {
	p.row = row
	p.items, p.weights = queries.Row(row)
	if p.judge != nil {
		p.judge.Begin(p.items)
	}
	p.reset(want)
}

func (p *pick) reset(want int) {
	p.want = want
	if p.self != nil {
		p.own = withOwn
	}
	p.best.Reset(want)
}

// offer reports an item's visits, summed over the query's items by weight.
func (p *pick) offer(item uint32, visits float32) {
	if visits*p.worth[item] >= p.best.Floor() {
		p.consider(item, visits)
	}
}

func (p *pick) consider(item uint32, visits float32) {
	if p.allows(item) {
		p.best.Add(item, p.score(item, visits))
	}
}

// takeAll is offer for items that the engine already knows to be allowed. It overwrites visits.
func (p *pick) takeAll(items []uint32, visits []float32) {
	for i, item := range items {
		visits[i] = p.score(item, visits[i])
	}
	p.best.AddAll(items, visits)
}

func (p *pick) score(item uint32, visits float32) float32 {
	if p.own == withOwn {
		visits = p.withoutSelf(item, visits)
	}
	return visits * p.worth[item]
}

// allows reports whether the list may hold item. An engine that narrows the items down to a few
// candidates asks this first.
func (p *pick) allows(item uint32) bool { return p.worth[item] > 0 && !p.bars(item) }

// bars reports whether an item that other lists may hold is kept off this one.
func (p *pick) bars(item uint32) bool {
	own := p.items[0] == item
	if len(p.items) > 1 {
		own = seq.Holds(p.items, item)
	}
	barred := p.own == onlyOwn
	if own {
		barred = p.own == withoutOwn || p.own == withOwn && !p.othersReach(item)
	}
	return barred || p.judge != nil && !p.judge.Allows(item)
}

// scope returns a set that holds every allowed item, if one is known.
func (p *pick) scope() (items []uint32, known bool) {
	switch {
	case p.own == onlyOwn:
		return p.items, true
	case p.judge != nil:
		return p.judge.Scope()
	}
	return nil, false
}

// lacks reports whether so many allowed items are too few for the list, with no scope to fill it from.
func (p *pick) lacks(found int) bool {
	if found >= p.want {
		return false
	}
	_, known := p.scope()
	return !known
}

// appendList adds the pick's k best to list. It reports false if quotas left it short although
// the engine may have more to offer.
func (p *pick) appendList(list []topk.Entry, k int) (_ []topk.Entry, settled bool) {
	start := len(list)
	list = p.best.Append(list)
	exhausted := len(list)-start < p.want
	if p.judge != nil {
		list = append(list[:start], p.judge.Thin(list[start:])...)
	}
	return list[:min(len(list), start+k)], exhausted || len(list)-start >= k
}
