package pixie_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/pixie"
)

// shapes are graphs on which different parts of the auto engine have to do the work.
func shapes() map[string]*bipartite.Graph {
	random := rand.New(rand.NewPCG(3, 3))
	aisles := shopBaskets(random, 5000, 25, 60, 12, 0)
	var wholesale []int64
	var ring, scattered [][]int64
	for item := range int64(3000) {
		wholesale = append(wholesale, item)
		for range 2 {
			ring = append(ring, []int64{item, (item + 1 + random.Int64N(3)) % 3000, (item + 4 + random.Int64N(3)) % 3000})
		}
	}
	for island := range int64(300) {
		scattered = append(scattered, shopBaskets(random, 5, 1, 8, 4, islandGap+10*island)...)
	}
	return map[string]*bipartite.Graph{
		"aisles":       graphtest.Graph(aisles),
		"weights":      graphtest.Weighted(aisles, randomWeights(random, aisles)),
		"sparse":       graphtest.Graph(shopBaskets(random, 5000, 100, 30, 4, 0)),
		"dense":        graphtest.Graph(shopBaskets(random, 2000, 6, 120, 70, 0)),
		"few pairs":    graphtest.Graph(fewPairs(random)),
		"a giant":      graphtest.Graph(append(slices.Clone(aisles), wholesale)),
		"a ring":       graphtest.Graph(ring),
		"many islands": graphtest.Graph(slices.Concat(aisles, scattered)),
	}
}

// fewPairs has more edges than pairs of items, so trips go by pairs. Its aisles overlap, and each basket keeps to one.
func fewPairs(random *rand.Rand) (baskets [][]int64) {
	for range 12_000 {
		first := 10 * random.Int64N(120)
		var basket []int64
		for range 4 + random.IntN(12) {
			basket = append(basket, first+int64(30*random.Float64()*random.Float64()))
		}
		baskets = append(baskets, basket)
	}
	return baskets
}

// trueAgreement returns the agreement of lists with the exact engine's, on every seventh query, evenly and by sales.
func trueAgreement(t *testing.T, graph *bipartite.Graph, options pixie.Options, request pixie.Request, lists [][]topk.Entry) (anyItem, bySales float64) {
	t.Helper()
	k := request.TopK
	options.Engine, request.TopK = "exact", 4*k
	for item := 3; item < len(lists); item += 7 {
		request.Items = append(request.Items, uint32(item))
	}
	exact := related(t, graph, options, request).Entries
	var shares, sales []float64
	for _, item := range request.Items {
		truth := make([]float64, len(lists))
		for _, entry := range exact[item] {
			truth[entry.Item] = float64(entry.Score)
		}
		shares, sales = append(shares, shareHeld(lists[item], truth, k)), append(sales, float64(graph.ItemBuyers[item]))
	}
	return stat.Mean(shares, nil), stat.Mean(shares, sales)
}

func TestAutoHoldsItsAgreementAndReportsIt(t *testing.T) {
	cases := []struct {
		alpha, target float64
		k             int
	}{{0.5, 0.95, 20}, {0.15, 0.95, 20}, {1, 0.95, 10}, {0.7, 0.98, 60}}
	for name, graph := range shapes() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, c := range cases {
				options, request := pixie.DefaultOptions(), pixie.Request{TopK: c.k}
				options.Alpha, options.Agreement = c.alpha, c.target
				result := related(t, graph, options, request)
				anyItem, bySales := trueAgreement(t, graph, options, request, result.Entries)
				t.Logf("%+v: %.3f and %.3f; %+v", c, anyItem, bySales, result.Agreement)
				if min(anyItem, bySales) < c.target {
					t.Errorf("%+v: the agreement is %.3f and %.3f", c, anyItem, bySales)
				}
				if math.Abs(anyItem-result.Agreement.AnyItem) > 0.025 || math.Abs(bySales-result.Agreement.BySales) > 0.025 {
					t.Errorf("%+v: it reports %+v, but the agreement is %.3f and %.3f", c, result.Agreement, anyItem, bySales)
				}
			}
		})
	}
}

// Where the lists lie beyond the first trip, more effort has to bring them closer, or only whole trips are left.
func TestMoreEffortBringsLongListsOnSparseDataCloser(t *testing.T) {
	graph, options, request := shapes()["sparse"], pixie.DefaultOptions(), pixie.Request{TopK: 50}
	agreementAt := func(effort pixie.Effort) float64 {
		lists, err := newScorer(t, graph, options).RelatedAt(t.Context(), request, effort)
		if err != nil {
			t.Fatal(err)
		}
		return math.Min(trueAgreement(t, graph, options, request, lists))
	}
	little := agreementAt(pixie.Effort{Rank: 64, Candidates: 120, Reach: 48})
	much := agreementAt(pixie.Effort{Rank: 64, Candidates: 240, Reach: 144, Pushes: 192, Rounds: 8})
	if little >= options.Agreement || much < options.Agreement {
		t.Errorf("the agreement goes from %.3f to %.3f", little, much)
	}
}

func TestAutoMakesAFewWholeTripsWhereNoEstimateWillDo(t *testing.T) {
	graph, options := shapes()["sparse"], pixie.DefaultOptions()
	request := pixie.Request{TopK: 20, Filter: pixie.Filter{Listable: make([]bool, graph.Items.Len())}}
	for item := range request.Filter.Listable {
		request.Filter.Listable[item] = item%40 == 39
	}
	result := related(t, graph, options, request)
	agreement := math.Min(trueAgreement(t, graph, options, request, result.Entries))
	if !strings.HasSuffix(result.Agreement.Effort, "whole trips") || agreement < options.Agreement {
		t.Errorf("the effort is %q, and the agreement %.3f", result.Agreement.Effort, agreement)
	}
}

