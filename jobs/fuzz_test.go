package jobs

import (
	"math"
	"strings"
	"testing"

	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/internal/input"
)

func FuzzTeleport(f *testing.F) {
	nodes := graphtest.Graph([][]int64{{1, 2}}).Items
	f.Add("2=0.5")
	f.Fuzz(func(t *testing.T, text string) {
		if node, weight, err := input.ParseTeleport(text, nodes); err == nil && (!strings.HasPrefix(text, nodes.Text(node)) || !(weight >= 0) || math.IsInf(weight, 1)) {
			t.Errorf("got node %s and weight %g", nodes.Text(node), weight)
		}
	})
}
