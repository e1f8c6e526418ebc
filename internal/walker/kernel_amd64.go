//go:build !purego

package walker

import "unsafe"

// prefetchEach reads count indices, each a uint32 that is stride bytes after the last.
//
//go:noescape
func prefetchEach(table unsafe.Pointer, size uintptr, indices unsafe.Pointer, stride uintptr, count int)
