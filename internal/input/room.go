package input

import (
	"context"

	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/table"
	"github.com/alsobought/alsobought/internal/words"
)

// Bytes for each row, at the peak of a whole job.
const (
	leastRowBytes = 8  // two ids, as numbers
	usedRowBytes  = 20 // where the graph takes the rows' place
	keptRowBytes  = 40 // where the rows stay, to make several graphs

	likelyOverhead = 40 << 20
)

// checkRoom refuses files whose rows, if all are kept, the memory limit cannot hold.
func checkRoom(ctx context.Context, files *table.Dataset, likelyRowBytes int64) error {
	const mostRows = 1 << 50 // A damaged footer may claim any number.
	rows := min(files.LikelyRows(), mostRows)
	what := words.Grouped(rows) + " rows"
	if _, counted := files.Rows(); !counted {
		what = "some " + what
	}
	return memory.Need{Least: leastRowBytes * rows, Likely: likelyOverhead + likelyRowBytes*rows, For: what, Cure: "read fewer rows"}.Check(ctx)
}

// checkRoom is for purchases of which so many graphs are made.
func (s *Source) checkRoom(ctx context.Context, graphs int) error {
	switch {
	case !s.keepsEveryRow():
		return nil
	case graphs > 1:
		return checkRoom(ctx, s.Files, keptRowBytes)
	}
	return checkRoom(ctx, s.Files, usedRowBytes)
}

// keepsEveryRow reports whether no setting leaves rows out as they are read.
func (o Options) keepsEveryRow() bool {
	return o.Since == "" && o.Until == "" && len(o.Filter) == 0 && len(o.EventWeights) == 0 && len(o.ExcludeUsers) == 0
}
