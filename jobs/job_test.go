package jobs

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/store"
)

func TestAJobThatHangsIsLeftBehindWithItsLockReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, deadMount := filepath.Join(t.TempDir(), "out.parquet"), make(chan struct{})
		defer close(deadMount)
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		_, err := perform(ctx, "run", DefaultConfig(), func(ctx context.Context, j *job) error {
			_, err := j.outputs.ClaimParquet(ctx, path, footer.RelatedItems)
			<-deadMount
			return err
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		if err := store.Publish(t.Context(), store.File{Path: path, Write: store.Bytes(nil)}); err != nil {
			t.Error(err)
		}
	})
}

func TestAPanicIsReportedAsABug(t *testing.T) {
	_, err := perform(t.Context(), "run", DefaultConfig(), func(context.Context, *job) error { panic("out of range") })
	if err == nil || fault.KindOf(err) != fault.Bug || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
}

func TestTheDigestFollowsOnlyWhatShapesTheLists(t *testing.T) {
	config := DefaultConfig()
	config.Input.Path, config.Output.Path, config.Job.Threads, config.Guards.MaxChurn = []string{"in"}, "out", 5, 1
	if config.forPipeline().Digest() != DefaultConfig().forPipeline().Digest() {
		t.Error("a path, a thread count or a guard changed the digest")
	}
	if config.Walk.Alpha = 0.3; config.forPipeline().Digest() == DefaultConfig().forPipeline().Digest() {
		t.Error("alpha did not change the digest")
	}
}
