package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/manifest"
	"github.com/alsobought/alsobought/internal/metrics"
	"github.com/alsobought/alsobought/internal/privacy"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/store"
)

// MonitorOptions say how a job tells what happened.
type MonitorOptions struct {
	Verbose   bool   `toml:"verbose" help:"print the summary even without a terminal"`
	LogFormat string `toml:"log_format" default:"text" range:"text|json" help:"the form of what goes to stderr: text, or json with one object to a line"`
	Manifest  string `toml:"manifest" path:"true" help:"where a run's manifest goes; if empty, _NAME.manifest.json beside the output NAME"`
	Metrics   string `toml:"metrics" path:"true" help:"a .prom file for Prometheus's textfile collector, written on failure too"`
}

// RecordFailure tells the metrics of a command that could not start, because its config has an error.
// The config is what could be made of the rest.
func RecordFailure(ctx context.Context, command string, config Config, failure error) {
	_, _ = perform(ctx, command, config, func(context.Context, *job) error { return failure })
}

// unmonitored is for the steps before a merge, which leave the nightly manifest and metrics to it.
// What they replace is not worth keeping.
func (c Config) unmonitored() Config {
	c.Monitor.Manifest, c.Monitor.Metrics, c.Output.Keep = "", "", 0
	return c
}

// checkRecordPaths refuses a manifest or metrics path that would overwrite a file of the user's.
func (j *job) checkRecordPaths(ctx context.Context) error {
	monitor := &j.config.Monitor
	err := cmp.Or(j.checkRecordPath(ctx, monitor.Manifest, manifest.Start), j.checkRecordPath(ctx, monitor.Metrics, metrics.Start))
	if err != nil {
		*monitor = MonitorOptions{} // So this failure is not recorded there either.
	}
	return err
}

func (j *job) checkRecordPath(ctx context.Context, path, start string) error {
	if path == "" {
		return nil
	} else if err := j.outputs.Protected.CheckNotInput(path); err != nil {
		return err
	}
	ours, err := publish.StartingWith(start)(ctx, path)
	if err == nil && (!ours || location.Absolute(path) == location.Absolute(j.config.Output.Path)) {
		return fault.NoOutput.Errorf("%s is not a manifest or metrics file of ours: choose another path, or remove it", path)
	}
	return err
}

// record writes the manifest and the metrics of a run that ended with failure, which may be nil.
func (j *job) record(ctx context.Context, failure error) error {
	if j.config.Job.DryRun {
		return nil
	}
	err := j.writeManifest(ctx, failure)
	if path := j.config.Monitor.Metrics; path != "" {
		run := metrics.Run{Command: j.command, Output: j.config.Output.Path, ExitCode: fault.ExitCode(failure), Summary: &j.Summary, Findings: j.findings}
		err = errors.Join(err, metrics.Update(ctx, path, run))
	}
	if err != nil {
		return fmt.Errorf("the output is published, but not its record: %w", err)
	}
	return nil
}

func (j *job) writeManifest(ctx context.Context, failure error) error {
	files := j.outputs.Files
	if len(files) == 0 || !j.published && fault.KindOf(failure) == fault.Busy && location.IsURL(files[0].Path) {
		return nil // Without the lock, the manifest is another run's to write.
	}
	run := manifest.Run{
		Command: j.command, Started: j.started.UTC(), Threads: runtime.GOMAXPROCS(0), Published: j.published,
		ExitCode: fault.ExitCode(failure), Summary: &j.Summary, Findings: j.findings, Settings: map[string]any{},
	}
	if failure != nil {
		run.Error = failure.Error()
	}
	for _, read := range j.source.Files {
		read.Path = privacy.HidePartitions(j.config.Input, read.Path)
		run.Inputs = append(run.Inputs, read)
	}
	for _, file := range files {
		run.Outputs = append(run.Outputs, manifest.Output{Path: file.Path, Kind: string(file.Footer.Kind), Rows: file.Rows()})
	}
	keys, _, _ := j.config.keys() // A bad list is the run's own failure.
	for _, key := range keys {
		run.Settings[key.Name] = key.Plain()
	}
	path := cmp.Or(j.config.Monitor.Manifest, location.Companion(files[0].Path, ".manifest.json"))
	return store.Publish(ctx, store.File{Path: path, Keep: j.config.Output.Keep, Write: run.Write})
}
