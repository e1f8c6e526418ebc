package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/alsobought/alsobought/internal/words"
)

// String lays the evaluation out as tables.
func (e *Evaluation) String() string {
	var text strings.Builder
	first := e.Models[0]
	fmt.Fprintf(&text, "Lists for %s, judged by %s buyers. Held out: %s.\n± is a 95%% interval.\n",
		e.Task, words.Grouped(first.Segments[all].Buyers), e.Split)
	for s, segment := range first.Segments {
		last := "exposure"
		if s == all {
			last = "popularity"
		}
		table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
		fmt.Fprintf(table, "\n%s: %s items\trecall@%[3]d\tNDCG@%[3]d\thit rate\tcoverage\t%s\n", segment.Name, words.Grouped(segment.Items), e.K, last)
		for _, model := range e.Models {
			own := model.Segments[s]
			bias := words.Percent(own.Exposure)
			if s == all {
				bias = model.Popularity.spell(2)
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\t%s\n", model.Name, own.Recall.spell(4), own.NDCG.spell(4), own.HitRate.spell(4), words.Percent(own.Coverage), bias)
		}
		_ = table.Flush() // A strings.Builder cannot fail.
	}
	text.WriteString("\n" + e.Verdicts())
	for _, warning := range e.Warnings {
		fmt.Fprintf(&text, "Warning: %s\n", warning)
	}
	return text.String()
}

// Verdicts has a line for each comparison.
func (e *Evaluation) Verdicts() string {
	var text strings.Builder
	for i, c := range e.Comparisons {
		fmt.Fprintf(&text, "%s against %s: %s, recall %+.4f ±%.4f", e.Models[0].Name, c.Against, c.Verdict, c.Difference.Value, c.Difference.margin())
		if other := e.Models[i+1].Segments[all].Recall.Value; other > 0 {
			fmt.Fprintf(&text, " (%+.1f%%)", 100*c.Difference.Value/other)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (e *Estimate) margin() float64 { return max(e.High-e.Value, e.Value-e.Low) }

func (e *Estimate) spell(digits int) string {
	if e == nil {
		return "too few buyers"
	}
	return fmt.Sprintf("%.*f ±%.*f", digits, e.Value, digits, e.margin())
}

// Outcome says in a sentence what was chosen, and why.
func (t *Tuning) Outcome() string {
	if t.Chosen == 0 {
		return fmt.Sprintf("Kept the current settings after %d trials: %s.", len(t.Trials), t.Reason)
	}
	return fmt.Sprintf("Chose new settings after %d trials: %s.", len(t.Trials), t.Reason)
}

// String gives the outcome, the keys that changed, and the report.
func (t *Tuning) String() string {
	var text strings.Builder
	text.WriteString(t.Outcome() + "\n")
	current, chosen := t.Trials[0].Settings, t.Trials[t.Chosen].Settings
	for _, key := range slices.Sorted(maps.Keys(chosen)) {
		if chosen[key] != current[key] {
			fmt.Fprintf(&text, "  %s: %s, was %s\n", key, chosen[key], current[key])
		}
	}
	return text.String() + "\n" + t.Report.String()
}
