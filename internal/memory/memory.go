// Package memory allocates the job's few large arrays, and keeps the process within its limit.
package memory

import "unsafe"

const (
	hugePage  = 2 << 20
	cacheLine = 64
)

// Plain is an element that holds no pointers.
type Plain interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Make is make([]T, count), starting on a cache line and backed by huge pages where the system
// offers them. Large arrays are read at random, and with small pages most of that time goes to
// page faults and address translation.
func Make[T Plain](count int) (values []T) {
	g, bytes := onGuard.Load(), int64(count)*int64(unsafe.Sizeof(T(0)))
	if g == nil || !g.mustAdmit(bytes) {
		return allocate[T](count)
	}
	g.admit(bytes, func() {
		values = allocate[T](count)
		clear(values) // Only pages that were touched count.
	})
	return values
}

func allocate[T Plain](count int) []T {
	size := int(unsafe.Sizeof(T(0)))
	values := make([]T, count+cacheLine/size)
	skip := int(-uintptr(unsafe.Pointer(&values[0]))%cacheLine) / size
	values = values[skip : skip+count : skip+count]
	preferHugePages(wholePages(values, hugePage))
	return values
}

// Discard hands the memory behind values back to the system now, rather than after some later
// collection, which keeps the peak down. Their contents are undefined afterwards.
func Discard[T Plain](values []T) {
	dropPages(wholePages(values, 64<<10))
}

// wholePages returns the aligned pages that lie entirely inside values.
func wholePages[T Plain](values []T, page int) []byte {
	start := unsafe.Pointer(unsafe.SliceData(values))
	bytes := unsafe.Slice((*byte)(start), len(values)*int(unsafe.Sizeof(T(0))))
	skip := int(-uintptr(start) % uintptr(page))
	if len(bytes) < skip+page {
		return nil
	}
	return bytes[skip:][:(len(bytes)-skip)/page*page]
}
