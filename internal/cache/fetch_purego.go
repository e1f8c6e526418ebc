//go:build !amd64 || purego

package cache

import "unsafe"

func fetch(unsafe.Pointer, uintptr, []uint32) {}
