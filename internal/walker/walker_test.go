package walker_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/internal/walker"
)

func smallGraph(weighted bool) *bipartite.Graph {
	baskets := [][]int64{{0, 1}, {0, 1}, {0, 1}, {0, 2, 3}, {1, 2}, {3}, {3}, {0, 1, 2, 3, 4}, {4, 5}, {2, 5}}
	if !weighted {
		return graphtest.Graph(baskets)
	}
	return graphtest.Weighted(baskets, [][]float32{{2, 1}, {2, 1}, {1, 3}, {1, 5, 2}, {0.5, 4}, {2}, {2}, {1, 2, 3, 4, 5}, {3, 1}, {1, 1}})
}

func newWalker(tb testing.TB, graph *bipartite.Graph, basketBias float64) *walker.Walker {
	tb.Helper()
	tables, err := walker.NewTables(tb.Context(), graph.Baskets, graph.Holders, graph.Copies, basketBias)
	if err != nil {
		tb.Fatal(err)
	}
	return tables.NewWalker()
}

// chances returns the probability of each column of a row, with each entry scaled by factor.
func chances(matrix *sparse.Matrix[float32], row int, factor func(column int) float64) []float64 {
	result := make([]float64, matrix.Width)
	columns, weights := matrix.Row(row)
	var total float64
	for i, column := range columns {
		result[column] = float64(sparse.At(weights, i)) * factor(int(column))
		total += result[column]
	}
	for column := range result {
		result[column] /= total
	}
	return result
}

func degree(graph *bipartite.Graph, basket int) (sum float64) {
	items, weights := graph.Baskets.Row(basket)
	for i := range items {
		sum += float64(sparse.At(weights, i))
	}
	return sum
}

// visitShares sums the series that defines the long-run share of visits.
func visitShares(graph *bipartite.Graph, query int, alpha, basketBias float64, favour func(item int) float64) []float64 {
	pull := func(basket int) float64 {
		return float64(graph.Copies[basket]) * math.Pow(degree(graph, basket), basketBias)
	}
	shares, here := make([]float64, graph.Baskets.Width), make([]float64, graph.Baskets.Width)
	here[query] = alpha
	for range 100 {
		next := make([]float64, len(here))
		for item, mass := range here {
			for basket, toBasket := range chances(graph.Holders, item, pull) {
				for other, toItem := range chances(graph.Baskets, basket, favour) {
					shares[other] += mass * toBasket * toItem
					next[other] += mass * toBasket * toItem * (1 - alpha)
				}
			}
		}
		here = next
	}
	return shares
}

func TestVisitsFollowTheChain(t *testing.T) {
	groups := []uint32{1, 0, 2, 1, 2, 0}
	for _, test := range []struct {
		weighted                bool
		alpha, basketBias, bias float64
	}{{false, 0.5, 0.5, 1}, {false, 1, 0, 1}, {true, 0.15, 1, 1}, {false, 0.5, 0.5, 4}, {true, 0.3, 0, 9}} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			graph := smallGraph(test.weighted)
			w := newWalker(t, graph, test.basketBias)
			for query, group := range groups {
				visits := w.Visit(uint32(query), walker.Plan{Alpha: test.alpha, Steps: 300_000, Groups: groups, Bias: test.bias})
				for item, want := range visitShares(graph, query, test.alpha, test.basketBias, func(item int) float64 {
					if group != 0 && groups[item] == group {
						return test.bias
					}
					return 1
				}) {
					got := float64(visits.Counts[item]) / float64(visits.Steps)
					if math.Abs(got-want) > 0.005 || (want > 0) != slices.Contains(visits.Items, uint32(item)) {
						t.Errorf("from %d, item %d has a share of %.4f, want %.4f", query, item, got, want)
					}
				}
			}
		})
	}
}

