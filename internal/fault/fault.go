// Package fault sorts errors by who can put them right, which decides the exit code.
//
// A message names the file or key, the cause and the cure. It never holds a user id or a credential.
package fault

import (
	"errors"
	"fmt"
)

// Kind is a class of failure. Its value is the process's exit code, from sysexits.h.
type Kind int

// The kinds of failure.
const (
	Usage       Kind = 64 // the command line is wrong
	Data        Kind = 65 // the input is bad, or a guard refused the result
	NoInput     Kind = 66 // the input is missing or may not be read
	Unavailable Kind = 69 // a service is unreachable
	Bug         Kind = 70 // our mistake
	NoOutput    Kind = 73 // the output cannot be created
	IO          Kind = 74 // a read or write failed midway
	Busy        Kind = 75 // another run holds the lock
	Config      Kind = 78 // a setting is wrong
)

type classified struct {
	error
	kind Kind
}

func (c classified) Unwrap() error { return c.error }

// Errorf is fmt.Errorf for a failure of this kind. Wrapping the result with %w keeps its kind.
func (k Kind) Errorf(format string, args ...any) error {
	return classified{fmt.Errorf(format, args...), k}
}

// Unless gives err this kind, unless it has one already.
func (k Kind) Unless(err error) error {
	if _, ok := errors.AsType[classified](err); ok || err == nil {
		return err
	}
	return classified{err, k}
}

// ExitCode returns the exit code of a process that ends with err, which may be nil.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	return int(KindOf(err))
}

// KindOf returns the outermost kind in err's chain. An error that nobody classified is a Bug.
func KindOf(err error) Kind {
	if c, ok := errors.AsType[classified](err); ok {
		return c.kind
	}
	return Bug
}
