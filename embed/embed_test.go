package embed

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphtest"
)

var methods = []string{Normalized, Adjacency, DeepWalk, Node2Vec, Roles}

// aisleShop returns baskets that mostly keep to one of six aisles. An item's aisle is its id modulo 6.
func aisleShop(buyers, items int) [][]int64 {
	random, baskets := rand.New(rand.NewPCG(1, 2)), make([][]int64, buyers)
	for buyer := range baskets {
		for range 1 + random.IntN(7) {
			aisle := buyer % 6
			if random.IntN(10) == 0 {
				aisle = random.IntN(6)
			}
			baskets[buyer] = append(baskets[buyer], int64(aisle+6*int(math.Pow(random.Float64(), 2)*float64(items/6))))
		}
	}
	return baskets
}

func weightsFor(baskets [][]int64, scale float32) [][]float32 {
	weights := make([][]float32, len(baskets))
	for buyer, basket := range baskets {
		for _, item := range basket {
			weights[buyer] = append(weights[buyer], scale*float32(1+(int(item)+buyer)%3))
		}
	}
	return weights
}

func optionsFor(method string, dimensions int) Options {
	options := DefaultOptions()
	options.Method, options.Dimensions, options.Q = method, dimensions, 2
	return options
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (v *Vectors) named(id string) []float32 {
	item, _ := v.Items.Find(id)
	return v.Of(item)
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func cosine(a, b []float32) float64 { return dot(a, b) / dense.Length(a) / dense.Length(b) }

func requireClose(t *testing.T, got, want []float32) {
	t.Helper()
	difference := slices.Clone(got)
	if dense.AddScaled(difference, -1, want); !(dense.Length(difference) <= 1e-3*dense.Length(want)) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// purchaseMatrix returns a row for each buyer, and the basket that each holds.
func purchaseMatrix(graph *bipartite.Graph) (*mat.Dense, []uint32) {
	matrix, baskets := mat.NewDense(graph.Buyers(), graph.Items.Len(), nil), []uint32{}
	for basket, copies := range graph.Copies {
		items, weights := graph.Baskets.Row(basket)
		for range copies {
			for i, item := range items {
				matrix.Set(len(baskets), int(item), float64(sparse.At(weights, i)))
			}
			baskets = append(baskets, uint32(basket))
		}
	}
	return matrix, baskets
}

func normalize(matrix *mat.Dense, smoothing float64) {
	raw, added := mat.DenseCopyOf(matrix), smoothing*mat.Sum(matrix)
	buyers, items := matrix.Dims()
	matrix.Apply(func(u, i int, weight float64) float64 {
		if weight == 0 {
			return 0
		}
		return weight / math.Sqrt((mat.Sum(raw.RowView(u))+added/float64(buyers))*(mat.Sum(raw.ColView(i))+added/float64(items)))
	}, raw)
}

func TestSingularValuesAndFitMatchDenseSVD(t *testing.T) {
	baskets := aisleShop(400, 90)
	for _, test := range []struct {
		method    string
		smoothing float64
		weights   [][]float32
	}{
		{Adjacency, 0, nil}, {Adjacency, 0, weightsFor(baskets, 1e12)},
		{Normalized, 0, nil}, {Normalized, 0.1, weightsFor(baskets, 1e-12)},
	} {
		graph, options := graphtest.Weighted(baskets, test.weights), optionsFor(test.method, 9)
		options.Smoothing, options.Tolerance = test.smoothing, 1e-6
		model := must(Fit(t.Context(), graph, options))
		matrix, holders := purchaseMatrix(graph)
		if test.method == Normalized {
			normalize(matrix, test.smoothing)
		}
		var svd mat.SVD
		svd.Factorize(matrix, mat.SVDNone)
		all := svd.Values(nil)
		if !floats.EqualFunc(model.SingularValues, all[:9], func(a, b float64) bool { return math.Abs(a/b-1) < 1e-4 }) {
			t.Errorf("%s: singular values %v, want %v", test.method, model.SingularValues, all[:9])
		}

		buyers := model.Buyers(graph.Baskets, graph.Items)
		matrix.Apply(func(u, i int, weight float64) float64 {
			return weight - 2*dot(buyers.Of(holders[u]), model.Of(uint32(i)))
		}, matrix)
		reached, best := 1-math.Pow(matrix.Norm(2), 2)/floats.Dot(all, all), floats.Dot(all[:9], all[:9])/floats.Dot(all, all)
		if math.Abs(model.Fit-best) > 1e-4 || math.Abs(reached-best) > 1e-4 {
			t.Errorf("%s: the fit is said to be %g and is %g, want %g", test.method, model.Fit, reached, best)
		}
	}
}

func TestSameBytesForAnyThreadCount(t *testing.T) {
	graph := graphtest.Graph(aisleShop(8000, 3000))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			options := optionsFor(method, 8)
			options.Samples = 100
			runtime.GOMAXPROCS(1)
			alone := must(Fit(t.Context(), graph, options))
			runtime.GOMAXPROCS(5)
			if !slices.Equal(alone.rows.Values, must(Fit(t.Context(), graph, options)).rows.Values) {
				t.Fatal("the vectors depend on the thread count")
			}
		})
	}
}

