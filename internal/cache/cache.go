// Package cache asks the processor for memory before it is needed. A loop that reads a large array
// at random waits for one miss after another; asked for together, dozens of them overlap.
package cache

import "unsafe"

// Batch is a good number of elements to ask for at once.
const Batch = 256

// Fetch asks for values[i] at each of the places. It never faults, so a place may be out of range.
func Fetch[T any](values []T, places []uint32) {
	fetch(unsafe.Pointer(unsafe.SliceData(values)), unsafe.Sizeof(*new(T)), places)
}
