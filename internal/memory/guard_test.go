package memory

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
)

const mib = 1 << 20

// A trial is a guard of 200 MiB, which leaves 156 before it stops the job and 164 before it aborts.
// It does not look unless it is asked to.
type trial struct {
	*guard

	stopped, aborted error
}

func newTrial(t *testing.T, heldMiB int64) *trial {
	t.Helper()
	tr := &trial{}
	tr.guard = &guard{
		limit: 200 * mib, held: func() int64 { return heldMiB * mib }, started: time.Now(),
		abort: func(cause error) { tr.aborted = cause },
		stop:  func(cause error) { tr.stopped = cause },
	}
	onGuard.Store(tr.guard)
	t.Cleanup(func() { onGuard.Store(nil) })
	return tr
}

func wantShortage(t *testing.T, err error, figure string) {
	t.Helper()
	if fault.KindOf(err) != fault.Config || !strings.Contains(err.Error(), figure) {
		t.Errorf("got %v, want a refusal with %q", err, figure)
	}
}

func TestANeedIsRefusedOnlyIfItsLeastCannotFit(t *testing.T) {
	ctx := context.WithValue(t.Context(), guardKey{}, newTrial(t, 50).guard)
	if err := (Need{Least: 100 * mib, Likely: 200 * mib}).Check(ctx); err != nil {
		t.Error(err)
	}
	wantShortage(t, Need{Least: 110 * mib, Likely: 278 * mib}.Check(ctx), "about 400 MiB")
	if err := (Need{Least: 1 << 50}).Check(t.Context()); err != nil || !Fits(t.Context(), 1<<50) {
		t.Errorf("without a limit, got %v", err)
	}
}

func TestACheckpointStopsAndThenAborts(t *testing.T) {
	for heldMiB, want := range map[int64][2]bool{150: {false, false}, 160: {true, false}, 170: {false, true}} {
		tr := newTrial(t, heldMiB)
		if Checkpoint(); [2]bool{tr.stopped != nil, tr.aborted != nil} != want {
			t.Errorf("at %d MiB: stopped by %v, aborted by %v", heldMiB, tr.stopped, tr.aborted)
		}
	}
}

func TestAShortageTellsWhatAnEarlierNeedForesaw(t *testing.T) {
	tr := newTrial(t, 160)
	tr.foresee(868 * mib)
	Checkpoint()
	wantShortage(t, tr.stopped, "about 1,000 MiB")
}

func TestAnArrayThatCannotFitIsNeverMade(t *testing.T) {
	tr, outcome := newTrial(t, 150), make(chan error)
	tr.stop = func(cause error) {
		outcome <- cause
		runtime.Goexit() // as the process would end
	}
	if made := Make[uint32](mib); len(made) != mib {
		t.Fatalf("got %d values", len(made))
	}
	go func() {
		Make[uint64](8 * mib)
		outcome <- nil
	}()
	wantShortage(t, <-outcome, "about 512 MiB")
}

func TestAnArrayThatFillsGraduallyCountsOnlyAsItDoes(t *testing.T) {
	tr := newTrial(t, 150)
	tr.stop = func(cause error) { t.Fatal(cause) }
	defer Gradually()()
	if made := Make[uint64](8 * mib); len(made) != 8*mib {
		t.Errorf("got %d values", len(made))
	}
}
