//go:build !amd64 || purego

package walker

import "unsafe"

func prefetchEach(unsafe.Pointer, uintptr, unsafe.Pointer, uintptr, int) {}

func (w *Walker) trip(walks int) { w.stagedTrip(walks) }
