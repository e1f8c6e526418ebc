// Package shard divides a run's items among machines, and checks that the shards belong together.
package shard

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/internal/words"
)

// Options say how a run is shared among machines: the [shard] table of a config file.
type Options struct {
	Part        string   `toml:"part" help:"have run score only share i of n, from a snapshot, such as 0/8; i counts from 0"`
	Output      string   `toml:"output" path:"true" help:"the shard's file, or a folder for it; if empty, the folder _NAME.shards beside the output NAME"`
	Inputs      []string `toml:"inputs" path:"true" help:"the shards that merge reads: files, globs or folders; if empty, the folder _NAME.shards beside the output NAME, which merge then removes"`
	RowsPerPart int      `toml:"rows_per_part" default:"4000000" range:"[1, inf)" help:"alsobought-beam cuts each stage into one part for this many rows of purchases"`
}

const mostShards = 100_000

// Share is one of several equal shares of the items.
type Share struct{ Index, Of int }

// Parse reads a share as String spells it.
func Parse(text string) (Share, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(first))
	of, ofErr := strconv.Atoi(strings.TrimSpace(second))
	if share := (Share{index, of}); indexErr == nil && ofErr == nil && share.isValid() {
		return share, nil
	}
	return Share{}, fault.Usage.Errorf("--shard is %.40q: give i/n, with i from 0 to n-1 and n at most %d, such as 0/8 to 7/8", text, mostShards)
}

func (s Share) isValid() bool { return 0 <= s.Index && s.Index < s.Of && s.Of <= mostShards }

func (s Share) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// FileName names the share's file within a folder of shards.
func (s Share) FileName() string { return fmt.Sprintf("%05d-of-%05d.shard", s.Index, s.Of) }

// Among returns the share's items among so many, never as nil. It goes by stride, since items are
// numbered by popularity and bestsellers cost the most.
func (s Share) Among(items int) []uint32 {
	own := []uint32{}
	for item := s.Index; item < items; item += s.Of {
		own = append(own, uint32(item))
	}
	return own
}

// Folder returns where an output's shards go by default.
func Folder(output string) string { return location.Companion(output, ".shards/") }

// Check returns the footer that the files share, if they are each shard of one run once.
func Check(ctx context.Context, files []table.File) (footer.Shard, error) {
	shards := make([]footer.Shard, len(files))
	err := parallel.Each(ctx, len(files), func(_, i int) (err error) {
		shards[i], err = read(ctx, files[i].Path)
		return err
	})
	if err != nil {
		return footer.Shard{}, err
	}
	all, holders := shards[0], map[int]string{}
	for i, next := range shards {
		path := files[i].Path
		if what := difference(all, next); what != "" {
			return all, fault.Data.Errorf("%s and %s are not shards of one run, since they differ in %s: run the stale shard again, or remove it", files[0].Path, path, what)
		} else if other := holders[next.Index]; other != "" {
			return all, fault.Data.Errorf("%s and %s are both shard %v: remove one", other, path, Share{next.Index, next.Of})
		}
		holders[next.Index] = path
		all.Agreement.ErrorBound = max(all.Agreement.ErrorBound, next.Agreement.ErrorBound)
	}
	return all, checkNoneMissing(holders, all.Of)
}

func read(ctx context.Context, path string) (footer.Shard, error) {
	const cure = "give merge only the files that 'run --shard' wrote"
	found, err := footer.Read(ctx, path)
	if err != nil {
		return footer.Shard{}, fmt.Errorf("%w: %s", err, cure)
	}
	if s := found.Shard; s == nil || !(Share{s.Index, s.Of}).isValid() {
		return footer.Shard{}, fault.Data.Errorf("%s holds %s, and is no shard: %s", path, found.Kind, cure)
	}
	return *found.Shard, nil
}

func difference(a, b footer.Shard) string {
	switch {
	case a.Snapshot != b.Snapshot:
		return fmt.Sprintf("their snapshot (%s and %s)", a.Snapshot, b.Snapshot)
	case a.Of != b.Of:
		return fmt.Sprintf("the number of shards (%d and %d)", a.Of, b.Of)
	case a.Release != b.Release:
		return fmt.Sprintf("the release that wrote them (%s and %s)", a.Release, b.Release)
	case a.Fingerprint != b.Fingerprint:
		return "their settings, catalog or files of rules"
	}
	return ""
}

func checkNoneMissing(holders map[int]string, of int) error {
	const mostNamed = 20
	var missing []string
	for index := range of {
		if holders[index] == "" {
			missing = append(missing, Share{index, of}.String())
		}
	}
	if missing == nil {
		return nil
	}
	return fault.NoInput.Errorf("%d of %d shards are missing (%s): run them, then merge again", len(missing), of, words.Some(mostNamed, missing))
}
