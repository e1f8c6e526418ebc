package embed

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/graphtest"
)

// closedForm returns the items' block of DeepWalk's matrix, from the adjacency over items and buyers.
func closedForm(graph *bipartite.Graph, window int, negatives float64) *mat.Dense {
	purchases, _ := purchaseMatrix(graph)
	buyers, items := purchases.Dims()
	nodes := items + buyers
	adjacency := mat.NewDense(nodes, nodes, nil)
	adjacency.Apply(func(r, c int, _ float64) float64 {
		if (r < items) == (c < items) {
			return 0
		}
		return purchases.At(max(r, c)-items, min(r, c))
	}, adjacency)
	degree := func(node int) float64 { return mat.Sum(adjacency.RowView(node)) }

	var step, power, logs mat.Dense
	step.Apply(func(r, _ int, weight float64) float64 { return weight / degree(r) }, adjacency)
	sum := mat.NewDense(nodes, nodes, nil)
	for r := 1; r <= window; r++ {
		power.Pow(&step, r)
		sum.Add(sum, &power)
	}
	scale := mat.Sum(adjacency) / (negatives * float64(window))
	logs.Apply(func(_, c int, visits float64) float64 { return math.Log(max(1, scale*visits/degree(c))) }, sum.Slice(0, items, 0, items))
	return &logs
}

func samplingError(t *testing.T, graph *bipartite.Graph, options Options) float64 {
	t.Helper()
	sampled, difference := must(logMatrix(t.Context(), graph, options)), closedForm(graph, options.Window, options.Negatives)
	norm := difference.Norm(2)
	for r := range sampled.Height() {
		columns, values := sampled.Row(r)
		for i, c := range columns {
			difference.Set(r, int(c), difference.At(r, int(c))-float64(values[i]))
		}
	}
	return difference.Norm(2) / norm
}

func TestSampledMatrixConvergesToClosedForm(t *testing.T) {
	baskets := aisleShop(70, 24)
	for _, graph := range []*bipartite.Graph{graphtest.Graph(baskets), graphtest.Weighted(baskets, weightsFor(baskets, 1))} {
		for _, method := range []string{DeepWalk, Node2Vec} {
			options := DefaultOptions()
			options.Method, options.Window, options.Negatives, options.Samples = method, 5, 1.5, 2000
			rough := samplingError(t, graph, options)
			options.Samples *= 100
			if fine := samplingError(t, graph, options); fine > rough/5 || fine > 0.01 {
				t.Errorf("%s: 100 times the samples took the error from %g to %g", method, rough, fine)
			}
		}
	}
}

func TestOnlyNode2VecHeedsItsBias(t *testing.T) {
	graph, options := graphtest.Graph(aisleShop(70, 24)), DefaultOptions()
	options.P, options.Samples = 0.2, 20_000
	for method, biased := range map[string]bool{DeepWalk: false, Node2Vec: true} {
		options.Method = method
		if distance := samplingError(t, graph, options); distance > 0.1 != biased {
			t.Errorf("%s is %g away from DeepWalk's closed form", method, distance)
		}
	}
}
