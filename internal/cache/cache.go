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

// FetchAll asks for a short slice: up to its first 16 cache lines, after which the processor sees the pattern.
func FetchAll[T uint32 | float32](values []T) {
	const line = 64
	fetch(unsafe.Pointer(unsafe.SliceData(values)), line, firstLines[:min(len(firstLines), (4*len(values)+line-1)/line)])
}

var firstLines = []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
