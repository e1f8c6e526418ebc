// Package fuzztest feeds a reader damaged and random input.
package fuzztest

import (
	"flag"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/alsobought/alsobought/internal/fault"
)

// mostBytes is what reading a small input may allocate: one page that lies about its size, and some more.
const mostBytes = 160 << 20

// Reader makes a fuzz target of read, which must take the good inputs. Given any other, it must
// not panic, allocate hugely, or fail with any kind of error but refusal.
//
// A plain test run gives it each good input cut short at every byte, and with a bit flipped in every byte.
func Reader(f *testing.F, refusal fault.Kind, read func(t *testing.T, content []byte) error, good ...[]byte) {
	f.Helper()
	for _, content := range good {
		f.Add(content)
	}
	fuzzing := flag.Lookup("test.fuzz").Value.String() != ""
	f.Fuzz(func(t *testing.T, content []byte) {
		try := func(content []byte) error {
			spent, err := measure(func() error { return read(t, slices.Clone(content)) })
			if spent > mostBytes || err != nil && fault.KindOf(err) != refusal {
				t.Fatalf("got %v (kind %d), with %d MiB allocated, from %q", err, fault.KindOf(err), spent>>20, content)
			}
			return err
		}
		err := try(content)
		if fuzzing || !slices.ContainsFunc(good, func(seed []byte) bool { return slices.Equal(seed, content) }) {
			return
		} else if err != nil {
			t.Fatalf("a good input was refused: %v", err)
		}
		for at := range content {
			flipped := slices.Clone(content)
			flipped[at] ^= 1 << (at * 5 % 8)
			_, _ = try(flipped), try(content[:at])
		}
	})
}

// Refuses fails the test unless read gives the refusal, without allocating hugely.
func Refuses(t *testing.T, refusal fault.Kind, read func() error) {
	t.Helper()
	if spent, err := measure(read); spent > mostBytes || fault.KindOf(err) != refusal {
		t.Errorf("got %v (kind %d), with %d MiB allocated", err, fault.KindOf(err), spent>>20)
	}
}

// measure returns the bytes that read allocates, and its error.
func measure(read func() error) (uint64, error) {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before, err := sample[0].Value.Uint64(), read()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before, err
}
