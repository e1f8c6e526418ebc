// Package guard judges whether new lists are fit to replace the old ones.
package guard

import (
	"fmt"
	"time"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
)

// Options are the guards' limits: the [guards] table of a config file.
type Options struct {
	MaxRowDrop      float64       `toml:"max_row_drop" default:"0.3" range:"[0, 1]" help:"refuse if the input's rows fell by more than this share; 1 never refuses"`
	MaxCoverageDrop float64       `toml:"max_coverage_drop" default:"0.3" range:"[0, 1]" help:"refuse if the items that have a list fell by more than this share; 1 never refuses"`
	MaxChurn        float64       `toml:"max_churn" default:"0.5" range:"[0, 1]" help:"refuse if more than this share of the lists changed, although the settings did not; 1 never refuses"`
	MaxAge          time.Duration `toml:"max_age" help:"refuse if the newest purchase is older than this, such as 36h; 0 is no limit"`
}

// Figures are all that the guards need to know of a set of lists. They are stored with it.
type Figures struct {
	Settings  string `json:"settings"` // a digest of those that shape the lists
	InputRows int    `json:"input_rows"`
	Covered   int    `json:"covered"` // the owners that have a list
	Sample    sample `json:"sample"`
}

// Measure returns the figures of lists, which number their owners and their entries by the two tables.
func Measure(settings string, inputRows int, lists topk.Lists, owners, items *ids.Table) Figures {
	figures := Figures{Settings: settings, InputRows: inputRows, Sample: draw(lists, owners, items)}
	for _, list := range lists.Entries {
		figures.Covered += min(len(list), 1)
	}
	return figures
}

// Verdict is one guard's finding.
type Verdict struct {
	Guard  string `json:"guard"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"` // names the figures
}

// Finding is a verdict on one of a job's outputs.
type Finding struct {
	Verdict

	Output string `json:"output"`
}

// NotEmpty judges a result by its number of rows.
func NotEmpty(rows int64) Verdict {
	if rows == 0 {
		return Verdict{"empty", false, "the result is empty (0 rows)"}
	}
	return Verdict{"empty", true, fmt.Sprintf("the result has %d rows", rows)}
}

// Compare judges new lists against the old.
func (o Options) Compare(old, next Figures) []Verdict {
	return append(o.CompareVectors(old, next), o.steady(old, next))
}

// CompareVectors judges new vectors against the old. They have no lists to churn.
func (o Options) CompareVectors(old, next Figures) []Verdict {
	return []Verdict{
		noFall("rows", "input rows", old.InputRows, next.InputRows, o.MaxRowDrop, "guards.max_row_drop"),
		noFall("coverage", "items covered", old.Covered, next.Covered, o.MaxCoverageDrop, "guards.max_coverage_drop"),
	}
}

func noFall(guard, what string, old, next int, limit float64, key string) Verdict {
	change := float64(next-old) / float64(max(old, 1))
	detail := fmt.Sprintf("%s went from %d to %d (%+.1f%%)", what, old, next, 100*change)
	if -change > limit {
		return Verdict{guard, false, fmt.Sprintf("%s, past the fall of %.4g%% that %s allows", detail, 100*limit, key)}
	}
	return Verdict{guard, true, detail}
}

func (o Options) steady(old, next Figures) Verdict {
	// Evidence that came or went rightly moves the lists, so less need last when the input's size has changed.
	common := float64(min(old.InputRows, next.InputRows)) / float64(max(old.InputRows, next.InputRows, 1))
	changed, compared := old.Sample.changedIn(next.Sample, lastingShare*common)
	churn := float64(changed) / float64(max(compared, 1))
	detail := fmt.Sprintf("%.0f%% of the lists changed (%d of %d sampled)", 100*churn, changed, compared)
	switch {
	case old.Settings != next.Settings:
		return Verdict{"churn", true, detail + ", with new settings"}
	case churn > o.MaxChurn:
		return Verdict{"churn", false, fmt.Sprintf("%s although the settings did not, past the %.4g%% that guards.max_churn allows", detail, 100*o.MaxChurn)}
	}
	return Verdict{"churn", true, detail}
}

// Fresh judges the time of the newest purchase. It has no verdict without a limit, or without that time.
func (o Options) Fresh(newest, now time.Time) []Verdict {
	if o.MaxAge == 0 || newest.IsZero() {
		return nil
	}
	age := now.Sub(newest)
	detail := fmt.Sprintf("the newest purchase, at %s, is %.1f hours old", newest.UTC().Format(time.RFC3339), age.Hours())
	if age > o.MaxAge {
		return []Verdict{{"age", false, fmt.Sprintf("%s: stale, past the %.4g hours that guards.max_age allows", detail, o.MaxAge.Hours())}}
	}
	return []Verdict{{"age", true, detail}}
}
