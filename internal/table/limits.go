package table

import (
	"runtime"

	"github.com/alsobought/alsobought/internal/fault"
)

// Limits on input, far above what real writers produce. docs/formats.md states them.
const (
	maxFooterBytes     = 256 << 20
	maxNesting         = 64
	maxPageHeaderBytes = 16 << 20
	maxPageBytes       = 1 << 30
	maxPageValues      = 1 << 28
	maxRowBytes        = 16 << 20
)

// maxArrowBuffer bounds what one buffer of an Arrow IPC file of the given size may decompress to.
func maxArrowBuffer(fileSize int64) int64 { return 256<<20 + 64*fileSize }

var (
	errLongFooter  = fault.Data.Errorf("its footer is over the limit of %d MiB; write it with larger row groups, or in several files", maxFooterBytes>>20)
	errLongPage    = fault.Data.Errorf("a page is over the limit of %d MiB; write the file with smaller pages or row groups", maxPageBytes>>20)
	errDeepNesting = fault.Data.Errorf("its columns nest more than %d deep, which is the limit; export only the columns needed", maxNesting)
)

// damaged is the error for a file that breaks its own format.
func damaged(format string, args ...any) error {
	return fault.Data.Errorf("the file is damaged: "+format+"; export or copy it again", args...)
}

// survive, deferred, turns a panic over malformed bytes into an error.
func survive(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = damaged("a length or an offset in it is out of bounds")
	default:
		*err = damaged("%v", cause)
	}
}
