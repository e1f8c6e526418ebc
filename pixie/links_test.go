package pixie_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/graphtest"
	"github.com/alsobought/alsobought/pixie"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

// weightedRing returns a graph in which each basket holds a few neighbouring items, and its round trips as a dense matrix.
func weightedRing(items int, basketBias float64) (*bipartite.Graph, *mat.Dense) {
	random := rand.New(rand.NewPCG(1, 2))
	var baskets [][]int64
	var weights [][]float32
	for first := range items {
		var basket []int64
		var weight []float32
		for next := range 2 + random.IntN(4) {
			basket, weight = append(basket, int64((first+next)%items)), append(weight, 0.5+random.Float32())
		}
		for range 1 + random.IntN(3) {
			baskets, weights = append(baskets, basket), append(weights, weight)
		}
	}
	graph := graphtest.Weighted(baskets, weights)

	trips := mat.NewDense(items, items, nil)
	for basket, buyers := range graph.Copies {
		held, weights := graph.Baskets.Row(basket)
		row := mat.NewVecDense(items, nil)
		for i, item := range held {
			row.SetVec(int(item), float64(weights[i]))
		}
		trips.RankOne(trips, float64(buyers)*math.Pow(mat.Sum(row), basketBias-1), row, row)
	}
	for item := range items {
		floats.Scale(1/floats.Sum(trips.RawRowView(item)), trips.RawRowView(item))
	}
	return graph, trips
}

// dampedVisits returns (1−d)·source·Σ (d·trips)ᵗ.
func dampedVisits(trips *mat.Dense, source []float64, damping float64) []float64 {
	visits, walkers := make([]float64, len(source)), mat.NewVecDense(len(source), source)
	for share := 1 - damping; share > 1e-16; share *= damping {
		floats.AddScaled(visits, share, walkers.RawVector().Data)
		var next mat.VecDense
		next.MulVec(trips.T(), walkers)
		walkers = &next
	}
	return visits
}

func TestItemPageRankIsWithinItsBound(t *testing.T) {
	const items = 40
	graph, trips := weightedRing(items, pixie.DefaultOptions().BasketBias)
	scorer, err := pixie.New(t.Context(), graph, pixie.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	for _, teleport := range []pagerank.Vector{{}, {Nodes: []uint32{7}}} {
		source := make([]float64, items)
		if teleport.Nodes == nil {
			floats.AddConst(1./items, source)
		} else {
			source[7] = 1
		}
		for _, method := range []string{pagerank.Power, pagerank.GaussSeidel, pagerank.Push} {
			for _, tolerance := range []float64{0.1, 1e-9} {
				options := pagerank.DefaultOptions()
				options.Method, options.Tolerance = method, tolerance
				got, err := scorer.PageRank(t.Context(), teleport, options)
				if err != nil {
					t.Fatal(err)
				}
				off := floats.Distance(got.Scores, dampedVisits(trips, source, options.Damping), 1)
				if !(off <= got.Bound && got.Bound <= tolerance) {
					t.Errorf("%s from %v is off by %g under a bound of %g", method, teleport.Nodes, off, got.Bound)
				}
			}
		}
	}
}
