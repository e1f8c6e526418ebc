package walker

import (
	"testing"

	"github.com/alsobought/alsobought/internal/graphtest"
)

func TestTripMatchesTheStagedOne(t *testing.T) {
	graph := graphtest.Graph(graphtest.UsualShop(5000).Baskets())
	tables, err := NewTables(t.Context(), graph.Baskets, graph.Holders, graph.Copies, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	fast, staged := tables.NewWalker(), tables.NewWalker()
	fast.begin(0, 7)
	staged.begin(0, 7)
	for _, walks := range []int{cohort, 0, 1, 31, 32, 65, 1000, cohort} {
		fast.trip(walks)
		if staged.stagedTrip(walks); fast.items != staged.items {
			t.Fatalf("%d walks ended on different items", walks)
		}
	}
}
