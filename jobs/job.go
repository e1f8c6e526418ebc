package jobs

import (
	"cmp"
	"context"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/release"
	"github.com/alsobought/alsobought/internal/settings"
	"github.com/alsobought/alsobought/internal/summary"
)

// What a job tells of its work. It never holds a user id or a credential.
type (
	// Summary has a job's Facts, Warnings and Stages. Print a pointer to it, or encode that as JSON.
	Summary = summary.Summary
	// Fact is one line of a summary: a Label with a Number or a Text.
	Fact = summary.Fact
	// Stage is the time that one part of a job took.
	Stage = summary.Stage
)

// Version names this build: the module's version, and the commit where it was built from a clone.
func Version() string { return release.Version() }

// Work that ignores its context for this long is taken to hang, and is left behind.
const patience = 2 * time.Second

// job is one run of a command. Its work claims the outputs, reads the source, and stages them.
type job struct {
	Summary

	command string
	config  Config
	trial   bool // see confine
	started time.Time
	source  pipeline.Source
	outputs publish.Batch

	findings  []guard.Finding
	published bool
	// afterwards runs once the outputs are in place, still under their locks.
	afterwards []func(context.Context) error
}

func newJob(command string, config Config) *job {
	j := &job{
		command: command, config: config, started: time.Now(),
		source:  pipeline.Source{Force: config.Job.Force, Dated: config.Guards.MaxAge > 0},
		outputs: publish.Batch{Protected: config.protected(), Force: config.Job.Force, Keep: config.Output.Keep, Guards: config.Guards},
	}
	j.confine()
	return j
}

func (j *job) close() {
	j.outputs.Close()
	j.source.Close()
}

// load reads the catalog and the rules of the config's top level.
func (j *job) load(ctx context.Context) (*pipeline.List, error) {
	return j.source.Load(ctx, j.config.forPipeline(), &j.Summary)
}

// read is load, and reads the purchases too.
func (j *job) read(ctx context.Context) (*pipeline.List, error) {
	top, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	return top, j.source.Read(ctx, top)
}

// readGraph is read, and makes the graph too.
func (j *job) readGraph(ctx context.Context) (*pipeline.List, *bipartite.Graph, error) {
	top, err := j.read(ctx)
	if err != nil {
		return nil, nil, err
	}
	graph, err := j.source.Graph(ctx, top)
	return top, graph, err
}

// perform runs work, and publishes what it staged if it succeeds and the guards agree. It writes
// the manifest and the metrics either way. A command that only answers a question does without it.
func perform(ctx context.Context, command string, config Config, work func(context.Context, *job) error) (Summary, error) {
	j := newJob(command, config)
	defer j.outputs.Close()
	abandoned := &job{command: command, config: j.config, started: j.started}
	timed, watch := summary.Time(ctx)
	ended, err := outlast(timed, func(ctx context.Context) error {
		defer j.source.Close()
		if err := j.checkRecordPaths(ctx); err != nil {
			return err
		}
		if err := settings.Check("", config); err != nil {
			return err
		}
		if err := work(ctx, j); err != nil {
			return err
		}
		j.source.Discard()
		return j.publish(ctx)
	})
	outcome := j
	if !ended { // The work may still change j.
		outcome = abandoned
	}
	watch.Tell(&outcome.Summary)
	recordErr := outcome.record(context.WithoutCancel(ctx), err)
	return outcome.Summary, cmp.Or(err, recordErr)
}

func (j *job) publish(ctx context.Context) (err error) {
	j.findings, err = j.outputs.Judge(&j.Summary, j.source.NewestPurchase, j.started)
	if j.config.Job.DryRun {
		j.Note("dry run", "nothing was published")
	}
	if err != nil || j.config.Job.DryRun {
		return err
	}
	if err := j.outputs.Commit(ctx); err != nil {
		return err
	}
	j.published = true
	for _, step := range j.afterwards {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// outlast runs work, but does not wait for it long after ctx ends: a read from a dead mount never returns.
func outlast(ctx context.Context, work func(context.Context) error) (ended bool, err error) {
	result := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				result <- fault.Bug.Errorf("internal error: %v; please report it", cause)
			}
		}()
		result <- work(ctx)
	}()
	select {
	case err = <-result:
	case <-ctx.Done():
		select {
		case err = <-result:
		case <-time.After(patience):
			return false, context.Cause(ctx)
		}
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // Whatever the work made of being stopped.
	}
	return true, err
}
