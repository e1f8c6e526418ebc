package summary

import (
	"context"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/progress"
)

// Stopwatch times a job's stages, and passes them on to whoever else watches.
type Stopwatch struct {
	outer   progress.Watcher
	started time.Time
	mutex   sync.Mutex
	stages  []Stage
}

// Time returns a stopwatch that has just started, and a context whose stages it times.
func Time(ctx context.Context) (context.Context, *Stopwatch) {
	watch := &Stopwatch{outer: progress.From(ctx), started: time.Now()}
	return progress.Watch(ctx, watch), watch
}

// Begin makes a Stopwatch a progress.Watcher.
func (w *Stopwatch) Begin(name string, total int64) progress.Stage {
	return lap{w.outer.Begin(name, total), w, name, time.Now()}
}

// Tell gives a summary the times so far, and the process's peak memory.
func (w *Stopwatch) Tell(s *Summary) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a bad argument.
	s.Stages, s.Elapsed, s.PeakMemory = slices.Clone(w.stages), time.Since(w.started), memory.Peak(&usage)
}

func (w *Stopwatch) add(name string, elapsed time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if at := slices.IndexFunc(w.stages, func(stage Stage) bool { return stage.Name == name }); at >= 0 {
		w.stages[at].Elapsed += elapsed
	} else {
		w.stages = append(w.stages, Stage{name, elapsed})
	}
}

type lap struct {
	progress.Stage

	watch *Stopwatch
	name  string
	began time.Time
}

func (l lap) End() {
	l.watch.add(l.name, time.Since(l.began))
	l.Stage.End()
}
