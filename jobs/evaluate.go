package jobs

import (
	"context"
	"fmt"
	"maps"

	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/pixie"
)

// Evaluation is how a config and the baselines did on held-out purchases.
type Evaluation = eval.Evaluation

// Evaluate holds purchases out, and judges by them the lists that config makes of the rest.
// It writes no file.
func Evaluate(ctx context.Context, config Config) (*Evaluation, error) {
	j := newJob("evaluate", config)
	defer j.close()
	top, err := j.loadToJudge(ctx, config)
	if err != nil {
		return nil, err
	}
	entrants := []eval.Entrant{{List: *top, Name: "config"}}
	if path := config.Evaluate.Against; path != "" {
		rival, err := j.loadRival(ctx, path, top)
		if err != nil {
			return nil, fmt.Errorf("evaluate.against: %w", err)
		}
		entrants = append(entrants, eval.Entrant{List: *rival, Name: location.Base(path)})
	}
	if err := j.source.ReadPurchases(ctx, top, entrants[len(entrants)-1].Input.Recipe); err != nil {
		return nil, err
	}
	bench, err := eval.NewBench(ctx, top, j.source.Purchases, config.Evaluate)
	if err != nil {
		return nil, err
	}
	scores, err := bench.ScoreEach(ctx, entrants...)
	if err != nil {
		return nil, err
	}
	return bench.Evaluation(ctx, scores...)
}

// loadToJudge checks a config, reads its rules, and has the purchases read with what a split needs.
func (j *job) loadToJudge(ctx context.Context, c Config) (*pipeline.List, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if c.Embed.FoldIn && c.Walk.Engine == pixie.Embedding {
		return nil, fault.Config.Errorf("embed.fold_in uses a model that may have seen the held-out purchases: turn it off to evaluate")
	}
	c.Input.KeepTimes = c.Evaluate.Split != "share" && len(c.Evaluate.Test) == 0
	return j.source.Load(ctx, c.forPipeline(), &j.Summary)
}

// loadRival reads the config at path, to be judged on top's purchases. It may make another graph of
// them, but not read other rows.
func (j *job) loadRival(ctx context.Context, path string, top *pipeline.List) (*pipeline.List, error) {
	rival, err := loadConfig(ctx, path)
	if err != nil {
		return nil, err
	}
	theirs := settings.Values(settings.Keys("input", &rival.Input))
	for _, key := range settings.Keys("input", &j.config.Input) {
		if !j.config.byFlag(key.Name) && !key.IsPath() && !isListSetting(key.Name) && rival.IsSet(key.Name) && theirs[key.Name] != key.String() {
			return nil, fault.Config.Errorf("%s sets %s otherwise, but both configs are judged on the same rows: set it alike in both", path, key.Name)
		}
	}
	recipe := rival.Input.Recipe
	rival.Input = j.config.Input
	rival.Input.Recipe = recipe
	loaded, err := j.loadToJudge(ctx, rival)
	if err == nil && !maps.Equal(loaded.Input.Parents, top.Input.Parents) {
		return nil, fault.Config.Errorf("%s would list other items: give both configs the same variants and rules.roll_up", path)
	}
	return loaded, err
}
