package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
)

// Reader is an open version of a file.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// Entry is a local file or an object, as it was when it was listed.
type Entry struct {
	Path     string
	Size     int64
	Modified time.Time
	Version  string // an object's ETag or generation

	mirror *mirror // nil for a local file
}

// IsRemote reports whether the file is in a bucket.
func (e Entry) IsRemote() bool { return e.mirror != nil }

// Open refuses a file that has changed since it was listed, as what is known of it would be stale.
// Of an object, it fetches just what is read, and a read fails once the object has changed.
func (e Entry) Open(ctx context.Context) (Reader, error) {
	if e.IsRemote() {
		return mirrorReader{ctx, e, 1}, nil
	}
	file, err := os.Open(e.Path)
	if err != nil {
		return nil, fault.NoInput.Errorf("cannot open it: %w", errors.Unwrap(err))
	}
	if now, err := file.Stat(); err != nil || now.Size() != e.Size || !now.ModTime().Equal(e.Modified) {
		return nil, errors.Join(explain(fault.NoInput, ErrChanged), file.Close())
	}
	return file, nil
}

// Fetch brings ranges of an object, so that reading them needs no request. A local file needs none anyway.
func (e Entry) Fetch(ctx context.Context, ranges ...Range) error {
	if !e.IsRemote() {
		return nil
	}
	fetcher := NewFetcher(ctx)
	fetcher.Add(e, ranges...)
	return cmp.Or(fetcher.Wait(), context.Cause(ctx))
}

// Stat describes the file at a path or URL. If there is none, the error is fs.ErrNotExist.
func Stat(ctx context.Context, path string) (Entry, error) {
	url, remote := location.Parse(path)
	if !remote {
		info, err := os.Stat(path)
		if err != nil {
			return Entry{}, err
		}
		return Entry{Path: path, Size: info.Size(), Modified: info.ModTime()}, nil
	}
	bucket, err := connect(ctx, url)
	if err != nil {
		return Entry{}, explain(fault.NoInput, err)
	}
	object, err := bucket.Stat(ctx, url.Key)
	if err != nil {
		return Entry{}, explain(fault.NoInput, err)
	}
	if written, err := time.Parse(time.RFC3339Nano, object.Labels[writtenLabel]); err == nil {
		object.Modified = written // A copy in the history is younger than its content.
	}
	return entries(bucket, url, object)[0], nil
}

// List returns the objects whose keys start with url's, in order of key.
func List(ctx context.Context, url location.URL) ([]Entry, error) {
	bucket, err := connect(ctx, url)
	if err != nil {
		return nil, explain(fault.NoInput, err)
	}
	objects, err := bucket.List(ctx, url.Key)
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	return entries(bucket, url, objects...), explain(fault.NoInput, err)
}

func entries(bucket Bucket, url location.URL, objects ...Object) []Entry {
	found, spool, base := make([]Entry, len(objects)), sync.OnceValues(temporary), int64(0)
	for i, object := range objects {
		found[i] = Entry{url.At(object.Key).String(), object.Size, object.Modified, object.Version,
			&mirror{bucket: bucket, object: object, spool: spool, base: base}}
		base += object.Size
	}
	return found
}

// StartingWith returns the paths in prefix's folder that start with it. A folder that is missing has none.
func StartingWith(ctx context.Context, prefix string) (paths []string, err error) {
	if url, remote := location.Parse(prefix); remote {
		objects, err := List(ctx, url)
		for _, object := range objects {
			if !strings.Contains(object.mirror.object.Key[len(url.Key):], "/") {
				paths = append(paths, object.Path)
			}
		}
		return paths, err
	}
	files, _ := os.ReadDir(filepath.Dir(prefix)) // Writing there says what is wrong with the folder.
	for _, file := range files {
		if strings.HasPrefix(file.Name(), location.Base(prefix)) {
			paths = append(paths, location.Sibling(prefix, file.Name()))
		}
	}
	return paths, nil
}

// Open opens the file at a path or URL, to be read from end to end, and returns its size.
// If there is none, the error is fs.ErrNotExist.
func Open(ctx context.Context, path string) (Reader, int64, error) {
	if location.IsURL(path) {
		object, err := Stat(ctx, path)
		return mirrorReader{ctx, object, 4 * maxBlock}, object.Size, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// ReadAll returns the content of the file at a path or URL. If there is none, the error is fs.ErrNotExist.
func ReadAll(ctx context.Context, path string) ([]byte, error) {
	if !location.IsURL(path) {
		return os.ReadFile(path)
	}
	return readStart(ctx, path, math.MaxInt64)
}

// Peek returns the first limit bytes of a file that is about to be replaced. One that is missing reads as
// empty, and so does a local path at which there can be no file, of which staging says more.
func Peek(ctx context.Context, path string, limit int64) ([]byte, error) {
	if !location.IsURL(path) && !isRegular(path) {
		return nil, nil
	}
	content, err := readStart(ctx, path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, fault.NoOutput.Errorf("cannot read %s, to see whether it may be replaced: check its owner and mode, or choose another path", path)
	}
	return content, inOutput(path, err)
}

func readStart(ctx context.Context, path string, limit int64) ([]byte, error) {
	entry, err := Stat(ctx, path)
	if err != nil || entry.Size == 0 {
		return nil, err
	}
	file, err := entry.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, min(entry.Size, limit))
	_, err = file.ReadAt(content, 0)
	return content, err
}
