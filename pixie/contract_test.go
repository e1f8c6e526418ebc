package pixie_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/pixie"
)

// An island's ids are this far from the next one's. No buyer spans two.
const islandGap = 10_000

// subject is one engine on one invented shop.
type subject struct {
	baskets [][]int64
	graph   *bipartite.Graph
	options pixie.Options
	request pixie.Request
	lists   [][]topk.Entry
}

var contract = map[string]func(*testing.T, subject){
	"lists are well formed":         checkForm,
	"disconnected items never meet": checkIslands,
	"renaming users":                checkBuyerOrder,
	"thread count":                  checkThreads,
	"a few items alone":             checkSubset,
	"filters act before the cut":    checkFilter,
	"carts":                         checkCarts,
	"own items":                     checkOwnItems,
	"cancelling":                    checkCancel,
}

func TestEveryEngineKeepsTheContract(t *testing.T) {
	for _, engine := range pixie.Engines() {
		for seed := range uint64(2) {
			s := newSubject(t, engine, seed)
			for name, check := range contract {
				t.Run(engine+"/"+name, func(t *testing.T) { check(t, s) })
			}
		}
	}
}

func newSubject(t *testing.T, engine string, seed uint64) subject {
	random := rand.New(rand.NewPCG(seed, 7))
	scale := 1
	if engine == "auto" && seed > 0 {
		scale = 40 // It is exact on a small graph.
	}
	s := subject{options: pixie.DefaultOptions(), request: pixie.Request{TopK: 4 + random.IntN(6)}}
	s.baskets = slices.Concat(
		shopBaskets(random, 150*scale, 3*scale, 20, 7, 0), shopBaskets(random, 100*scale, 2*scale, 15, 5, islandGap),
		[][]int64{{2 * islandGap, 2*islandGap + 1}, {2*islandGap + 1, 2*islandGap + 2}, {3 * islandGap}},
	)
	s.graph = graphtest.Graph(s.baskets)
	s.options.Engine, s.options.Alpha, s.options.Steps = engine, 0.3+0.5*random.Float64(), 4000
	result := related(t, s.graph, s.options, s.request)
	if scale > 1 && result.Agreement.Sample == 0 {
		t.Fatal("the shop is too small to make the auto engine estimate")
	}
	s.lists = result.Entries
	return s
}

func (s subject) island(item uint32) int {
	id, _ := strconv.Atoi(s.graph.Items.Text(item))
	return id / islandGap
}

func (s subject) checkList(t *testing.T, query []uint32, list []topk.Entry) {
	t.Helper()
	places, seen := s.graph.Items.Places(), map[uint32]bool{}
	for i, entry := range list {
		if slices.Contains(query, entry.Item) || seen[entry.Item] || !(entry.Score > 0) || i >= s.request.TopK {
			t.Fatalf("query %v holds its own item, a duplicate, a zero or too much: %v", query, list)
		}
		seen[entry.Item] = true
		if before := list[max(0, i-1)]; before.Score < entry.Score || before.Score == entry.Score && places[before.Item] > places[entry.Item] {
			t.Fatalf("query %v is out of order: %v", query, list)
		}
	}
}

func checkForm(t *testing.T, s subject) {
	for item, list := range s.lists {
		s.checkList(t, []uint32{uint32(item)}, list)
	}
	if got := len(s.lists[0]); got != s.request.TopK {
		t.Errorf("the bestseller has %d related items, want %d", got, s.request.TopK)
	}
	if list := s.lists[graphtest.Item(s.graph, 3*islandGap)]; len(list) > 0 {
		t.Errorf("an item without co-purchases has a list: %v", list)
	}
}

func checkIslands(t *testing.T, s subject) {
	for item, list := range s.lists {
		for _, entry := range list {
			if s.island(entry.Item) != s.island(uint32(item)) {
				t.Fatalf("item %s lists %s", s.graph.Items.Text(uint32(item)), s.graph.Items.Text(entry.Item))
			}
		}
	}
}

func checkBuyerOrder(t *testing.T, s subject) {
	baskets := slices.Clone(s.baskets)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(baskets), reflect.Swapper(baskets))
	if !sameLists(related(t, graphtest.Graph(baskets), s.options, s.request).Entries, s.lists) {
		t.Error("the lists changed")
	}
}

func checkThreads(t *testing.T, s subject) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range []int{1, 5} {
		runtime.GOMAXPROCS(threads)
		if !sameLists(related(t, s.graph, s.options, s.request).Entries, s.lists) {
			t.Errorf("the lists changed on %d threads", threads)
		}
	}
}

