// Package tune finds the settings that best predict held-out purchases. It chooses on one split, and
// reports on another.
package tune

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/settings"
)

// Options say how far the search goes: the [tune] table of a config file.
type Options struct {
	Path        string        `toml:"path" path:"true" help:"the config file to write"`
	Trials      int           `toml:"trials" range:"[0, 10000]" help:"the most settings to try; 0 is 24 for items and 100 for users"`
	Time        time.Duration `toml:"time" help:"begin no trial after this long, such as 10m; 0 is no limit. A search that this ends may differ from run to run"`
	Users       int           `toml:"users" default:"5000" range:"[50, inf)" help:"the most users whose lists a trial makes"`
	MinCoverage float64       `toml:"min_coverage" default:"0.6" range:"[0, 1]" help:"the least share of the current settings' coverage that the chosen ones must keep"`
	Fixed       []string      `toml:"fixed" help:"keys that the search leaves alone, such as input.group_by"`
	Spectral    string        `toml:"spectral" default:"auto" range:"auto|on|off" help:"whether to try walk.sharpening and walk.projection_rank, which slow later runs; auto does for users, unless the shop is too large"`
}

var usualTrials = map[eval.Task]int{eval.Items: 24, eval.Users: 100}

// trialAgreement is enough to rank settings. The last few hundredths can cost the auto engine a hundred
// times as much, at a low alpha on sparse data. The report uses the config's own.
const trialAgreement = 0.8

type tuner struct {
	Options

	current    *pipeline.List
	started    time.Time
	columns    bipartite.Columns // those that the input has
	repeats    bool              // whether some buyer has an item in several rows
	validation *eval.Bench
}

// Run reads the list's purchases, and searches from its settings.
func Run(ctx context.Context, source *pipeline.Source, list *pipeline.List, options Options, judging eval.Options) (*eval.Tuning, error) {
	t := &tuner{Options: options, current: list, started: time.Now()}
	if err := checkFixed(options.Fixed); err != nil {
		return nil, err
	}
	everyColumn := bipartite.Recipe{GroupBy: bipartite.ByOrder, Weight: bipartite.LogQuantity, HalfLife: time.Hour}
	if err := source.ReadPurchases(ctx, list, everyColumn); err != nil {
		return nil, err
	}
	t.columns = source.Columns
	final, err := t.split(ctx, source.Purchases, judging)
	if err != nil {
		return nil, err
	}
	tuning, err := t.search(ctx)
	if t.validation = nil; err != nil {
		return nil, err
	}
	return tuning, t.report(ctx, final, tuning)
}

// split returns the report's bench, and makes the search's of what that one keeps.
func (t *tuner) split(ctx context.Context, purchases *bipartite.Purchases, options eval.Options) (*eval.Bench, error) {
	if options.Task == eval.Users {
		// The best filter depends on how dense the graph is, so theirs must stay close to the whole one.
		options.Share, options.Buyers = options.Share/2, min(options.Buyers, t.Users)
	}
	// The report gets less than the search, since what it holds out is missing from both graphs.
	options.Share /= 2
	final, err := eval.NewBench(ctx, t.current, purchases, options)
	if err != nil {
		return nil, err
	}
	t.repeats = final.Pairs < purchases.Counts().Kept
	options.Share, options.Seed, options.Test = 2*options.Share, options.Seed+1, nil
	t.validation, err = eval.NewBench(ctx, t.current, final.Kept, options)
	return final, err
}

func (t *tuner) search(ctx context.Context) (*eval.Tuning, error) {
	lister, err := t.validation.Use(ctx, *t.current)
	if err != nil {
		return nil, err
	}
	s := t.newSpace(lister.Graph)
	search := eval.Search{Trials: cmp.Or(t.Trials, usualTrials[t.validation.Task]), MinCoverage: t.MinCoverage}
	search.Current, search.Stages = s.stages()
	if t.Time > 0 {
		search.Deadline = t.started.Add(t.Time)
	}
	score := t.validation.ScoreEach
	if s.sweeps {
		score = t.validation.Sweep
	}
	search.Try = func(ctx context.Context, batch []eval.Settings) ([]*eval.Score, error) {
		entrants := make([]eval.Entrant, len(batch))
		for i, trial := range batch {
			e, err := t.entrant("", trial)
			if err != nil {
				return nil, err
			}
			e.Output.TopK, e.Walk.Agreement = min(e.Output.TopK, t.validation.K), min(e.Walk.Agreement, trialAgreement)
			entrants[i] = e
		}
		return score(ctx, entrants...)
	}
	return search.Run(ctx)
}

// report judges the choice on purchases that the search never saw, and takes it back if it clearly loses there.
func (t *tuner) report(ctx context.Context, final *eval.Bench, tuning *eval.Tuning) error {
	entrants := []eval.Entrant{{List: *t.current, Name: "current"}}
	if tuning.Chosen > 0 {
		chosen, err := t.entrant("tuned", tuning.Trials[tuning.Chosen].Settings)
		if err != nil {
			return err
		}
		entrants = append(entrants, chosen)
	}
	scores, err := final.ScoreEach(ctx, entrants...)
	if err != nil {
		return err
	}
	if tuning.Chosen > 0 && scores[1].Compare(scores[0]).Verdict == eval.Worse {
		tuning.Chosen, tuning.Reason = 0, "the best trial won on the validation split, but lost on the report's"
		scores[1].Name = "best trial"
	} else {
		slices.Reverse(scores)
	}
	evaluation, err := final.Evaluation(ctx, scores...)
	if err == nil {
		tuning.Report = *evaluation
	}
	return err
}

func (t *tuner) entrant(name string, trial eval.Settings) (eval.Entrant, error) {
	e := eval.Entrant{List: *t.current, Name: name}
	err := settings.Apply(&e.Settings, settings.Origins{}, Layers(trial)...)
	return e, err
}

// Layers returns a trial's settings as changes to a config.
func Layers(trial eval.Settings) (layers []settings.Layer) {
	for _, key := range slices.Sorted(maps.Keys(trial)) {
		layers = append(layers, settings.Flag("tune", key, trial[key]))
	}
	return layers
}
