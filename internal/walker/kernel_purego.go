//go:build !amd64 || purego

package walker

import "unsafe"

func prefetchEach(unsafe.Pointer, uintptr, unsafe.Pointer, uintptr, int) {}
