package jobs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/tune"
)

// Tuning is what a search tried and chose, and how the choice did.
type Tuning = eval.Tuning

const tunedHeader = "# Written by `alsobought tune`. Paths are relative to this file.\n"

// Tune searches for the settings that best predict held-out purchases, and writes config with them
// to tune.path. It chooses on one split and reports on another.
func Tune(ctx context.Context, config Config) (*Tuning, error) {
	path := config.Tune.Path
	if path == "" {
		return nil, fault.Usage.Errorf("no file is named for the tuned config: give --output FILE, or set tune.path")
	}
	j := newJob("tune", config)
	defer j.close()
	if err := j.outputs.ClaimOther(ctx, path, "a tuned config", publish.StartingWith(tunedHeader)); err != nil {
		return nil, err
	}
	top, err := j.loadToJudge(ctx, config)
	if err != nil {
		return nil, err
	}
	tuning, err := tune.Run(ctx, &j.source, top, config.Tune, config.Evaluate)
	if err != nil {
		return nil, err
	}
	text, err := config.spellTuned(tuning)
	if err != nil || config.Job.DryRun {
		return tuning, err
	}
	if err := j.outputs.Stage(ctx, store.File{Path: path, Write: store.Bytes([]byte(text))}); err != nil {
		return tuning, err
	}
	return tuning, j.outputs.Commit(ctx)
}

// spellTuned returns the config as it was given, with the chosen settings.
func (c Config) spellTuned(tuning *Tuning) (string, error) {
	current, chosen := tuning.Trials[0].Settings, tuning.Trials[tuning.Chosen].Settings
	tuned, err := c.With(tune.Layers(chosen)...)
	if err != nil {
		return "", err
	}
	notes := map[string]string{}
	for key, value := range chosen {
		if notes[key] = "Tuned: it was " + current[key] + "."; value == current[key] {
			notes[key] = ""
		}
	}
	folder := location.Sibling(c.Tune.Path, "")
	text, err := tuned.lasting(folder).spellIn(folder, notes)
	findings := "\n" + tuning.Outcome() + "\nOn purchases that the search never saw:\n" + tuning.Report.Verdicts()
	return tunedHeader + settings.Comment(findings) + "\n" + text, err
}

// lasting returns c as later runs should have it: without the flags that were meant for this one,
// and with an output, which is in folder if it had none.
func (c Config) lasting(folder string) Config {
	for _, key := range settings.Keys("", &c) {
		table, _, _ := strings.Cut(key.Name, ".")
		passing := slices.Contains([]string{"job", "monitor", "tune"}, table) || key.Name == "evaluate.test"
		if passing && c.byFlag(key.Name) {
			key.Value.Set(key.AtDefault().Value)
		}
	}
	name := "related.parquet"
	if c.Evaluate.Task == eval.Users {
		name = "recommendations.parquet"
	}
	if len(c.Lists) == 0 {
		c.Output.Path = cmp.Or(c.Output.Path, location.Join(folder, name))
	}
	return c
}
