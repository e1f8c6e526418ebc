//go:build !purego

package cache

import "unsafe"

//go:noescape
func fetch(base unsafe.Pointer, size uintptr, places []uint32)
