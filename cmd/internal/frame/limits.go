package frame

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/jobs"
)

const (
	// The heap is a few large arrays without pointers, so a collection costs little,
	// and Go's usual 100% of headroom would only double the peak.
	collectAtPercent = 25
	// A stopped job gets this long to clean up, before the process exits under it.
	lastChance = 5 * time.Second
)

// limit applies the job's limits to the process, and returns a context that ends on a signal or the timeout.
func limit(ctx context.Context, options jobs.JobOptions, out *console) (limited context.Context, release func()) {
	if options.Threads > 0 {
		runtime.GOMAXPROCS(options.Threads)
	} else {
		// The runtime's choice honours the container's quota. Setting it stops it from changing under the workers.
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	}
	ctx, stop := context.WithCancelCause(ctx)
	stopOnSignal(stop)
	unguard := func() {}
	if allowed := limitMemory(options); allowed > 0 {
		ctx, unguard = allowed.Guard(ctx, stop, func(cause error) { os.Exit(out.fail(cause)) })
	}
	if options.Timeout > 0 {
		time.AfterFunc(options.Timeout, func() {
			stop(fault.IO.Errorf("timed out after %v: check that the input and output respond, or raise --timeout", options.Timeout))
		})
	}
	disarm := context.AfterFunc(ctx, func() {
		time.Sleep(lastChance)
		os.Exit(out.fail(context.Cause(ctx)))
	})
	return ctx, func() {
		unguard()
		disarm()
		stop(nil)
	}
}

// limitMemory sets up the collector, and returns the lesser of the job's limit and its cgroup's.
func limitMemory(options jobs.JobOptions) memory.Limit {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(collectAtPercent)
	}
	allowed := lesserLimit(memory.Limit(options.MemoryMiB)<<20, memlimit.FromCgroup)
	if allowed > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(allowed.Heap())
	}
	return allowed
}

// lesserLimit takes a cgroup that cannot be read, as on other systems than Linux, for one without a limit.
func lesserLimit(own memory.Limit, cgroup memlimit.Provider) memory.Limit {
	if granted, err := cgroup(); err == nil && (own == 0 || granted < uint64(own)) {
		return memory.Limit(granted)
	}
	return own
}

func stopOnSignal(stop context.CancelCauseFunc) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		signal.Stop(signals) // A second signal kills at once.
		stop(fault.Kind(128+number).Errorf("stopped by signal %d (%v)", int(number), number))
	}()
}
