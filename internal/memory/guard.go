package memory

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
)

// guard watches what the process holds. There is at most one.
type guard struct {
	limit       Limit
	held        func() int64
	stop, abort func(error)
	started     time.Time
	due         atomic.Int64 // nanoseconds from started to the next look

	looking, admitting, foreseeing sync.Mutex
	foreseen                       Limit // enough for every need so far
}

type guardKey struct{}

var (
	onGuard atomic.Pointer[guard]
	gradual atomic.Int32 // calls of Gradually that are not done
)

// Guard keeps the process within the limit until release. Under the context that it returns, each
// Need is checked. For what none foresaw it calls stop, after which the process must soon end, and
// if that goes on growing, abort, which must not return.
func (l Limit) Guard(ctx context.Context, stop, abort func(error)) (guarded context.Context, release func()) {
	g, done := &guard{limit: l, held: held, stop: stop, abort: abort, started: time.Now()}, make(chan struct{})
	onGuard.Store(g)
	go g.watch(done)
	return context.WithValue(ctx, guardKey{}, g), func() {
		onGuard.Store(nil)
		close(done)
	}
}

func (g *guard) watch(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(g.untilDue()):
			g.look()
		}
	}
}

// Checkpoint lends the guard a moment. Its own goroutine may wait long for a turn while all threads work.
func Checkpoint() {
	if g := onGuard.Load(); g != nil && g.untilDue() <= 0 {
		g.look()
	}
}

// Gradually says that until done is called, new arrays fill slowly, with many a Checkpoint on the way.
// They then count only as they fill, since much of them may never be used.
func Gradually() (done func()) {
	gradual.Add(1)
	return func() { gradual.Add(-1) }
}

// mustAdmit reports whether a new array could take the process to its limit before the guard can look.
func (g *guard) mustAdmit(bytes int64) bool {
	const worthALook = 1 << 20
	return bytes >= worthALook && gradual.Load() == 0 && g.held()+bytes > int64(g.limit)/2
}

// admit lets one allocation through at a time. If there is no room, it stops the job and never returns.
func (g *guard) admit(bytes int64, allocate func()) {
	g.admitting.Lock()
	defer g.admitting.Unlock()
	if !g.fits(bytes) {
		g.stop(g.shortage(g.held() + bytes))
		select {}
	}
	allocate()
}

func (g *guard) fits(bytes int64) bool {
	fits := func() bool { return g.held()+bytes <= g.limit.room(stopAt) }
	if fits() {
		return true
	}
	debug.FreeOSMemory() // Garbage is no reason to refuse.
	return fits()
}

func (g *guard) untilDue() time.Duration { return time.Duration(g.due.Load()) - time.Since(g.started) }

func (g *guard) look() {
	const fastestGrowth = 10 // bytes a nanosecond
	g.looking.Lock()
	defer g.looking.Unlock()
	now := g.held()
	room := g.limit.room(stopAt) - now
	g.due.Store(int64(time.Since(g.started) + max(time.Millisecond, time.Duration(room/fastestGrowth))))
	if now > g.limit.room(abortAt) {
		g.abort(g.shortage(now))
	} else if room < 0 {
		g.stop(g.shortage(now))
	}
}

// foresee notes that the job is likely to hold so many bytes, and returns the limit that it needs.
func (g *guard) foresee(bytes int64) Limit {
	g.foreseeing.Lock()
	defer g.foreseeing.Unlock()
	g.foreseen = max(g.foreseen, limitFor(bytes))
	return g.foreseen
}

// shortage is the error for a step that reached so many bytes, and may have been only half done.
func (g *guard) shortage(reached int64) error {
	return fault.Config.Errorf("the job needs more memory than its limit of %v: raise the limit to about %v, "+
		"or lower output.top_k or job.threads, or shorten input.since", g.limit, max(g.foresee(reached), limitFor(2*reached)))
}
