package table

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/store"
)

// File is one file of a dataset.
type File struct {
	store.Entry

	partitions []partition
}

func newFile(entry store.Entry) File { return File{entry, partitionsOf(location.Path(entry.Path))} }

// A partition is a directory named like column=value.
type partition struct{ column, value string }

// list returns the files that a file name, directory or glob stands for, in order of name.
func list(ctx context.Context, path string) (files []File, err error) {
	if url, ok := location.Parse(path); ok {
		files, err = listBucket(ctx, url)
	} else {
		files, err = listDisk(path)
	}
	if err == nil && len(files) == 0 {
		return nil, fault.NoInput.Errorf("%s: no data files there (names that start with _ or . are left out); check the path", path)
	}
	return files, err
}

const globCharacters = "*?[{"

func listDisk(path string) ([]File, error) {
	matches, base := []string{path}, path
	_, err := os.Stat(path)
	if err != nil && strings.ContainsAny(path, globCharacters) {
		if matches, err = doublestar.FilepathGlob(path, doublestar.WithFailOnIOErrors()); err != nil {
			return nil, fault.NoInput.Errorf("%s: %w; check the path", path, err)
		}
		slices.Sort(matches)
		base, _ = doublestar.SplitPattern(filepath.Clean(path))
	}
	var files []File
	for _, match := range matches {
		if files, err = appendFiles(files, base, match); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// appendFiles adds the file at path, or those under it. It follows links; the system stops a loop.
func appendFiles(files []File, base, path string) ([]File, error) {
	below, _ := filepath.Rel(base, path)
	if isHidden(below) {
		return files, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fault.NoInput.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
	case info.Mode().IsRegular():
		return append(files, newFile(store.Entry{Path: path, Size: info.Size(), Modified: info.ModTime()})), nil
	case info.Mode().Type() != fs.ModeDir:
		return nil, fault.NoInput.Errorf("%s is a pipe or a device; save the data to a file first", path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fault.NoInput.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	for _, entry := range entries {
		if err := refuseTableLog(path, entry.Name()); err != nil {
			return nil, err
		}
		if files, err = appendFiles(files, base, filepath.Join(path, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// refuseTableLog fails if a name within folder shows that a log says which of its files count.
func refuseTableLog(folder, name string) error {
	if name == "_delta_log" || name == ".hoodie" {
		return fault.Data.Errorf("%s is a Delta Lake or Hudi table, whose files may hold replaced or deleted rows; export it as plain Parquet", folder)
	}
	return nil
}

// isHidden reports whether a relative path is, or lies in, a marker or a writer's scratch space.
func isHidden(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name != "." && (strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")) {
			return true
		}
	}
	return false
}

// partitionsOf reads the Hive partitions in a file's path.
func partitionsOf(path string) []partition {
	var found []partition
	for name := range strings.SplitSeq(filepath.Dir(path), "/") {
		column, value, ok := strings.Cut(name, "=")
		if !ok || column == "" {
			continue
		}
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
			value = ""
		}
		found = append(found, partition{column, value})
	}
	return found
}

// WouldRead reports whether an input, which may be a folder or a glob, takes in a file at path.
func WouldRead(input, path string) bool {
	input, path = location.Absolute(input), location.Absolute(path)
	base, _ := doublestar.SplitPattern(input)
	matched := false
	for ; path != base && strings.Contains(path, "/"); path = path[:strings.LastIndex(path, "/")] {
		if store.SameFile(input, path) {
			return true
		} else if isHidden(filepath.Base(path)) {
			return false
		}
		matched = matched || doublestar.MatchUnvalidated(input, path)
	}
	return matched
}