// Decay and quantities make some items very light, and nearly closed off from the rest.
func TestAutoDoesNotMagnifyTheFactorsErrorForLightItems(t *testing.T) {
	const lightItems = 40
	random := rand.New(rand.NewPCG(8, 8))
	baskets := shopBaskets(random, 2000, 6, 120, 70, 0)
	weights := randomWeights(random, baskets)
	for light := range int64(lightItems) {
		baskets = append(baskets, []int64{islandGap + light, 100 + light})
		weight := float32(math.Pow(10, -5*random.Float64()))
		weights = append(weights, []float32{weight, weight / 100})
	}
	graph, options := graphtest.Weighted(baskets, weights), pixie.DefaultOptions()
	lists, err := newScorer(t, graph, options).RelatedAt(t.Context(), pixie.Request{TopK: 20}, pixie.Effort{Rank: 64, Candidates: 60, Reach: 48})
	if err != nil {
		t.Fatal(err)
	}
	for light := range int64(lightItems) {
		if list, want := lists[graphtest.Item(graph, islandGap+light)], graphtest.Item(graph, 100+light); list[0].Item != want || list[1].Score > list[0].Score/5 {
			t.Fatalf("the list starts with %v, and not with item %d far ahead", list[:2], want)
		}
	}
}

func TestAutoAgreesAmongTheAllowedItems(t *testing.T) {
	graph, options := shapes()["aisles"], pixie.DefaultOptions()
	request := pixie.Request{TopK: 20, Filter: pixie.Filter{Listable: make([]bool, graph.Items.Len())}}
	for item := range request.Filter.Listable {
		request.Filter.Listable[item] = item%10 == 9
	}
	lists := related(t, graph, options, request).Entries
	if anyItem, bySales := trueAgreement(t, graph, options, request, lists); min(anyItem, bySales) < options.Agreement {
		t.Errorf("the agreement is %.3f and %.3f", anyItem, bySales)
	}
	if short := slices.IndexFunc(lists, func(list []topk.Entry) bool { return len(list) > 0 && len(list) < 20 }); short >= 0 {
		t.Errorf("item %d has only %d related items", short, len(lists[short]))
	}
}

func TestAutoIsExactInTinyComponentsAndAtATargetOfOne(t *testing.T) {
	graph, options, request := shapes()["many islands"], pixie.DefaultOptions(), pixie.Request{TopK: 5}
	estimated := related(t, graph, options, request)
	options.Agreement = 1
	strict := related(t, graph, options, request)
	options.Engine = "exact"
	exact := related(t, graph, options, request).Entries
	if estimated.Agreement.Sample == 0 || !sameLists(strict.Entries, exact) {
		t.Fatalf("efforts %q and %q: want an estimate, and then the exact lists", estimated.Agreement.Effort, strict.Agreement.Effort)
	}
	sameScore := func(a, b topk.Entry) bool { return math.Abs(float64(a.Score-b.Score)) < 1e-5 }
	for item, want := range exact {
		if onIsland := len(graph.Items.Text(uint32(item))) > 4; onIsland && !slices.EqualFunc(estimated.Entries[item], want, sameScore) {
			t.Fatalf("item %d: got %v, want %v", item, estimated.Entries[item], want)
		}
	}
}

func TestAutoHoldsItsAgreementForHistories(t *testing.T) {
	graph, options := shapes()["aisles"], pixie.DefaultOptions()
	for _, keepOwn := range []bool{false, true} {
		var lists [2][][]topk.Entry
		for i, engine := range []string{"auto", "exact"} {
			options.Engine = engine
			result, err := newScorer(t, graph, options).Recommend(t.Context(), graph.Baskets, pixie.Request{TopK: 20, KeepOwn: keepOwn})
			if err != nil {
				t.Fatal(err)
			}
			lists[i] = result.Entries
		}
		held, all := 0, 0
		for row, exact := range lists[1] {
			for _, want := range exact {
				if all++; slices.ContainsFunc(lists[0][row], func(got topk.Entry) bool { return got.Item == want.Item }) {
					held++
				}
			}
		}
		if share := float64(held) / float64(all); share < options.Agreement {
			t.Errorf("with KeepOwn %v, the agreement is %.3f", keepOwn, share)
		}
	}
}

func BenchmarkRelated(b *testing.B) {
	graph := graphtest.Graph(shopBaskets(rand.New(rand.NewPCG(4, 4)), 200_000, 200, 150, 20, 0))
	for b.Loop() {
		related(b, graph, pixie.DefaultOptions(), pixie.Request{TopK: 20})
	}
}

func BenchmarkCart(b *testing.B) {
	graph := graphtest.Graph(shopBaskets(rand.New(rand.NewPCG(4, 4)), 200_000, 200, 150, 20, 0))
	recommender, err := newScorer(b, graph, pixie.DefaultOptions()).Recommender(b.Context(), pixie.Request{TopK: 20})
	if err != nil {
		b.Fatal(err)
	}
	for basket := 0; b.Loop(); basket = (basket + 7919) % graph.Baskets.Height() {
		items, _ := graph.Baskets.Row(basket)
		if _, err := recommender.Cart(b.Context(), items, nil); err != nil {
			b.Fatal(err)
		}
	}
}