func TestDegenerateGraphsGiveFiniteVectors(t *testing.T) {
	var isolated, pairs, alike [][]int64
	everything := make([]int64, 150)
	for i := range int64(150) {
		everything[i] = i
		isolated, pairs, alike = append(isolated, []int64{i}), append(pairs, []int64{i, -1 - i}), append(alike, everything)
	}
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			for _, baskets := range [][][]int64{{{1}}, {{1, 2, 3}}, isolated, pairs, alike} {
				model := must(Fit(t.Context(), graphtest.Graph(baskets), optionsFor(method, 0)))
				if sum := dense.Length(model.rows.Values) + dense.Length(model.context.Values) + model.Fit; !(sum < math.Inf(1)) {
					t.Fatalf("%d baskets like %v give values that are not finite", len(baskets), baskets[0])
				}
				if want := min(64, len(baskets)); model.Dimensions != want {
					t.Fatalf("%d dimensions, want %d", model.Dimensions, want)
				}
			}
		})
	}
}

func TestExplicitExcessIsRefused(t *testing.T) {
	small, large := graphtest.Graph(aisleShop(20, 30)), graphtest.Graph(aisleShop(900, 300))
	for graph, options := range map[*bipartite.Graph]Options{small: optionsFor(Adjacency, 64), large: optionsFor(Roles, 129)} {
		if _, err := Fit(t.Context(), graph, options); fault.KindOf(err) != fault.Config {
			t.Errorf("%s: got %v", options.Method, err)
		}
	}
}

func TestIslandsTakeNoDimensionsAndGetNoNoise(t *testing.T) {
	baskets := aisleShop(900, 120)
	for i := range int64(20) {
		baskets = append(baskets, []int64{1000 + i})
	}
	model := must(Fit(t.Context(), graphtest.Graph(baskets), optionsFor(Normalized, 6)))
	if zeros := model.Zeros(); zeros != 20 || cosine(model.named("0"), model.named("6")) < 0.9 {
		t.Fatalf("%d zero vectors, want the 20 islands' and one aisle's items alike", zeros)
	}
}

func TestMirroredTwinsHaveEqualRoles(t *testing.T) {
	baskets := aisleShop(300, 90)
	for _, basket := range slices.Clone(baskets) {
		mirrored := make([]int64, len(basket))
		for i, item := range basket {
			mirrored[i] = -1 - item
		}
		baskets = append(baskets, mirrored)
	}
	graph := graphtest.Graph(baskets)
	model := must(Fit(t.Context(), graph, optionsFor(Roles, 0)))
	for _, basket := range baskets {
		requireClose(t, model.Of(graphtest.Item(graph, basket[0])), model.Of(graphtest.Item(graph, -1-basket[0])))
	}
	if alike := cosine(model.Of(0), model.Of(uint32(graph.Items.Len()-1))); alike > 0.8 {
		t.Errorf("the bestseller and the rarest item have a cosine of %g", alike)
	}
}

func TestFoldingInAKnownItemReturnsItsVector(t *testing.T) {
	graph := graphtest.Graph(aisleShop(600, 150))
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			model := must(Fit(t.Context(), graph, optionsFor(method, 10)))
			must(model.Align(&must(Fit(t.Context(), graph, optionsFor(Adjacency, 10))).Vectors))
			model = reloaded(t, model)
			projected := must(model.method().project(t.Context(), graph))
			for item := range projected.Height {
				requireClose(t, projected.Row(item)[:10], model.Matrix(graph.Items).Row(item)[:10])
			}
		})
	}
}

func TestNewItemsFoldInBesideTheirLikes(t *testing.T) {
	baskets := aisleShop(900, 150)
	before := graphtest.Graph(baskets)
	for _, basket := range baskets {
		for i, item := range basket {
			if item == 7 {
				basket[i] = 500
			}
		}
	}
	after := graphtest.Graph(baskets)
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			model := must(Fit(t.Context(), before, optionsFor(method, 6)))
			folded := must(model.FoldIn(t.Context(), after))
			if alike := cosine(folded.named("500"), model.named("7")); !(alike > 0.95) {
				t.Errorf("an item with the same buyers has a cosine of %g", alike)
			}
			for _, id := range []string{"7", "8"} {
				if !slices.Equal(folded.named(id), model.named(id)) {
					t.Errorf("item %s did not keep its vector", id)
				}
			}
		})
	}
}

