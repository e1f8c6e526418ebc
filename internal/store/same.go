package store

import (
	"os"
	"path/filepath"

	"github.com/alsobought/alsobought/internal/location"
)

// SameFile reports whether two names lead to one object, or to one local file that exists.
func SameFile(a, b string) bool {
	if location.IsURL(a) || location.IsURL(b) {
		return location.Absolute(a) == location.Absolute(b)
	}
	first, err := os.Stat(a)
	return err == nil && isFile(b, first)
}

// SamePath is SameFile for files that may not exist yet.
func SamePath(a, b string) bool {
	if location.IsURL(a) || location.IsURL(b) {
		return SameFile(a, b)
	}
	return SameFile(a, b) || filepath.Base(a) == filepath.Base(b) && SameFile(filepath.Dir(a), filepath.Dir(b))
}
