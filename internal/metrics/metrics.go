// Package metrics keeps the file that Prometheus's textfile collector reads.
package metrics

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/summary"
)

// Start is how every metrics file begins.
const Start = "# HELP " + prefix

const (
	prefix      = "alsobought_"
	lastSuccess = "last_success_timestamp_seconds"
)

var help = map[string]string{
	lastSuccess:                  "When a run last succeeded; 0 if none has.",
	"last_run_timestamp_seconds": "When the last run ended.",
	"last_run_success":           "1 if the last run succeeded, else 0.",
	"exit_code":                  "The last run's exit code.",
	"duration_seconds":           "The last run's wall time.",
	"stage_duration_seconds":     "The wall time of each stage of the last run.",
	"peak_memory_bytes":          "The last run's peak resident memory.",
	"guard_passed":               "1 if the guard passed in the last run, else 0.",
	"summary":                    "The figures of the last run's summary, by name.",
}

// gauges holds the samples of a Prometheus text file: each series' value, by its name and labels.
type gauges map[string]string

// Run is how one run of a command ended.
type Run struct {
	Command, Output string
	ExitCode        int
	Summary         *summary.Summary
	Findings        []guard.Finding
}

// Update replaces the run's series in the file at path. Other commands and outputs may share it,
// so it waits a second for its turn.
func Update(ctx context.Context, path string, run Run) error {
	for attempt := 1; ; attempt++ {
		err := store.Publish(ctx, store.File{Path: path, Write: func(w io.Writer) error {
			text, err := store.Peek(ctx, path, math.MaxInt64) // under the file's lock
			if err != nil {
				return err
			}
			all := parseGauges(text)
			all.update(run)
			return all.write(w)
		}})
		if fault.KindOf(err) != fault.Busy || attempt == 50 {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (all gauges) update(run Run) {
	ours := "{" + label("command", run.Command) + "," + label("output", location.Absolute(run.Output))
	series := func(name string, labels ...string) string {
		return prefix + name + strings.Join(append([]string{ours}, labels...), ",") + "}"
	}
	set := func(name string, value float64, labels ...string) {
		all[series(name, labels...)] = strconv.FormatFloat(value, 'f', -1, 64)
	}
	maps.DeleteFunc(all, func(name, _ string) bool { return strings.Contains(name, ours) && name != series(lastSuccess) })

	now := float64(time.Now().UnixMilli()) / 1000
	if run.ExitCode == 0 {
		set(lastSuccess, now)
	} else if all[series(lastSuccess)] == "" {
		set(lastSuccess, 0)
	}
	set("last_run_timestamp_seconds", now)
	set("last_run_success", oneIf(run.ExitCode == 0))
	set("exit_code", float64(run.ExitCode))
	set("duration_seconds", run.Summary.Elapsed.Seconds())
	set("peak_memory_bytes", float64(run.Summary.PeakMemory))
	for _, stage := range run.Summary.Stages {
		set("stage_duration_seconds", stage.Elapsed.Seconds(), label("stage", stage.Name))
	}
	for _, found := range run.Findings {
		set("guard_passed", oneIf(found.Passed), label("file", found.Output), label("guard", found.Guard))
	}
	for _, fact := range run.Summary.Facts {
		if fact.Text == "" {
			set("summary", fact.Number, label("name", fact.Key()))
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func label(name, value string) string {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(strings.ToValidUTF8(value, "?"))
	return name + `="` + escaped + `"`
}

// gaugeLine matches a line as write spells it. Q stands for a label's quoted value.
var gaugeLine = regexp.MustCompile(strings.ReplaceAll(
	`(?m)^(`+prefix+`[a-z_]+\{command=Q,output=Q(?:,stage=Q|,name=Q|,file=Q,guard=Q)?\}) (-?\d{1,300}(?:\.\d+)?)$`,
	"Q", `"(?:[^"\\\n]|\\["\\n])*"`))

// parseGauges leaves out a damaged line, for which the collector would drop the whole file every night.
func parseGauges(text []byte) gauges {
	all := gauges{}
	for _, line := range gaugeLine.FindAllStringSubmatch(strings.ToValidUTF8(string(text), "?"), -1) {
		all[line[1]] = line[2]
	}
	return all
}

func (all gauges) write(w io.Writer) error {
	var text strings.Builder
	family := ""
	for _, series := range slices.Sorted(maps.Keys(all)) {
		if name, _, _ := strings.Cut(series, "{"); name != family {
			family = name
			fmt.Fprintf(&text, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help[strings.TrimPrefix(name, prefix)])
		}
		fmt.Fprintln(&text, series, all[series])
	}
	_, err := io.WriteString(w, text.String())
	return err
}
