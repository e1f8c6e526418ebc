package bipartite_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/bipartite"
)

func keepTimes(o *bipartite.Options) { o.KeepTimes = true }

func spelled(t *testing.T, p *bipartite.Purchases, changes ...change) string {
	t.Helper()
	return strings.Join(baskets(must(p.Graph(t.Context(), optionsWith(changes...).Recipe))), " ")
}

func TestOneReadMakesSeveralGraphs(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(7, 8)), 5000)
	p := must(purchasesOf(t, rows, keepTimes))
	for i, changes := range [][]change{{byOrder}, nil, {weight(bipartite.Count)}, {halfLifeOfADay}, {byOrder}} {
		options := optionsWith(changes...)
		if !reflect.DeepEqual(must(p.Graph(t.Context(), options.Recipe)), must(bipartite.FromRecords(t.Context(), options, record(rows...)))) {
			t.Errorf("recipe %d gives another graph than it does alone", i)
		}
	}
}

func TestHistoryHoldsUsersEvenWhenBuyersAreOrders(t *testing.T) {
	p := must(purchasesOf(t, strings.Fields("zoe,a,1 zoe,b,2 10,b,3 10,rare,3 9,a,4,1 9,a,5,-1 ,a,6")))
	recipe := optionsWith(byOrder, func(o *bipartite.Options) { o.MinItemBuyers = 2 }).Recipe
	g := must(p.Graph(t.Context(), recipe))
	history := must(p.History(t.Context(), recipe, g.Items))
	var got []string
	for user := range history.Users.Len() {
		line := history.Users.Text(uint32(user)) + ":"
		items, _ := history.Items.Row(user)
		for _, item := range items {
			line += g.Items.Text(item)
		}
		got = append(got, line)
	}
	if want := []string{"9:", "10:b", "zoe:ab"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNothingAfterACutReachesTheGraph(t *testing.T) {
	p := must(purchasesOf(t, strings.Fields("1,a,1,1,1 1,b,2,1,2 1,u 1,c,3,1,3 1,a,4,-1,4"), keepTimes))
	cut, ok := p.CutForShare(0.5)
	if !ok || !cut.Equal(newYear.Add(3*day)) {
		t.Fatalf("the cut is at %v", cut)
	}
	kept, heldOut := p.SplitAt(cut)
	earlier, between := kept.SplitAt(newYear.Add(2 * day))
	got := []string{spelled(t, kept, halfLifeOfADay), spelled(t, heldOut), spelled(t, earlier), spelled(t, between), spelled(t, p)}
	if want := []string{"[a:0.5 b u:0.5]", "[c]", "[a u]", "[b]", "[b c u]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestACutHoldsOutTheLatestShare(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for _, span := range []int{1, 3, 40, 20_000} {
		var rows []string
		var days []int
		for row := range 300 {
			days = append(days, random.IntN(span))
			rows = append(rows, fmt.Sprintf("%d,a,%d,1,%d", row, row, days[row]))
		}
		slices.Sort(days)
		p := must(purchasesOf(t, rows, keepTimes))
		for share, held := range map[float64]int{0.001: 1, 0.25: 75, 0.5: 150, 1: 300} {
			want := newYear.AddDate(0, 0, days[len(days)-held])
			if cut, _ := p.CutForShare(share); !cut.Equal(want) {
				t.Errorf("a share of %v of %d days: got %v, want %v", share, span, cut, want)
			}
		}
	}
}

func TestAShareIsHeldOutBySeedAlone(t *testing.T) {
	var rows []string
	for user := range 300 {
		for item := range 2 * (1 + user%10) {
			rows = append(rows, fmt.Sprintf("u%d,%d", user, item/2))
		}
	}
	recipe := bipartite.DefaultOptions().Recipe
	split := func(seed uint64) (kept, heldOut *bipartite.Graph) {
		a, b, err := must(purchasesOf(t, rows)).SplitShare(t.Context(), recipe, 0.2, seed)
		if err != nil {
			t.Fatal(err)
		}
		return must(a.Graph(t.Context(), recipe)), must(b.Graph(t.Context(), recipe))
	}
	kept, heldOut := split(1)
	if all := len(rows) / 2; kept.Edges()+heldOut.Edges() != all || kept.Buyers() != 300 || heldOut.Edges() < all/6 || heldOut.Edges() > all/4 {
		t.Errorf("of %d pairs, %d are held out and %d kept, for %d buyers", all, heldOut.Edges(), kept.Edges(), kept.Buyers())
	}
	slices.Reverse(rows)
	if again, _ := split(1); !reflect.DeepEqual(again, kept) {
		t.Error("the rows' order changed the split")
	}
	if other, _ := split(2); reflect.DeepEqual(other, kept) {
		t.Error("the seed changed nothing")
	}
}
