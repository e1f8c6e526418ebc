package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
	"github.com/alsobought/alsobought/internal/fault"
)

func text(folder, name, content string) File {
	return File{Path: filepath.Join(folder, name), Write: Bytes([]byte(content))}
}

func wantKind(t *testing.T, err error, kind fault.Kind) {
	t.Helper()
	if err == nil || fault.KindOf(err) != kind {
		t.Fatalf("got %v, want exit code %d", err, kind)
	}
}

// wantFolder checks that folder holds just these files, given as name=content.
func wantFolder(t *testing.T, folder string, want ...string) {
	t.Helper()
	var got []string
	for _, name := range clitest.Names(t, folder) {
		got = append(got, name+"="+clitest.Read(t, folder, name))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

func TestAFailedWriteReplacesNothing(t *testing.T) {
	folder := t.TempDir()
	clitest.Check(t, Publish(t.Context(), text(folder, "a", "old"), text(folder, "b", "old")))
	failure := errors.New("no more")
	err := Publish(t.Context(), text(folder, "a", "new"), File{Path: filepath.Join(folder, "b"), Write: func(io.Writer) error { return failure }})
	if !errors.Is(err, failure) {
		t.Fatal(err)
	}
	wantFolder(t, folder, "a=old", "b=old")
}

func TestAStoppedWriteReplacesNothing(t *testing.T) {
	folder := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	err := Publish(ctx, File{Path: filepath.Join(folder, "a"), Write: func(w io.Writer) error {
		stop()
		return Bytes([]byte("new"))(w)
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	wantFolder(t, folder)
}

func TestAFileThatReadsBackWrongIsNotPublished(t *testing.T) {
	folder := t.TempDir()
	err := Publish(t.Context(), File{Path: filepath.Join(folder, "a"), Write: func(w io.Writer) error {
		_, err := w.Write(make([]byte, 2*bufferSize))
		staged, openErr := os.OpenFile(filepath.Join(folder, ".a.staged"), os.O_WRONLY, 0)
		_, damageErr := staged.WriteAt([]byte{1}, 5)
		return errors.Join(err, openErr, damageErr, staged.Close())
	}})
	wantKind(t, err, fault.IO)
	wantFolder(t, folder)
}

func TestRefusals(t *testing.T) {
	folder := t.TempDir()
	fresh := text(folder, "a", "first")
	fresh.New = true
	clitest.Check(t, Publish(t.Context(), fresh))
	wantKind(t, Publish(t.Context(), fresh), fault.NoOutput)
	wantKind(t, Publish(t.Context(), text(folder, "missing/a", "")), fault.NoOutput)
	wantKind(t, Publish(t.Context(), text(folder, ".", "")), fault.NoOutput)
	wantKind(t, Publish(t.Context(), text(folder, "b", ""), text(folder, "b", "")), fault.Config)
	wantFolder(t, folder, "a=first")
}

func TestALinkSurvivesAndSharesTheLock(t *testing.T) {
	folder := t.TempDir()
	clitest.Check(t, os.Symlink("real", filepath.Join(folder, "link")))
	var first Batch
	clitest.Check(t, first.Claim(t.Context(), filepath.Join(folder, "real")))
	wantKind(t, Publish(t.Context(), text(folder, "link", "new")), fault.Busy)
	first.Close()
	clitest.Check(t, Publish(t.Context(), text(folder, "link", "new")))
	wantFolder(t, folder, "link=new", "real=new")
}

func TestModesFollowThePreviousOutputOrTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	file := text(t.TempDir(), "a", "new")
	for _, want := range []os.FileMode{0o640, 0o664} {
		clitest.Check(t, Publish(t.Context(), file))
		if info, err := os.Stat(file.Path); err != nil || info.Mode() != want {
			t.Fatalf("mode %v, %v; want %v", info.Mode(), err, want)
		}
		clitest.Check(t, os.Chmod(file.Path, 0o664))
	}
}

// dieDuring stages new versions of a, b and c, does part of their commit, and drops the locks as a kill would.
func dieDuring(t *testing.T, journals, renames int) (folder string) {
	t.Helper()
	folder = t.TempDir()
	var batch Batch
	for _, name := range []string{"a", "b", "c"} {
		clitest.Write(t, folder, name, "old")
		clitest.Check(t, batch.Stage(t.Context(), text(folder, name, "new")))
	}
	for _, pending := range batch.swaps[:journals] {
		clitest.Check(t, pending.writeJournal(t.Context(), batch.swaps))
	}
	for _, held := range batch.targets[:renames] {
		clitest.Check(t, held.replace(t.Context(), swap{}))
	}
	for _, held := range batch.targets {
		clitest.Check(t, held.(*local).guard.Unlock())
	}
	return folder
}

func TestTheNextRunRepairsAHalfDoneSwap(t *testing.T) {
	for _, test := range []struct {
		journals, renames int
		claims, want      string
	}{
		{0, 0, "abc", "old"},
		{1, 0, "abc", "new"},
		{1, 0, "cba", "old"},
		{3, 0, "b", "new"},
		{3, 1, "c", "new"},
		{3, 2, "a", "new"},
		{3, 3, "b", "new"},
	} {
		folder := dieDuring(t, test.journals, test.renames)
		var next Batch
		for _, name := range test.claims {
			clitest.Check(t, next.Claim(t.Context(), filepath.Join(folder, string(name))))
		}
		next.Close()
		wantFolder(t, folder, "a="+test.want, "b="+test.want, "c="+test.want)
	}
}

func TestAJournalOfFormat1IsRepaired(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"a": "new", "b": "old", ".b.staged": "new", ".b.swap": clitest.Read(t, "testdata", "journal-1.json")} {
		clitest.Write(t, folder, name, content)
	}
	var next Batch
	clitest.Check(t, next.Claim(t.Context(), filepath.Join(folder, "b")))
	next.Close()
	wantFolder(t, folder, "a=new", "b=new")
}

func TestHistoryKeepsTheLastDistinctVersions(t *testing.T) {
	folder := t.TempDir()
	path, history := filepath.Join(folder, "a"), filepath.Join(folder, ".a.history")
	for _, content := range []string{"1", "2", "3", "4", "4"} {
		clitest.Check(t, Publish(t.Context(), File{Path: path, Keep: 2, Write: Bytes([]byte(content))}))
	}
	wantFolder(t, history, "000002.old=2", "000003.old=3")

	clitest.Check(t, os.Link(path, filepath.Join(history, "000004.old"))) // as a run does just before it is killed
	versions, err := History(t.Context(), path)
	clitest.Check(t, err)
	var batch Batch
	defer batch.Close()
	clitest.Check(t, batch.Restore(t.Context(), path, versions[0]))
	clitest.Check(t, batch.Commit(t.Context()))
	if got := clitest.Read(t, folder, "a"); got != "3" {
		t.Errorf("restored %s", got)
	}
	wantFolder(t, history, "000002.old=2", "000004.undone=4")
}

func TestHistoryCanBeCopied(t *testing.T) {
	folder, history := t.TempDir(), t.TempDir()
	clitest.Write(t, folder, "a", "old")
	place, err := newLocal(filepath.Join(folder, "a"))
	clitest.Check(t, err)
	info, err := os.Stat(place.path)
	clitest.Check(t, err)
	clitest.Check(t, place.copyTo(filepath.Join(history, "000001.old"), info.ModTime()))
	wantFolder(t, history, "000001.old=old")
}
