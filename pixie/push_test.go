package pixie_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/pixie"
)

// amongLoners returns the subject with so many items that nobody bought with another.
// They add to the cost of a whole trip, but not to that of a local push.
func (s subject) amongLoners(count int) subject {
	s.baskets = slices.Clone(s.baskets)
	for i := range int64(count) {
		s.baskets = append(s.baskets, []int64{4*islandGap + i})
	}
	s.graph = graphtest.Graph(s.baskets)
	return s
}

func TestLocalPushKeepsTheContract(t *testing.T) {
	s := newSubject(t, "push", 0).amongLoners(8000)
	result := related(t, s.graph, s.options, s.request)
	if !strings.HasPrefix(result.Agreement.Effort, "floor") {
		t.Fatalf("got %+v", result.Agreement)
	}
	s.lists = result.Entries
	for name, check := range contract {
		t.Run(name, func(t *testing.T) { check(t, s) })
	}
}

func TestLocalPushIsWithinItsBound(t *testing.T) {
	s := newSubject(t, "push", 0).amongLoners(40_000)
	s.options.PopularityPenalty, s.options.PushTolerance = 0, 0.01
	request := pixie.Request{TopK: 1000, Items: []uint32{0, 20, 60}}
	got := related(t, s.graph, s.options, request)
	s.options.Engine = "exact"
	exact := related(t, s.graph, s.options, request)
	for _, item := range request.Items {
		errors := make([]float64, s.graph.Items.Len())
		for _, entry := range exact.Entries[item] {
			errors[entry.Item] = float64(entry.Score)
		}
		for _, entry := range got.Entries[item] {
			errors[entry.Item] -= float64(entry.Score)
		}
		if off, bound := floats.Norm(errors, 1), got.Agreement.ErrorBound; off > bound+1e-6 || bound > 0.01 {
			t.Errorf("item %d is off by %g under a bound of %g", item, off, bound)
		}
	}
}

func TestPushEngineTakesWholeTripsOnAWellMixedShop(t *testing.T) {
	graph, options := graphtest.Graph(graphtest.UsualShop(100_000).Baskets()), pixie.DefaultOptions()
	options.Engine = "push"
	a := related(t, graph, options, pixie.Request{TopK: 10, Items: []uint32{5}}).Agreement
	if !strings.HasSuffix(a.Effort, "whole trips") || min(a.AnyItem, a.BySales) < options.Agreement || !(a.ErrorBound > 0 && a.ErrorBound <= 0.25) {
		t.Errorf("got %+v", a)
	}
}

func TestPushEngineIsWithinItsBound(t *testing.T) {
	const items = 40
	options := pixie.DefaultOptions()
	options.Engine, options.PopularityPenalty = "push", 0
	graph, trips := weightedRing(items, options.BasketBias)
	for _, options.PushTolerance = range []float64{0.3, 1e-2, 1e-5} {
		scorer, err := pixie.New(t.Context(), graph, options)
		if err != nil {
			t.Fatal(err)
		}
		got, err := scorer.Related(t.Context(), pixie.Request{TopK: items})
		if err != nil {
			t.Fatal(err)
		}
		for query, list := range got.Entries {
			errors := dampedVisits(trips, trips.RawRowView(query), 1-options.Alpha)
			errors[query] = 0
			for _, entry := range list {
				errors[entry.Item] -= float64(entry.Score)
			}
			if off := floats.Norm(errors, 1); off > got.Agreement.ErrorBound+1e-6 {
				t.Fatalf("tolerance %g: item %d lists %d, off by %g under a bound of %g", options.PushTolerance, query, len(list), off, got.Agreement.ErrorBound)
			}
		}
		if got.Agreement.ErrorBound > options.PushTolerance {
			t.Errorf("tolerance %g: the bound is %g", options.PushTolerance, got.Agreement.ErrorBound)
		}
	}
}

func TestPushEngineFillsListsThatLieFarOff(t *testing.T) {
	const items, topK = 5000, 5
	random := rand.New(rand.NewPCG(3, 4))
	baskets := make([][]int64, 2*items)
	for first := range baskets {
		for range 6 {
			baskets[first] = append(baskets[first], int64(first+random.IntN(30))%items)
		}
	}
	options := pixie.DefaultOptions()
	options.Engine = "push"
	graph := graphtest.Graph(baskets)
	scorer, err := pixie.New(t.Context(), graph, options)
	if err != nil {
		t.Fatal(err)
	}
	// These lie too far apart for any floor that suits the nearest of them to reach the fifth.
	listable := make([]bool, graph.Items.Len())
	for id := int64(0); id < items; id += 50 {
		listable[graphtest.Item(graph, id)] = true
	}
	request := pixie.Request{TopK: topK, Items: []uint32{0, 1000, 4000}, Filter: pixie.Filter{Listable: listable}}
	got, err := scorer.Related(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if a := got.Agreement; a.Effort == "" || min(a.AnyItem, a.BySales) < options.Agreement || !(a.ErrorBound > 0) {
		t.Errorf("got %+v", a)
	}
	for _, item := range request.Items {
		if len(got.Entries[item]) != topK {
			t.Errorf("item %d lists %v", item, got.Entries[item])
		}
	}
}
