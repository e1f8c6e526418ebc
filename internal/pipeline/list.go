package pipeline

import (
	"context"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/internal/catalog"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/rules"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/summary"
)

// List is one set of lists in the making: its settings, with the catalog and the rules read.
type List struct {
	Settings // whose recipe the rules have shaped

	Loaded  *rules.Rules
	Summary *summary.Summary

	// Fingerprint identifies the settings and the files that they name. Only work that is shared
	// through a snapshot needs one.
	Fingerprint string
	saved       *graphfile.Graph // nil unless the graph is a snapshot's
}

// Load reads the catalog and the rules that the settings name.
func (s *Source) Load(ctx context.Context, given Settings, told *summary.Summary) (*List, error) {
	items, err := catalog.Read(ctx, given.Catalog)
	if err != nil {
		return nil, err
	}
	l, err := newList(ctx, given, items, told)
	if err == nil {
		s.noteFiles(l.Loaded.Files())
	}
	return l, err
}

// Sibling is Load for other settings with l's catalog. The new list has a summary of its own.
func (l *List) Sibling(ctx context.Context, given Settings) (*List, error) {
	return newList(ctx, given, l.Loaded.Catalog(), new(summary.Summary))
}

func newList(ctx context.Context, given Settings, items *catalog.Catalog, told *summary.Summary) (*List, error) {
	loaded, err := rules.Load(ctx, given.Rules, items)
	if err != nil {
		return nil, err
	}
	given.Input.Recipe = loaded.Shape(given.Input.Recipe)
	return &List{Settings: given, Loaded: loaded, Summary: told}, nil
}

// takeFingerprint hashes the files' content, since each machine may have them at another path.
func (l *List) takeFingerprint(ctx context.Context) error {
	var paths []string
	for _, file := range l.Loaded.Files() {
		paths = append(paths, file.Path)
	}
	if l.Embed.FoldIn && l.Embed.Model != "" {
		paths = append(paths, l.Embed.Model)
	}
	hash := xxh3.New()
	_, _ = hash.WriteString(l.Digest()) // A hash does not fail.
	for _, path := range paths {
		file, size, err := store.Open(ctx, path)
		if err == nil {
			_, err = io.Copy(hash, io.NewSectionReader(file, 0, size))
			file.Close()
		}
		if err != nil {
			return fault.NoInput.Errorf("cannot read %s: %w", path, err)
		}
	}
	l.Fingerprint = fmt.Sprintf("%016x", hash.Sum64())
	return nil
}
