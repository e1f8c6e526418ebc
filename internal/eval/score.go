package eval

import (
	"math"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/parallel"
)

// Score is how a set of lists did, with what it takes to compare it with another.
type Score struct {
	Model
	recalls []float32 // for each judged buyer
}

// Recall returns the recall over all items.
func (s *Score) Recall() Estimate { return *s.Segments[all].Recall }

// Coverage returns the share of all items that are on some list.
func (s *Score) Coverage() float64 { return s.Segments[all].Coverage }

// score judges lists of the given items: one for each of those items, or for each of h.rows.
func (h *Holdout) score(name string, lists [][]topk.Entry, items *ids.Table) *Score {
	const span = 1024
	j := h.newJudge(lists, items)
	score := &Score{Model{Name: name}, make([]float32, len(h.rows))}
	parts := make([]totals, (len(h.rows)+span-1)/span)
	marks := parallel.PerWorker(func() []bool { return make([]bool, len(h.sales)) })
	parallel.Do(len(h.rows), span, func(worker, from, to int) {
		for buyer := from; buyer < to; buyer++ {
			score.recalls[buyer] = j.judgeBuyer(buyer, marks(worker), &parts[from/span])
		}
	})
	var sum totals
	for i := range parts {
		sum.merge(&parts[i])
	}
	score.Segments = j.spread()
	for s, metrics := range sum.metrics {
		segment := &score.Segments[s]
		segment.Buyers = int(metrics[recall].count)
		segment.Recall, segment.NDCG, segment.HitRate = metrics[recall].share(), metrics[ndcg].share(), metrics[hitRate].share()
	}
	if sum.listedSales.count >= leastBuyers && sum.wantedSales.sum > 0 {
		listed, wanted := sum.listedSales.estimate(), sum.wantedSales.mean()
		score.Popularity = &Estimate{listed.Value / wanted, listed.Low / wanted, listed.High / wanted}
	}
	return score
}

// The metrics of one list, each from 0 to 1.
const (
	recall = iota
	ndcg
	hitRate
	metrics
)

type totals struct {
	metrics                  [segments][metrics]moments
	listedSales, wantedSales moments
}

func (t *totals) merge(other *totals) {
	for s := range segments {
		for m := range metrics {
			t.metrics[s][m].merge(other.metrics[s][m])
		}
	}
	t.listedSales.merge(other.listedSales)
	t.wantedSales.merge(other.wantedSales)
}

// judge holds one set of lists, cut to K places and in the holdout's item numbers.
type judge struct {
	*Holdout
	lists        [][]uint32 // by item, or by judged buyer
	meanSales    []float32  // of each list's items
	gains, ideal []float64  // of each place, and of the first n together
}

func (h *Holdout) newJudge(lists [][]topk.Entry, items *ids.Table) *judge {
	labels, owners := h.items.Match(items), len(h.rows)
	for item, label := range labels {
		labels[item] = min(label, h.stranger())
	}
	if h.Task == Items {
		owners = len(h.sales)
	}
	j := &judge{Holdout: h, lists: make([][]uint32, owners), meanSales: make([]float32, owners), ideal: []float64{0}}
	for place := range h.K {
		j.gains = append(j.gains, 1/math.Log2(float64(place+2)))
		j.ideal = append(j.ideal, j.ideal[place]+j.gains[place])
	}
	for owner, entries := range lists {
		if h.Task == Items {
			owner = int(labels[owner])
		}
		list := make([]uint32, min(h.K, len(entries)))
		for place := range list {
			list[place] = labels[entries[place].Item]
		}
		j.lists[owner], j.meanSales[owner] = list, h.meanSalesOf(list)
	}
	return j
}

func (h *Holdout) meanSalesOf(items []uint32) float32 {
	sum := 0
	for _, item := range items {
		sum += int(h.sales[item])
	}
	return float32(sum) / float32(max(1, len(items)))
}

// judgeBuyer adds the mean over the lists that a buyer sees to sum, and returns their recall.
// isWanted is all false before and after.
func (j *judge) judgeBuyer(buyer int, isWanted []bool, sum *totals) float32 {
	wanted, _ := j.wanted.Row(buyer)
	var counts [segments]int
	for _, item := range wanted {
		isWanted[item] = true
		counts[all]++
		counts[j.segment[item]]++
	}
	owners := []uint32{uint32(buyer)}
	if j.Task == Items {
		owners, _ = j.seen.Row(buyer)
	}
	var pages pageSums
	for _, owner := range owners {
		others := counts
		if j.together {
			others[all]--
			others[j.segment[owner]]--
		}
		j.judgeList(owner, isWanted, others, &pages)
	}
	for _, item := range wanted {
		isWanted[item] = false
	}
	pages.addMeans(sum)
	sum.wantedSales.add(float64(j.meanSalesOf(wanted)))
	return float32(pages.metrics[all][recall] / pages.lists[all])
}

// pageSums adds up the lists that one buyer sees.
type pageSums struct {
	lists   [segments]float64 // how many had something to find
	metrics [segments][metrics]float64
	sales   moments
}

func (p *pageSums) addMeans(sum *totals) {
	for s, lists := range p.lists {
		for m := 0; m < metrics && lists > 0; m++ {
			sum.metrics[s][m].add(p.metrics[s][m] / lists)
		}
	}
	if p.sales.count > 0 {
		sum.listedSales.add(p.sales.mean())
	}
}

func (j *judge) judgeList(owner uint32, isWanted []bool, wanted [segments]int, pages *pageSums) {
	var hits, gain [segments]float64
	for place, item := range j.lists[owner] {
		if isWanted[item] {
			for _, s := range []uint8{all, j.segment[item]} {
				hits[s], gain[s] = hits[s]+1, gain[s]+j.gains[place]
			}
		}
	}
	for s, count := range wanted {
		if count > 0 {
			pages.lists[s]++
		}
		if hits[s] > 0 {
			pages.metrics[s][recall] += hits[s] / float64(count)
			pages.metrics[s][ndcg] += gain[s] / j.ideal[min(count, j.K)]
			pages.metrics[s][hitRate]++
		}
	}
	if len(j.lists[owner]) > 0 {
		pages.sales.add(float64(j.meanSales[owner]))
	}
}

// spread returns the segments with what the lists alone decide: their coverage and exposure.
func (j *judge) spread() []Segment {
	places := make([]int, len(j.sales))
	for _, list := range j.lists {
		for _, item := range list {
			places[item]++
		}
	}
	var items, covered, taken [segments]int
	for item, count := range places {
		for _, s := range []uint8{all, j.segment[item]} {
			if taken[s] += count; j.sales[item] > 0 {
				items[s], covered[s] = items[s]+1, covered[s]+min(1, count)
			}
		}
	}
	spread := make([]Segment, segments)
	for s, name := range segmentNames {
		spread[s] = Segment{
			Name: name, Items: items[s],
			Coverage: float64(covered[s]) / float64(max(1, items[s])), Exposure: float64(taken[s]) / float64(max(1, taken[all])),
		}
	}
	return spread
}
