package pagerank_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/pixie/pagerank"
)

var methods = []string{pagerank.Power, pagerank.GaussSeidel, pagerank.Push}

func optionsFor(method string, damping float64) pagerank.Options {
	options := pagerank.DefaultOptions()
	options.Method, options.Damping = method, damping
	return options
}

func rank(tb testing.TB, graph pagerank.Graph[float64], teleport pagerank.Vector, options pagerank.Options) pagerank.Ranking {
	tb.Helper()
	ranking, err := pagerank.Rank(tb.Context(), graph, teleport, options)
	if err != nil {
		tb.Fatalf("%+v: %v", options, err)
	}
	return ranking
}

func requireWithinBound(t *testing.T, got pagerank.Ranking, want []float64, options pagerank.Options) {
	t.Helper()
	if off := distance(got.Scores, want); !(off <= got.Bound+rounding && got.Bound <= options.Tolerance) {
		t.Fatalf("%+v: off by %g under a bound of %g\n got %v\nwant %v", options, off, got.Bound, got.Scores, want)
	}
	if sum := floats.Sum(got.Scores); math.Abs(sum-1) > rounding {
		t.Fatalf("%+v: the scores sum to %v", options, sum)
	}
}

func TestTextbookCases(t *testing.T) {
	y, a := []float64{1, 1, 0}, []float64{1, 0, 1}
	for name, c := range map[string]struct {
		m       []float64
		damping float64
		methods []string
		want    []float64
	}{
		"no teleports":           {[]float64{0, 1, 0}, 1, methods[:2], []float64{2. / 5, 2. / 5, 1. / 5}},
		"spider trap":            {[]float64{0, 0, 1}, 0.8, methods, []float64{7. / 33, 5. / 33, 21. / 33}},
		"dead end":               {[]float64{0, 0, 0}, 0.8, methods, []float64{35. / 81, 25. / 81, 21. / 81}},
		"dead end, no teleports": {[]float64{0, 0, 0}, 1, methods[:2], []float64{6. / 13, 4. / 13, 3. / 13}},
		"only teleports":         {[]float64{0, 0, 1}, 0, methods, []float64{1. / 3, 1. / 3, 1. / 3}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, method := range c.methods {
				options := optionsFor(method, c.damping)
				requireWithinBound(t, rank(t, graphOf(y, a, c.m), pagerank.Vector{}, options), c.want, options)
			}
		})
	}
}

func TestEveryMethodIsWithinItsBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		graph, rows := randomGraph(random)
		even := toOne(expand(pagerank.Even(len(rows)), len(rows)))
		teleport, source := pagerank.Vector{}, even
		if random.IntN(3) > 0 {
			teleport = randomVector(random, len(rows))
			source = toOne(expand(teleport, len(rows)))
		}
		options := optionsFor("", 0.98*random.Float64())
		options.Tolerance = math.Pow(10, -1-9*random.Float64())
		for deadEnds, patch := range map[string][]float64{pagerank.ToTeleport: source, pagerank.ToEveryone: even} {
			want := solveDense(t, rowsToOne(rows), patch, source, options.Damping)
			for _, method := range methods {
				options.Method, options.DeadEnds = method, deadEnds
				requireWithinBound(t, rank(t, graph, teleport, options), want, options)
			}
		}
	}
}

func TestUndampedRanksAreWithinTheirBound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	certified := 0
	for range 200 {
		graph, rows := randomGraph(random)
		teleport := randomVector(random, len(rows))
		source := toOne(expand(teleport, len(rows)))
		options := optionsFor(methods[random.IntN(2)], 1)
		options.Tolerance = 0.01
		got, err := pagerank.Rank(t.Context(), graph, teleport, options)
		if err != nil {
			continue
		}
		certified++
		want := solveDense(t, rowsToOne(rows), source, source, 1-1e-9)
		if off := distance(got.Scores, want); !(off <= got.Bound+1e-5) {
			t.Fatalf("%s is off by %g under a bound of %g", options.Method, off, got.Bound)
		}
	}
	if certified < 150 {
		t.Errorf("only %d of 200 graphs were certified", certified)
	}
}

func TestPowerIterationShrinksItsErrorByTheDamping(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		graph, rows := randomGraph(random)
		teleport := randomVector(random, len(rows))
		source := toOne(expand(teleport, len(rows)))
		options := optionsFor(pagerank.Power, 0.3+0.6*random.Float64())
		want := solveDense(t, rowsToOne(rows), source, source, options.Damping)

		// A tolerance just under one iteration's bound stops the run at the next.
		before, iteration := distance(source, want), 0
		for options.Tolerance = 0.999; options.Tolerance > 1e-9; {
			got := rank(t, graph, teleport, options)
			off := distance(got.Scores, want)
			if allowed := before * math.Pow(options.Damping, float64(got.Iteration-iteration)); off > allowed+rounding {
				t.Fatalf("iteration %d is off by %g, after %g at iteration %d", got.Iteration, off, before, iteration)
			}
			before, iteration, options.Tolerance = off, got.Iteration, got.Bound*0.999
		}
	}
}