func checkSubset(t *testing.T, s subject) {
	s.request.Items = []uint32{40, 0, 17}
	want := make([][]topk.Entry, len(s.lists))
	for _, item := range s.request.Items {
		want[item] = s.lists[item]
	}
	if !sameLists(related(t, s.graph, s.options, s.request).Entries, want) {
		t.Error("the lists are not those of a full run")
	}
}

// oddAndSpread allows only odd items, and only one from each group of four.
type oddAndSpread struct{}

func (oddAndSpread) Begin([]uint32)          {}
func (oddAndSpread) Allows(item uint32) bool { return item%2 == 1 }
func (oddAndSpread) Scope() ([]uint32, bool) { return nil, false }
func (oddAndSpread) Thin(ranked []topk.Entry) []topk.Entry {
	taken := map[uint32]bool{}
	return slices.DeleteFunc(ranked, func(entry topk.Entry) bool {
		defer func() { taken[entry.Item/4] = true }()
		return taken[entry.Item/4]
	})
}

func checkFilter(t *testing.T, s subject) {
	s.request.TopK = 3
	s.request.Filter = pixie.Filter{Listable: make([]bool, len(s.lists)), NewJudge: func() pixie.Judge { return oddAndSpread{} }}
	for item := range s.lists {
		s.request.Filter.Listable[item] = item%5 != 0
	}
	lists := related(t, s.graph, s.options, s.request).Entries
	for item, list := range lists {
		s.checkList(t, []uint32{uint32(item)}, list)
		barred := func(entry topk.Entry) bool { return entry.Item%2 == 0 || entry.Item%5 == 0 }
		if slices.ContainsFunc(list, barred) || len(oddAndSpread{}.Thin(slices.Clone(list))) != len(list) {
			t.Fatalf("item %d's list breaks the filter: %v", item, list)
		}
	}
	if len(lists[0]) != s.request.TopK {
		t.Errorf("the bestseller, which is barred itself, has only %v", lists[0])
	}
}

func checkCarts(t *testing.T, s subject) {
	scorer := newScorer(t, s.graph, s.options)
	carts := &sparse.Matrix[float32]{Starts: []uint32{0, 3, 3, 4}, Columns: []uint32{0, 5, 30, 2}, Values: []float32{1, 2, 0.5, 1}}
	result, err := scorer.Recommend(t.Context(), carts, s.request)
	if err != nil {
		t.Fatal(err)
	}
	recommender, err := scorer.Recommender(t.Context(), s.request)
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range []int{s.request.TopK, 0, s.request.TopK} {
		items, weights := carts.Row(row)
		single, err := recommender.Cart(t.Context(), items, weights)
		if err != nil || len(single) != want || len(result.Entries[row]) != want {
			t.Fatalf("cart %v: got %v and %v (%v), want %d items", items, single, result.Entries[row], err, want)
		}
		s.checkList(t, items, single)
		s.checkList(t, items, result.Entries[row])
	}
	if _, err := recommender.Cart(t.Context(), []uint32{2, 1}, nil); err == nil {
		t.Error("a cart out of order was accepted")
	}
}

// No item counts toward its own score, so it needs a companion in the cart that walkers can come from.
func checkOwnItems(t *testing.T, s subject) {
	a, b, apart := graphtest.Item(s.graph, 2*islandGap), graphtest.Item(s.graph, 2*islandGap+1), uint32(0)
	carts := &sparse.Matrix[float32]{Starts: []uint32{0, 1, 4}, Columns: []uint32{apart, apart, min(a, b), max(a, b)}}
	s.request.KeepOwn, s.request.TopK = true, s.graph.Items.Len()
	result, err := newScorer(t, s.graph, s.options).Recommend(t.Context(), carts, s.request)
	if err != nil {
		t.Fatal(err)
	}
	holds := func(row int, item uint32) bool {
		return slices.ContainsFunc(result.Entries[row], func(entry topk.Entry) bool { return entry.Item == item })
	}
	if holds(0, apart) || holds(1, apart) || s.options.Engine != pixie.Embedding && (!holds(1, a) || !holds(1, b)) {
		t.Errorf("the lists of %v are %v", carts.Columns, result.Entries)
	}
}

func checkCancel(t *testing.T, s subject) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newScorer(t, s.graph, s.options).Related(ctx, s.request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func sameLists(a, b [][]topk.Entry) bool { return slices.EqualFunc(a, b, slices.Equal) }
