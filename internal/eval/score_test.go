package eval

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/internal/settings"
)

// sixItems numbers items 0 to 5 as themselves.
var sixItems = graphtest.Graph([][]int64{{0, 1, 2, 3, 4, 5}}).Items

// repeated returns a matrix that has each row so many times.
func repeated(times int, rows ...[]uint32) *sparse.Matrix[float32] {
	m := &sparse.Matrix[float32]{Width: sixItems.Len(), Starts: []uint32{0}}
	for _, row := range slices.Repeat(rows, times) {
		m.Columns = append(m.Columns, row...)
		m.Starts = append(m.Starts, uint32(len(m.Columns)))
	}
	return m
}

func holdout(t *testing.T, task Task, kept, heldOut *sparse.Matrix[float32]) *Holdout {
	t.Helper()
	options := settings.Defaults[Options]()
	options.Task = task
	h, err := newHoldout(split{sixItems, kept, heldOut}, options, 2)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func listsOf(lists ...[]uint32) [][]topk.Entry {
	entries := make([][]topk.Entry, len(lists))
	for owner, list := range lists {
		for _, item := range list {
			entries[owner] = append(entries[owner], topk.Entry{Item: item})
		}
	}
	return entries
}

func expect(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-6) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestItemListsWorkedByHand(t *testing.T) {
	// One kind of buyer kept 0 and 1, and holds out 2 and 5. The other kept 2, and holds out 0.
	h := holdout(t, Items, repeated(50, []uint32{0, 1}, []uint32{2}), repeated(50, []uint32{2, 5}, []uint32{0}))
	// The first finds 2 in second place on page 0, and nothing within k on page 1. The other finds 0 first.
	score := h.score("", listsOf([]uint32{1, 2}, []uint32{0, 3, 5}, []uint32{0}), sixItems)
	second, total := 1/math.Log2(3), score.Segments[all]
	expect(t, "recall", total.Recall.Value, (0.25+1)/2)
	expect(t, "its margin", total.Recall.High-total.Recall.Value, 1.96*0.375/math.Sqrt(99))
	expect(t, "NDCG", total.NDCG.Value, (second/(1+second)/2+1)/2)
	expect(t, "hit rate", total.HitRate.Value, (0.5+1)/2)
	expect(t, "coverage", total.Coverage, 1)
	expect(t, "popularity", score.Popularity.Value, ((50.0+25)/2+50)/(25+50))
	expect(t, "the head's recall", score.Segments[head].Recall.Value, 1)
	expect(t, "the head's exposure", score.Segments[head].Exposure, 2.0/5)
	expect(t, "the tail's recall", score.Segments[tail].Recall.Value, 0.25)
	if got := score.Segments[middle]; got.Recall != nil || got.Buyers != 0 {
		t.Errorf("nobody holds out item 1, but the middle is %+v", got)
	}
}

func TestUserListsWorkedByHand(t *testing.T) {
	h := holdout(t, Users, repeated(60, []uint32{0}, nil), repeated(60, []uint32{1, 2, 3}, []uint32{1}))
	if len(h.rows) != 60 {
		t.Fatalf("%d users are judged, want the 60 with a past", len(h.rows))
	}
	hit := h.score("hit", listsOf(slices.Repeat([][]uint32{{3, 4}}, 60)...), sixItems)
	expect(t, "recall", hit.Recall().Value, 1.0/3)
	expect(t, "NDCG", hit.Segments[all].NDCG.Value, 1/(1+1/math.Log2(3)))

	miss := h.score("miss", make([][]topk.Entry, 60), sixItems)
	expect(t, "the most that no hits can hide", miss.Recall().High, 3.0/60)
	lucky := h.score("lucky", listsOf(slices.Repeat([][]uint32{{3}}, 6)...), sixItems)
	got := []Verdict{hit.Compare(miss).Verdict, miss.Compare(hit).Verdict, hit.Compare(new(*hit)).Verdict, lucky.Compare(miss).Verdict}
	if want := []Verdict{Better, Worse, Noise, Noise}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNewOrdersPredictThemselves(t *testing.T) {
	h := holdout(t, Items, repeated(200, []uint32{0, 1}, nil), repeated(200, nil, []uint32{0, 1, 2}))
	score := h.score("", listsOf([]uint32{1, 2}, []uint32{0}), sixItems)
	expect(t, "recall", score.Recall().Value, (1+0.5+0)/3)
}

func TestTooFewBuyers(t *testing.T) {
	_, err := newHoldout(split{sixItems, repeated(49, []uint32{0}), repeated(49, []uint32{1})}, settings.Defaults[Options](), 2)
	if fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), "too little data") {
		t.Errorf("got %v", err)
	}
}

func TestBaselinesWorkedByHand(t *testing.T) {
	// Item 1 shares two buyers with the bestseller 0, which has nine, and one with item 2, which has one.
	graph := graphtest.Graph(append(slices.Repeat([][]int64{{0}}, 7), []int64{0, 1}, []int64{0, 1}, []int64{1, 2}))
	b := baselines{graph, topk.NewOrder(graph.Items.Places())}
	counts, cosine, err := b.related(t.Context(), 2)
	if err != nil || len(counts[1]) != 2 || counts[1][0] != (topk.Entry{Item: 0, Score: 2}) || len(cosine[1]) != 2 || cosine[1][0].Item != 2 {
		t.Fatalf("got %v, %v and %v", counts, cosine, err)
	}
	expect(t, "the cosine", float64(cosine[1][0].Score), 1/math.Sqrt(3))
	if lists, _ := b.votes(t.Context(), [][]uint32{{0, 2}}, counts, 2); !slices.Equal(lists[0], []topk.Entry{{Item: 1, Score: 3}}) {
		t.Errorf("the votes of 0 and 2 are %v", lists)
	}
	if lists := b.bestsellers([][]uint32{{1}}, 2); !slices.Equal(lists[0], []topk.Entry{{Item: 0, Score: 9}, {Item: 2, Score: 1}}) {
		t.Errorf("the bestsellers beside 1 are %v", lists)
	}
}

func TestJoinMatchesByID(t *testing.T) {
	named := func(id ...int64) *bipartite.Graph { return graphtest.Graph([][]int64{id}) }
	kept := &bipartite.History{Users: named(7, 8).Items, Items: repeated(1, []uint32{0}, []uint32{1})}
	heldOut := &bipartite.History{Users: named(8, 9).Items, Items: repeated(1, []uint32{0, 1}, []uint32{0})}
	parts := join(kept, sixItems, heldOut, named(4, 99).Items)
	if got := parts.heldOut; !slices.Equal(got.Starts, []uint32{0, 0, 2, 3}) || !slices.Equal(got.Columns, []uint32{4, 6, 4}) || parts.kept.Len(2) != 0 {
		t.Errorf("got %+v and %+v", parts.kept, got)
	}
}
