package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/alsobought/alsobought/internal/export"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/internal/words"
)

// Export sends the published lists at output.path to each of the config's exports.
func Export(ctx context.Context, config Config) (Summary, error) {
	return perform(ctx, "export", config, func(ctx context.Context, j *job) error {
		plan, err := j.planExports()
		if err != nil {
			return err
		} else if len(plan) == 0 {
			return fault.Usage.Errorf("no export is named: give --output FILE or --table NAME, or fill in the config's [export] table")
		}
		return j.export(ctx, plan)
	})
}

// exportAfterwards checks the config's exports now, and runs them once the job has published.
func (j *job) exportAfterwards() error {
	all, err := j.planExports()
	if err != nil {
		return err
	}
	var plan []plannedExport
	for _, next := range all {
		if next.of.config.Export.Automatic && j.mayExport(next.of, next.Key) {
			plan = append(plan, next)
		}
	}
	j.afterwards = append(j.afterwards, func(ctx context.Context) error {
		if err := j.export(ctx, plan); err != nil {
			return fmt.Errorf("the lists are published, but not all exported; after the cure, run 'alsobought export':\n%w", err)
		}
		return nil
	})
	return nil
}

// plannedExport is an export of one list.
type plannedExport struct {
	export.Export

	of *list
}

func (p plannedExport) source() string { return p.of.config.Output.Path }

func (j *job) planExports() (plan []plannedExport, err error) {
	lists, err := j.config.allLists()
	if err != nil {
		return nil, err
	}
	for _, l := range lists {
		exports, err := l.config.Export.Exports()
		if err != nil {
			return nil, err
		}
		for _, next := range exports {
			plan = append(plan, plannedExport{next, l})
		}
	}
	for i := range plan {
		if err := j.checkExport(plan, i); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// checkExport refuses what not even --force allows.
func (j *job) checkExport(plan []plannedExport, at int) error {
	next := plan[at]
	if next.source() == "" {
		return fault.Usage.Errorf("%s has no lists to export: name them with output.path, which is run's --output and export's --input", next.Key)
	}
	for i, other := range plan {
		if i < at && location.Absolute(other.Destination()) == location.Absolute(next.Destination()) && other.ConnectionFile == next.ConnectionFile {
			return fault.Config.Errorf("two exports go to %s: give each its own", next.Destination())
		}
		for _, read := range []string{other.source(), other.ConnectionFile, j.config.Catalog.Path} {
			if next.Path != "" && read != "" && (location.Absolute(next.Path) == location.Absolute(read) || table.WouldRead(read, next.Path)) {
				return fault.NoOutput.Errorf("%s would overwrite or join %s, which an export reads: write it elsewhere", next.Path, read)
			}
		}
	}
	if next.Path == "" {
		return nil
	}
	return j.outputs.Protected.CheckNotInput(next.Path)
}

// export tries every export, whatever becomes of the others.
func (j *job) export(ctx context.Context, plan []plannedExport) error {
	if len(plan) == 0 {
		return nil
	}
	stage := progress.Begin(ctx, "export", int64(len(plan)))
	defer stage.End()
	request := export.Request{Catalog: j.config.Catalog, Force: j.config.Job.Force, DryRun: j.config.Job.DryRun}
	var failures []error
	for i, next := range plan {
		var err error
		if i == 0 || next.of != plan[i-1].of {
			request.Lists, err = listfile.Read(ctx, next.source())
		}
		if request.Lists != nil {
			var result export.Result
			if result, err = next.Run(ctx, request); err == nil {
				noteExport(&j.Summary, next.Key, result)
			}
		}
		failures = append(failures, err)
		stage.Advance(1)
	}
	return errors.Join(failures...)
}

func noteExport(s *Summary, key string, result export.Result) {
	s.Note(key, "%s", cmp.Or(result.Destination, "no delta, as nothing changed"))
	s.Count(key+": lists", result.Lists)
	s.Count(key+": cleared", result.Cleared)
	if len(result.Unmapped) > 0 {
		s.Count(key+": items without an id", len(result.Unmapped))
		s.Note(key+": left out", "%s", words.Examples(result.Unmapped))
	}
	if len(result.Foreign) > 0 {
		s.Count(key+": lists that others made", len(result.Foreign))
		s.Note(key+": left alone", "%s; export.overwrite replaces them", words.Examples(result.Foreign))
	}
}
