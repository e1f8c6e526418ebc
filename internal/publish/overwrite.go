package publish

import (
	"context"
	"strings"

	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/table"
)

// Protected are the paths of a config that not even --force lets a job overwrite.
type Protected struct {
	Inputs []string // files, folders and globs
	Named  []string // every path in the config, once for each key that has it
}

// CheckNotInput refuses a path that is an input, or that the next run would read as one.
func (p Protected) CheckNotInput(path string) error {
	for _, input := range p.Inputs {
		switch {
		case input == "":
		case store.SameFile(path, input):
			return fault.NoOutput.Errorf("%s is the input, which is never overwritten: write to another file", path)
		case table.WouldRead(input, path):
			return fault.NoOutput.Errorf("%s lies within the input %s, and would be read as part of it: write it elsewhere", path, input)
		}
	}
	return nil
}

// CheckNotShared refuses an output whose file more than its own number of keys name.
func (p Protected) CheckNotShared(path string, ownKeys int) error {
	for _, other := range p.Named {
		if store.SameFile(path, other) {
			ownKeys--
		}
	}
	if ownKeys < 0 {
		return fault.NoOutput.Errorf("%s is both an output and a file that the config reads or writes otherwise: write the output elsewhere", path)
	}
	return nil
}

// previous returns the footer of the output at path, if there is one. It refuses any other kind of file.
func (b *Batch) previous(ctx context.Context, path string, kind footer.Kind) (*footer.Footer, error) {
	if occupied, err := b.Occupied(ctx, path); !occupied {
		return nil, err
	}
	found, err := footer.Read(ctx, path)
	if err == nil && found.Kind == kind {
		return &found, nil
	} else if fault.KindOf(err) == fault.Unavailable {
		return nil, err
	}
	if shared := b.Protected.CheckNotShared(path, 1); shared != nil || b.Force {
		return nil, shared
	} else if err != nil {
		return nil, fault.NoOutput.Errorf("%w; choose another output, or replace it with --force", err)
	}
	return nil, fault.NoOutput.Errorf("%s holds %s, not %s: choose another output, or replace it with --force", path, found.Kind, kind)
}

// A Recognizer reports whether the file at path is of some kind, or missing.
type Recognizer func(ctx context.Context, path string) (bool, error)

// StartingWith recognizes text by its start.
func StartingWith(start string) Recognizer {
	return func(ctx context.Context, path string) (bool, error) {
		head, err := store.Peek(ctx, path, int64(len(start)))
		return strings.HasPrefix(start, string(head)), err
	}
}

// ClaimOther is ClaimParquet for a file in another format, such as "a report".
func (b *Batch) ClaimOther(ctx context.Context, path, kind string, isOurs Recognizer) error {
	if err := b.lock(ctx, path); err != nil {
		return err
	}
	if err := b.Protected.CheckNotShared(path, 1); err != nil || b.Force {
		return err
	}
	if ours, err := isOurs(ctx, path); ours || err != nil {
		return err
	}
	return fault.NoOutput.Errorf("%s is not %s of ours, or is damaged: choose another path, or replace it with --force", path, kind)
}
