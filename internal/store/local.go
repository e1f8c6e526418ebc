package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/alsobought/alsobought/internal/fault"
)

// local is the place of one output on a file system.
type local struct {
	place
	guard *flock.Flock
}

// newLocal follows links, so that every name for an output takes the same lock and a link survives.
func newLocal(name string) (*local, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fault.NoOutput.Errorf("%s is a folder or a device: name a file to write", name)
	}
	path, err := followLinks(name)
	if err != nil {
		return nil, cannotCreate(name, err)
	}
	return &local{place: place{name, path}}, nil
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(path string) (string, error) {
	if _, err := os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err // a loop of links, among others
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, filepath.Base(path))
	if link, err := os.Readlink(path); err == nil {
		return followLinks(relativeTo(folder, link))
	}
	return path, nil
}

func relativeTo(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// lock takes an flock, which the kernel drops when its holder dies.
func (t *local) lock(context.Context) error {
	for {
		t.guard = flock.New(t.beside(lockSuffix), flock.SetPermissions(0o666))
		locked, err := t.guard.TryLock()
		if err != nil {
			return cannotCreate(t.name, err)
		} else if !locked {
			return fault.Busy.Errorf("another run is writing %s: wait for it to end, or stop it", t.name)
		}
		held, err := t.guard.Stat()
		if err == nil && isFile(t.guard.Path(), held) {
			_ = os.Chmod(t.guard.Path(), 0o644) // If this run dies, another user's must be able to open it.
			return nil
		}
		// The last holder removed this lock file between our opening and locking it.
		if err := errors.Join(err, t.guard.Unlock()); err != nil {
			return cannotCreate(t.name, err)
		}
	}
}

func (t *local) unlock() {
	// Neither can harm the output, and the next run copes with both.
	_ = os.Remove(t.guard.Path())
	_ = t.guard.Unlock()
}

func (t *local) discard() {
	if !t.hasJournal() {
		_ = os.Remove(t.beside(stagedSuffix)) // Most often there is none.
	}
}

func (t *local) current() (version string, size int64, exists bool) {
	info, err := os.Stat(t.path)
	if err != nil {
		return "", 0, false
	}
	return "", info.Size(), true
}

func (t *local) holds(c content) bool { return c.isIn(t.path) }

func (t *local) replace(context.Context, swap) error {
	staged := t.beside(stagedSuffix)
	if err := os.Rename(staged, t.path); err != nil && exists(staged) {
		return cannotCreate(t.name, errors.Unwrap(err))
	}
	return nil
}

func (t *local) sync() error { return cannotWrite(t.name, syncFolder(filepath.Dir(t.path))) }

func (t *local) writeJournal(_ context.Context, journal []byte, _ content) error {
	file, err := t.create(t.beside(journalSuffix))
	if err == nil {
		_, err = file.Write(journal)
		err = errors.Join(err, file.Sync(), file.Close(), syncFolder(filepath.Dir(t.path)))
	}
	return cannotWrite(t.name, err)
}

func (t *local) hasJournal() bool { return exists(t.beside(journalSuffix)) }

func (t *local) resume(_ context.Context, pending swap) (bool, error) {
	if staged := t.beside(stagedSuffix); exists(staged) {
		return pending.Content.isIn(staged), nil
	}
	return t.holds(pending.Content), nil
}

func (t *local) clear(ctx context.Context) error {
	if err := t.remove(ctx, t.beside(journalSuffix)); err != nil {
		return err
	}
	return t.remove(ctx, t.beside(stagedSuffix))
}

func (t *local) remove(_ context.Context, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotCreate(t.name, err)
	}
	return nil
}

func (t *local) isCurrent(_ context.Context, version Version) bool {
	current, err := os.Stat(t.path)
	return err == nil && isFile(version.Path, current)
}

func (t *local) keep(_ context.Context, path string) error {
	folder := filepath.Dir(path)
	current, err := os.Stat(t.path)
	if err == nil && os.Mkdir(folder, 0o777) == nil {
		copyOwner(folder, current)
	}
	if err == nil && os.Link(t.path, path) != nil {
		err = t.copyTo(path, current.ModTime())
	}
	return cannotWrite(folder, err)
}

// copyTo stands in for a hard link, on file systems that have none.
func (t *local) copyTo(path string, written time.Time) error {
	current, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer current.Close()
	partial := filepath.Join(filepath.Dir(path), "partial")
	_ = os.Remove(partial) // A dead run may have left one.
	kept, err := t.create(partial)
	if err != nil {
		return err
	}
	_, err = io.Copy(kept, current)
	if err := errors.Join(err, kept.Sync(), kept.Close()); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	_ = os.Chtimes(partial, written, written) // The time is only for show.
	return os.Rename(partial, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFile(path string, file fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

func cannotCreate(name string, err error) error {
	return fault.NoOutput.Errorf("cannot create %s: %w; check that its folder exists and that this user may write there", name, cause(err))
}

func cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fault.IO.Errorf("cannot write %s: %w; check the disk's free space, quota and health", name, cause(err))
}

// cause drops the hidden file's name from an error, since the user knows only the output's.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
