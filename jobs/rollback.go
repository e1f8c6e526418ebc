package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/words"
)

// Rollback puts an earlier version of each of Run's outputs back, all at once, and reruns the exports.
// A number picks a version that History lists; 0 is the latest that was not itself rolled back.
func Rollback(ctx context.Context, config Config, number int) (Summary, error) {
	return perform(ctx, "rollback", config, func(ctx context.Context, j *job) error {
		paths, err := j.config.runOutputs()
		if err == nil {
			err = j.exportAfterwards()
		}
		if err != nil {
			return err
		}
		var stuck []string
		for _, path := range paths {
			version, err := j.outputs.StageEarlier(ctx, path, number, path != j.config.Embed.Model)
			switch {
			case err != nil:
				return err
			case version == nil:
				stuck = append(stuck, path)
			default:
				j.Note("restored "+path, "version %d, written %s", version.Number, version.Written.UTC().Format(time.RFC3339))
			}
		}
		if len(stuck) == len(paths) || len(stuck) > 0 && !config.Job.Force {
			return fault.NoInput.Errorf("no such earlier version is kept of %s: see 'alsobought rollback --history'; --force restores any other outputs",
				strings.Join(stuck, ", "))
		}
		return nil
	})
}

// runOutputs returns the files that Run writes.
func (c Config) runOutputs() ([]string, error) {
	lists, err := c.allLists()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, l := range lists {
		paths = append(paths, l.config.Output.Path)
	}
	paths = append(paths, c.Embed.Path, c.Embed.Users, c.Embed.ModelOutput())
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" }); len(paths) == 0 {
		return nil, publish.ErrNoOutput
	}
	return paths, nil
}

// History describes the versions that Rollback can restore.
func History(ctx context.Context, config Config) (string, error) {
	paths, err := newJob("rollback", config).config.runOutputs()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, path := range paths {
		versions, err := store.History(ctx, path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "%s: %d kept\n", path, len(versions))
		for _, version := range versions {
			fmt.Fprintf(&text, "%6d  %s  %s\n", version.Number, version.Written.UTC().Format(time.RFC3339), describeVersion(ctx, version))
		}
	}
	return text.String(), nil
}

func describeVersion(ctx context.Context, version store.Version) string {
	var remarks []string
	if kept, err := footer.Read(ctx, version.Path); err == nil {
		remarks = append(remarks, words.Grouped(kept.Rows)+" rows")
	}
	if version.RolledBack {
		remarks = append(remarks, "rolled back")
	}
	return strings.Join(remarks, ", ")
}
