// Package summary gathers what a job tells of its work: figures, notes, warnings and times.
package summary

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/alsobought/alsobought/internal/words"
)

// Summary is what a job tells of its work. It goes to the terminal, the manifest and the metrics,
// so it never holds a user id or a credential.
type Summary struct {
	Facts      []Fact
	Warnings   []string
	Stages     []Stage
	Elapsed    time.Duration
	PeakMemory int64 // of the whole process, in bytes
}

// Fact is one line of a summary: a number, unless it has text.
type Fact struct {
	Label  string
	Number float64
	Text   string
}

// Stage is the time that one part of a job took.
type Stage struct {
	Name    string
	Elapsed time.Duration
}

// Count adds a whole number. Labels are short and in lower case, such as "rows read".
func (s *Summary) Count(label string, number int) { s.Measure(label, float64(number)) }

// CountAny is Count for a number that is worth telling only above zero.
func (s *Summary) CountAny(label string, number int) {
	if number > 0 {
		s.Count(label, number)
	}
}

// Measure adds a figure.
func (s *Summary) Measure(label string, number float64) {
	s.Facts = append(s.Facts, Fact{Label: label, Number: number})
}

// Note adds text.
func (s *Summary) Note(label, format string, args ...any) {
	s.Facts = append(s.Facts, Fact{Label: label, Text: fmt.Sprintf(format, args...)})
}

// Warn adds something that the user should look at, although the job goes on.
func (s *Summary) Warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// Counts spells, on one line, the numbers so far that are not zero.
func (s *Summary) Counts() string {
	var counts []string
	for _, fact := range s.Facts {
		if fact.Number != 0 {
			counts = append(counts, fact.Label+" "+fact.String())
		}
	}
	return strings.Join(counts, "; ")
}

// Adopt moves the facts and warnings of one part of the job into s, under that part's name.
func (s *Summary) Adopt(name string, part *Summary) {
	for _, fact := range part.Facts {
		fact.Label = name + ": " + fact.Label
		s.Facts = append(s.Facts, fact)
	}
	for _, warning := range part.Warnings {
		s.Warn("%s: %s", name, warning)
	}
	*part = Summary{}
}

// Key returns the fact's label as a name for JSON and metrics.
func (f Fact) Key() string {
	return strings.Join(strings.FieldsFunc(f.Label, func(letter rune) bool { return strings.ContainsRune(" ,:()", letter) }), "_")
}

// String spells the fact's value.
func (f Fact) String() string {
	if f.Text != "" {
		return f.Text
	} else if whole := int64(f.Number); float64(whole) == f.Number {
		return words.Grouped(whole)
	}
	return strconv.FormatFloat(f.Number, 'g', 4, 64)
}

// MarshalJSON gives the summary as the manifest and the JSON log hold it.
func (s *Summary) MarshalJSON() ([]byte, error) {
	figures, notes, stages := map[string]float64{}, map[string]string{}, map[string]float64{}
	for _, fact := range s.Facts {
		if fact.Text != "" || math.IsNaN(fact.Number) || math.IsInf(fact.Number, 0) {
			notes[fact.Key()] = fact.String()
		} else {
			figures[fact.Key()] = fact.Number
		}
	}
	for _, stage := range s.Stages {
		stages[stage.Name] = stage.Elapsed.Seconds()
	}
	return json.Marshal(struct {
		Figures    map[string]float64 `json:"figures"`
		Notes      map[string]string  `json:"notes"`
		Warnings   []string           `json:"warnings,omitempty"`
		Seconds    float64            `json:"seconds"`
		Stages     map[string]float64 `json:"stage_seconds"`
		PeakMemory int64              `json:"peak_memory_bytes"`
	}{figures, notes, s.Warnings, s.Elapsed.Seconds(), stages, s.PeakMemory})
}

// String lays the summary out for a terminal.
func (s *Summary) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, fact := range s.Facts {
		fmt.Fprintf(table, "%s\t%s\n", fact.Label, fact)
	}
	if s.Elapsed > 0 {
		fmt.Fprintf(table, "time\t%.2f s\n", s.Elapsed.Seconds())
		for _, stage := range s.Stages {
			fmt.Fprintf(table, "  %s\t%.2f s\n", stage.Name, stage.Elapsed.Seconds())
		}
		fmt.Fprintf(table, "peak memory\t%s MiB\n", words.Grouped(s.PeakMemory>>20))
	}
	_ = table.Flush() // A strings.Builder does not fail.
	for _, warning := range s.Warnings {
		text.WriteString("warning: " + warning + "\n")
	}
	return text.String()
}