func TestShortWalksDoNotFavourTheFirstTrip(t *testing.T) {
	graph := smallGraph(false)
	w := newWalker(t, graph, 0)
	var home, steps float64
	for seed := range uint64(5000) {
		visits := w.Visit(5, walker.Plan{Seed: seed, Alpha: 0.15, Steps: 100})
		home += float64(visits.Counts[5])
		steps += float64(visits.Steps)
	}
	want := visitShares(graph, 5, 0.15, 0, func(int) float64 { return 1 })[5]
	if math.Abs(home/steps-want) > 0.003 || math.Abs(steps/5000-100) > 2 {
		t.Errorf("a share of %.4f in %.1f steps a walk, want %.4f in 100", home/steps, steps/5000, want)
	}
}

func TestVisitsDependOnTheSeedAlone(t *testing.T) {
	w := newWalker(t, smallGraph(true), 0.5)
	counts := func(seed uint64) []uint32 {
		return slices.Clone(w.Visit(0, walker.Plan{Seed: seed, Alpha: 0.5, Steps: 5000}).Counts)
	}
	if first, other, again := counts(1), counts(2), counts(1); slices.Equal(first, other) || !slices.Equal(first, again) {
		t.Errorf("seeds 1, 2 and 1 gave %v, %v and %v", first, other, again)
	}
}

func TestEarlyStop(t *testing.T) {
	w := newWalker(t, smallGraph(false), 0.5)
	plan := walker.Plan{Alpha: 0.5, Steps: 200_000, StopItems: 5, StopVisits: 500}
	visits := w.Visit(0, plan)
	if least := slices.Min(visits.Counts); least < 500 || least > 600 {
		t.Errorf("stopped at %v, want the rarest item just past 500 visits", visits.Counts)
	}
	plan.StopItems = 6
	if steps := w.Visit(0, plan).Steps; steps < 190_000 {
		t.Errorf("stopped after %d steps, though the query does not count as a sixth item", steps)
	}
}

func TestTinyAlphaKeepsToTheBudget(t *testing.T) {
	w := newWalker(t, smallGraph(false), 0.5)
	if steps := w.Visit(0, walker.Plan{Alpha: 1e-15, Steps: 1000}).Steps; steps < 1000 || steps > 3000 {
		t.Errorf("took %d steps on a budget of 1000", steps)
	}
}

func TestRoamingFollowsNode2vec(t *testing.T) {
	for _, route := range []walker.Route{{P: 1, Q: 1}, {P: 0.25, Q: 2}, {P: 4, Q: 0.5}} {
		graph := smallGraph(route.P != 4)
		route.Walks, route.Trips = 200_000, 3
		w := newWalker(t, graph, 0)
		for start := range graph.Items.Len() {
			wanted := make([]float64, graph.Items.Len())
			addRoaming(wanted, graph, route, -1, start, float64(route.Walks))
			for item, got := range w.Roam(t.Context(), uint32(start), route).Counts {
				if math.Abs(float64(got)-wanted[item]) > 6*math.Sqrt(wanted[item]) {
					t.Errorf("%+v: from %d, item %d has %d visits, want %.0f", route, start, item, got, wanted[item])
				}
			}
		}
	}
}

// addRoaming adds the visits expected of so many walks that came to an item from a basket, or from -1.
func addRoaming(visits []float64, graph *bipartite.Graph, route walker.Route, from, item int, walks float64) {
	if route.Trips--; route.Trips < 0 || walks == 0 {
		return
	}
	for basket, toBasket := range chances(graph.Holders, item, func(basket int) float64 {
		copies := float64(graph.Copies[basket])
		if basket == from {
			return 1/route.P + (copies-1)/route.Q
		}
		return copies / route.Q
	}) {
		for next, toItem := range chances(graph.Baskets, basket, func(next int) float64 {
			if next == item {
				return 1 / route.P
			}
			return 1 / route.Q
		}) {
			visits[next] += walks * toBasket * toItem
			addRoaming(visits, graph, route, basket, next, walks*toBasket*toItem)
		}
	}
}
