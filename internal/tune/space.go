package tune

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/seq"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/pixie"
)

// space is the settings that could matter to these purchases.
type space struct {
	*tuner

	items   int
	filters bool // whether to try sharpening and a projection
	sweeps  bool // whether users' trials score every item, and share that work
}

func (t *tuner) newSpace(graph *bipartite.Graph) space {
	engine, forUsers := t.current.Walk.Engine, t.validation.Task == eval.Users
	canFilter := engine == "auto" || engine == "exact"
	return space{
		tuner: t, items: graph.Items.Len(),
		filters: canFilter && (t.Spectral == "on" || t.Spectral == "auto" && forUsers && isSmall(graph)),
		sweeps:  canFilter && forUsers && !t.current.Recommend.IncludeBought && (t.Spectral == "on" || isSmall(graph)),
	}
}

// stages returns the current value of each key, and the stages in which to search them.
// The projection comes last, since any other graph would need a new factor.
func (s space) stages() (eval.Settings, [][]eval.Axis) {
	walk := s.current.Walk
	current := eval.Settings{}
	for _, key := range settings.Keys("", &s.current.Settings) {
		current[key.Name] = spelled(key.Value.Interface())
	}
	// A trial that shares its walk with the others is nearly free.
	reach := 1
	if s.sweeps {
		reach = 2
	}
	alpha := ladder(eval.AlphaKey, 2, walk.Alpha, 0.25, 0.35, 0.5, 0.75, 1)
	penalty := ladder("walk.popularity_penalty", reach, walk.PopularityPenalty, -0.5, -0.35, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1)
	basket := ladder("walk.basket_bias", 1, walk.BasketBias, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5)
	history := ladder("walk.history_bias", 1, walk.HistoryBias, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1)
	sharpening := ladder("walk.sharpening", 2, walk.Sharpening, 0, 1, 2, 4, 6, 10, 16)
	weight := ladder("walk.projection_weight", 2, walk.ProjectionWeight, 0.03, 0.1, 0.2, 0.3, 0.5, 0.8, 1.3, 2)
	rank := ladder("walk.projection_rank", 3, walk.ProjectionRank, slices.DeleteFunc([]int{0, 16, 64, 256, 512}, func(rank int) bool {
		return rank > s.items/4
	})...)
	weight.Needs = rank.Key

	stages := [][]eval.Axis{s.recipeAxes()}
	if walk.Engine != pixie.Embedding {
		stages[0] = append(stages[0], penalty, alpha, basket)
	}
	if s.validation.Task == eval.Users {
		stages[0] = append(stages[0], history)
	}
	if s.filters {
		stages[0] = append(stages[0], sharpening)
		// A projection does the work of the later trips, and calls for more sharpening, but only all at once.
		leap := rank
		leap.Reach, leap.Also = 1, eval.Settings{alpha.Key: "1", basket.Key: "0.25", sharpening.Key: "2"}
		polish := []eval.Axis{weight, sharpening, penalty}
		stages = append(stages, []eval.Axis{rank}, polish, []eval.Axis{leap}, slices.Clone(polish))
	}
	searched := eval.Settings{}
	for i := range stages {
		stages[i] = slices.DeleteFunc(stages[i], func(axis eval.Axis) bool { return slices.Contains(s.Fixed, axis.Key) })
		for _, axis := range stages[i] {
			searched[axis.Key] = current[axis.Key]
		}
	}
	return searched, stages
}

// recipeAxes returns the ways in which these purchases can make another graph.
func (s space) recipeAxes() (axes []eval.Axis) {
	recipe, kept := s.current.Input.Recipe, s.validation.Kept
	if kept.HasTimes() {
		axes = append(axes, halfLives(kept, recipe.HalfLife))
	}
	if kept.HasOrders() && s.columns.UserColumn != "" {
		axes = append(axes, ladder("input.group_by", 1, recipe.GroupBy, bipartite.ByOrder, bipartite.ByUser))
	}
	weights := []bipartite.Weighting{bipartite.Presence}
	if s.repeats {
		weights = append(weights, bipartite.LogCount)
	}
	if s.columns.QuantityColumn != "" {
		weights = append(weights, bipartite.LogQuantity)
	}
	if axis := ladder("input.weight", len(weights), recipe.Weight, weights...); len(axis.Values) > 1 {
		axes = append(axes, axis)
	}
	return axes
}

// halfLives goes from no decay down to a hundredth of the purchases' span.
func halfLives(purchases *bipartite.Purchases, current time.Duration) eval.Axis {
	oldest, _ := purchases.CutForShare(1)
	newest, _ := purchases.CutForShare(0)
	spans := []time.Duration{0}
	for _, parts := range []time.Duration{2, 6, 15, 40, 100} {
		span := newest.Sub(oldest) / parts
		spans = append(spans, cmp.Or(span.Truncate(24*time.Hour), span.Truncate(time.Hour)))
	}
	axis := ladder("input.half_life", 2, current, spans...)
	slices.Reverse(axis.Values[1:])
	return axis
}

// ladder returns an axis over the values and the current one, in rising order.
func ladder[T cmp.Ordered](key string, reach int, current T, values ...T) eval.Axis {
	axis := eval.Axis{Key: key, Reach: reach}
	for _, value := range seq.Distinct(append(values, current)) {
		axis.Values = append(axis.Values, spelled(value))
	}
	return axis
}

// spelled returns a key's value as a flag takes it.
func spelled(value any) string {
	return fmt.Sprint(settings.Key{Value: reflect.ValueOf(value)}.Plain())
}

// isSmall reports whether scoring every item for every buyer takes minutes at most.
func isSmall(graph *bipartite.Graph) bool {
	const perItem, limit = 100, 1e12 // An item costs a projection about as much as so many edges cost the trips.
	return float64(graph.Buyers())*float64(graph.Edges()+perItem*graph.Items.Len()) <= limit
}

func checkFixed(names []string) error {
	keys := settings.Keys("", new(pipeline.Settings))
	for _, name := range names {
		isSearched := strings.HasPrefix(name, "walk.") || strings.HasPrefix(name, "input.")
		if !isSearched || !slices.ContainsFunc(keys, func(key settings.Key) bool { return key.Name == name }) {
			return fault.Config.Errorf("tune.fixed holds %q: name keys of [walk] or [input] in full, such as walk.alpha", name)
		}
	}
	return nil
}
