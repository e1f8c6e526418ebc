package table

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/store"
)

// listBucket is list for a URL. Slashes make folders of the keys.
func listBucket(ctx context.Context, url location.URL) ([]File, error) {
	isGlob := strings.ContainsAny(url.Key, globCharacters)
	if !isGlob && location.Base(url.String()) != "" {
		// An empty object may stand for a folder.
		if object, err := store.Stat(ctx, url.String()); err == nil && object.Size > 0 {
			return []File{newFile(object)}, nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", url, err)
		}
	}
	pattern := strings.TrimSuffix(url.Key, "/")
	prefix := strings.TrimPrefix(pattern+"/", "/")
	if isGlob {
		prefix = pattern[:strings.IndexAny(pattern, globCharacters)]
		if !doublestar.ValidatePattern(pattern) {
			return nil, fault.NoInput.Errorf("%s: %w; check the path", url, doublestar.ErrBadPattern)
		}
	}
	objects, err := store.List(ctx, url.At(prefix))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	var files []File
	base, folders := strings.LastIndex(prefix, "/")+1, foldersOf(objects)
	for _, object := range objects {
		key := location.Path(object.Path)
		if isGlob && !doublestar.MatchUnvalidated(pattern, key) && !doublestar.MatchUnvalidated(pattern+"/**/*", key) {
			continue
		}
		if err := refuseTableLog(url.String(), path.Base(path.Dir(key[base:]))); err != nil {
			return nil, err
		}
		isMarker := object.Size == 0 && (folders[key] || strings.HasSuffix(key, "/") || strings.HasSuffix(key, "_$folder$"))
		if !isMarker && !isHidden(key[base:]) {
			files = append(files, newFile(object))
		}
	}
	return files, nil
}

func foldersOf(objects []store.Entry) map[string]bool {
	folders := map[string]bool{}
	for _, object := range objects {
		for key := path.Dir(location.Path(object.Path)); !folders[key]; key = path.Dir(key) {
			folders[key] = true
		}
	}
	return folders
}