func TestLargeGraphRanksAlikeByEveryMethodAndThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	graph := longTailed(40_000)
	rankings := map[string]pagerank.Ranking{}
	for _, method := range methods {
		runtime.GOMAXPROCS(1)
		rankings[method] = rank(t, graph, pagerank.Vector{}, optionsFor(method, 0.7))
		runtime.GOMAXPROCS(3)
		got, power := rank(t, graph, pagerank.Vector{}, optionsFor(method, 0.7)), rankings[pagerank.Power]
		if !slices.Equal(got.Scores, rankings[method].Scores) {
			t.Errorf("%s depends on the thread count", method)
		}
		if off := distance(got.Scores, power.Scores); off > got.Bound+power.Bound {
			t.Errorf("%s is %g from power iteration", method, off)
		}
	}
	if fast, slow := rankings[pagerank.GaussSeidel].Iteration, rankings[pagerank.Power].Iteration; fast >= slow {
		t.Errorf("Gauss-Seidel took %d sweeps, and power iteration %d", fast, slow)
	}
}

func TestGraphOfSeveralBlocksRanksAsByPush(t *testing.T) {
	graph := longTailed(550_000)
	for i := range graph.Out.Columns {
		graph.Out.Values = append(graph.Out.Values, float64(1+i%3))
	}
	graph.In = nil
	swept := rank(t, graph, pagerank.Vector{}, optionsFor(pagerank.GaussSeidel, 0.1))
	pushed := rank(t, graph, pagerank.Vector{}, optionsFor(pagerank.Push, 0.1))
	if off := distance(swept.Scores, pushed.Scores); off > swept.Bound+pushed.Bound {
		t.Errorf("the two differ by %g", off)
	}
}

func TestTraceSeesEveryIteration(t *testing.T) {
	for _, method := range methods {
		var steps []pagerank.Step
		options := optionsFor(method, 0.85)
		options.Trace = func(step pagerank.Step) { steps = append(steps, step) }
		got := rank(t, longTailed(50), pagerank.Vector{}, options)
		if len(steps) != got.Iteration || steps[len(steps)-1] != got.Step {
			t.Errorf("%s ended at %+v, but traced %+v", method, got.Step, steps)
		}
	}
}

func TestRefusals(t *testing.T) {
	type graph = pagerank.Graph[float64]
	type vector = pagerank.Vector
	pair := graphOf([]float64{1, 1}, []float64{1, 0})
	weighing := func(weight float64) graph { return graphOf([]float64{weight, weight}, []float64{1, 0}) }
	for name, c := range map[string]struct {
		graph      graph
		teleport   vector
		damping    float64
		iterations int
		kind       fault.Kind
		says       string
	}{
		"no nodes":          {graph{}, vector{}, 0.85, 99, fault.Data, "no nodes"},
		"negative weight":   {weighing(-1), vector{}, 0.85, 99, fault.Data, "negative"},
		"NaN weight":        {weighing(math.NaN()), vector{}, 0.85, 99, fault.Data, "NaN"},
		"infinite weight":   {weighing(math.Inf(1)), vector{}, 0.85, 99, fault.Data, "infinite"},
		"overflowing sum":   {weighing(math.MaxFloat64), vector{}, 0.85, 99, fault.Data, "rescale"},
		"zero bias":         {graph{Out: pair.Out, Bias: []float64{1, 0}}, vector{}, 0.85, 99, fault.Data, "bias"},
		"unknown teleport":  {pair, vector{Nodes: []uint32{2}}, 0.85, 99, fault.Data, "unknown"},
		"zero teleport":     {pair, vector{Nodes: []uint32{1}, Values: []float64{0}}, 0.85, 99, fault.Data, "above 0"},
		"damping above one": {pair, vector{}, 1.1, 99, fault.Config, "damping"},
		"two undamped webs": {graphOf([]float64{1, 0}, []float64{0, 1}), vector{}, 1, 99, fault.Config, "below 1"},
		"few iterations":    {pair, vector{}, 0.85, 1, fault.Config, "not converged"},
	} {
		for _, method := range methods {
			options := optionsFor(method, c.damping)
			options.MaxIterations = c.iterations
			_, err := pagerank.Rank(t.Context(), c.graph, c.teleport, options)
			if fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%s, by %s: got %v", name, method, err)
			}
		}
	}
}

func TestRankStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range methods {
		if _, err := pagerank.Rank(ctx, longTailed(50), pagerank.Vector{}, optionsFor(method, 0.85)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func BenchmarkRank(b *testing.B) {
	graph := longTailed(1_000_000)
	for _, method := range methods {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(rank(b, graph, pagerank.Vector{}, optionsFor(method, 0.85)).Iteration), "iterations")
			}
		})
	}
}