func TestAlignedVectorsSurviveASmallChange(t *testing.T) {
	baskets := aisleShop(3000, 300)
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			earlier := must(Fit(t.Context(), graphtest.Graph(baskets), optionsFor(method, 6)))
			graph := graphtest.Graph(baskets[30:])
			model := must(Fit(t.Context(), graph, optionsFor(method, 6)))
			affinity := func() float64 { return dot(model.Buyers(graph.Baskets, graph.Items).Of(900), model.Of(3)) }
			before := affinity()
			if alignment := must(model.Align(&earlier.Vectors)); alignment.MedianCosine < 0.95 || alignment.Items != 300 {
				t.Errorf("got %+v", alignment)
			}
			if alike := cosine(model.named("5"), earlier.named("5")); alike < 0.95 {
				t.Errorf("a bestseller's cosine is %g", alike)
			}
			if after := affinity(); math.Abs(after/before-1) > 1e-3 {
				t.Errorf("a buyer's affinity went from %g to %g", before, after)
			}
		})
	}
}

func TestDefaultDimensionsAlignAsASmallShopGrowsAndShrinks(t *testing.T) {
	for _, method := range methods {
		earlier := &must(Fit(t.Context(), graphtest.Graph(aisleShop(10, 300)), optionsFor(method, 0))).Vectors
		for _, night := range []struct{ buyers, dimensions int }{{11, 11}, {30, 30}, {12, 30}, {200, 64}, {40, 64}} {
			graph := graphtest.Graph(aisleShop(night.buyers, 300))
			model := must(Fit(t.Context(), graph, optionsFor(method, 0)))
			affinity := func() float64 {
				return dot(model.Buyers(graph.Baskets, graph.Items).Of(0), model.Of(graph.Baskets.Columns[0]))
			}
			before := affinity()
			if alignment := must(model.Align(earlier)); model.Dimensions != night.dimensions || alignment.MedianCosine < 0.7 {
				t.Errorf("%s, %+v: got %d dimensions and %+v", method, night, model.Dimensions, alignment)
			}
			if after := affinity(); math.Abs(after/before-1) > 1e-3 {
				t.Errorf("%s, %+v: a buyer's affinity went from %g to %g", method, night, before, after)
			}
			earlier = &reloaded(t, model).Vectors
		}
	}
}

func TestSignsDoNotDependOnTheSeed(t *testing.T) {
	graph, options := graphtest.Graph(aisleShop(900, 150)), optionsFor(Adjacency, 4)
	options.Tolerance = 1e-7
	first := must(Fit(t.Context(), graph, options))
	options.Seed++
	requireClose(t, must(Fit(t.Context(), graph, options)).rows.Values, first.rows.Values)
}

func TestAlignRefusesUnrelatedVectors(t *testing.T) {
	model := must(Fit(t.Context(), graphtest.Graph(aisleShop(100, 30)), optionsFor(Adjacency, 2)))
	strangers := must(Fit(t.Context(), graphtest.Graph([][]int64{{-1}, {-2}}), optionsFor(Adjacency, 2)))
	for _, earlier := range []*Vectors{newVectors(model.Items, 3), &strangers.Vectors} {
		if _, err := model.Align(earlier); fault.KindOf(err) != fault.Data {
			t.Errorf("got %v", err)
		}
	}
	unsized := must(Fit(t.Context(), graphtest.Graph(aisleShop(900, 300)), optionsFor(Adjacency, 0)))
	longer := must(Fit(t.Context(), graphtest.Graph(aisleShop(900, 300)), optionsFor(Adjacency, 65)))
	if _, err := unsized.Align(&longer.Vectors); fault.KindOf(err) != fault.Data {
		t.Errorf("vectors that no default gives: got %v", err)
	}
}

func TestAttributesPlaceAnUnsoldItem(t *testing.T) {
	listed := graphtest.Graph([][]int64{{0, 6, 12, 1, 7, 13, 900, 901}}).Items // in the order of their ids
	aisles := Attribute{Values: []uint32{1, 2, 1, 2, 1, 2, 1, 0}, Weight: 1}
	graph := must(WithAttributes(t.Context(), graphtest.Graph(aisleShop(900, 150)), listed, []Attribute{aisles}))
	for _, method := range []string{Normalized, Adjacency, DeepWalk} {
		model := must(Fit(t.Context(), graph, optionsFor(method, 6)))
		own, other := cosine(model.named("900"), model.named("18")), cosine(model.named("900"), model.named("19"))
		if !(own > 0.8 && other < 0.5) || dense.Length(model.named("901")) != 0 {
			t.Errorf("%s: cosines of %g with its own aisle and %g with another", method, own, other)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	graph := graphtest.Graph(aisleShop(200_000, 30_000))
	for _, method := range methods {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				must(Fit(b.Context(), graph, optionsFor(method, 0)))
			}
		})
	}
}
