package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/alsobought/alsobought/internal/store"
)

// inspectRemote inspects many parts at a time, since that is mostly waiting.
func inspectRemote(ctx context.Context, parts []*part) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(store.Requests)
	for _, p := range parts {
		if p.IsRemote() && ctx.Err() == nil {
			group.Go(func() error {
				if err := p.fetchHeader(ctx); err != nil {
					return fmt.Errorf("%s: %w", p.Path, err)
				}
				return p.with(ctx, p.inspect)
			})
		}
	}
	return group.Wait()
}

// fetchHeader fetches the ends of a Parquet file, with a guess at its footer's length, and all of any other.
func (p *part) fetchHeader(ctx context.Context) error {
	tail := min(max(p.Size/64, 2<<10), 64<<10)
	if err := p.Fetch(ctx, store.Range{Offset: p.Size - tail, Length: tail}, store.Range{Length: magicBytes}); err != nil {
		return err
	}
	file, _ := p.Open(ctx) // That asks nothing of the bucket.
	start := make([]byte, len(parquetMagic))
	if readAt(file, start, 0) == nil && string(start) == parquetMagic {
		return nil
	}
	return p.Fetch(ctx, store.Range{Length: p.Size})
}

// fetchAhead fetches in the background what the jobs will read, until stop is called.
func fetchAhead(ctx context.Context, jobs []job) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		fetcher := store.NewFetcher(ctx)
		for _, j := range jobs {
			fetcher.Add(j.part.Entry, j.ahead...)
		}
		_ = fetcher.Wait() // A job asks again for what it lacks, and reports the failure.
	}()
	return func() {
		cancel()
		<-done
	}
}

// ranges returns where the selected chunks lie, with neighbours joined.
func (f *parquetFile) ranges(wanted selection) []store.Range {
	var chunks, joined []store.Range
	for _, group := range f.groupsIn(wanted) {
		for _, place := range wanted.columns {
			chunk := &group.Columns[f.columns[place].leaf].Chunk
			chunks = append(chunks, store.Range{Offset: chunk.offset(), Length: chunk.StoredBytes})
		}
	}
	slices.SortFunc(chunks, func(a, b store.Range) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, next := range chunks {
		if last := len(joined) - 1; last >= 0 && joined[last].Offset+joined[last].Length == next.Offset {
			joined[last].Length += next.Length
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
