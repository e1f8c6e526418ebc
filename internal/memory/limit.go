package memory

import (
	"context"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/words"
)

// Shares of a limit, in percent. The rest is for the kernel and for writes in flight.
const (
	collectAt = 90 // the collector works harder
	stopAt    = 94 // the job is refused, or asked to stop
	abortAt   = 98 // the process must end at once
)

// programBytes is about how much of the binary is resident.
const programBytes = 32 << 20

// Limit is the most bytes that the process may hold. Zero is no limit.
type Limit int64

// room returns what a share of the limit leaves beside the program's own pages. Under a limit
// below 80 MiB ever fewer of those count, since the kernel would drop them rather than kill the job.
func (l Limit) room(percent int64) int64 {
	return int64(l)/100*percent - min(programBytes, max(0, int64(l)-programBytes)*2/3)
}

// Heap returns the size under which the collector should keep the heap.
func (l Limit) Heap() int64 { return l.room(collectAt) }

// String spells the limit in whole MiB, rounded up.
func (l Limit) String() string { return words.Grouped(int64(l+1<<20-1)>>20) + " MiB" }

// limitFor returns a limit that holds so many bytes with ease.
func limitFor(bytes int64) Limit { return Limit((bytes + programBytes) / collectAt * 100) }

// Need is the memory that a step is about to add to what the process holds.
type Need struct {
	Least  int64 // what it cannot do without, so that no step that would fit is refused
	Likely int64 // what it takes as a rule, with the steps after it
	For    string
	Cure   string // how to need less
}

// Check refuses a need that the context's limit cannot hold.
func (n Need) Check(ctx context.Context) error {
	g, guarded := ctx.Value(guardKey{}).(*guard)
	if !guarded {
		return nil
	}
	fits := g.fits(n.Least)
	if wanted := g.foresee(g.held() + max(n.Least, n.Likely)); !fits {
		return fault.Config.Errorf("the job needs about %v of memory for %s, and its limit is %v: raise the limit, or %s", wanted, n.For, g.limit, n.Cure)
	}
	return nil
}

// Fits reports whether the context's limit leaves room for so many more bytes.
func Fits(ctx context.Context, bytes int64) bool {
	g, guarded := ctx.Value(guardKey{}).(*guard)
	return !guarded || g.fits(bytes)
}
