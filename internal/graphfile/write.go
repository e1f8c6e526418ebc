package graphfile

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/snapshot"
	"github.com/alsobought/alsobought/internal/release"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/pixie"
)

// Writer gathers the parts of a snapshot.
type Writer struct {
	header header
	file   snapshot.Section
}

// NewWriter starts the snapshot of so many rows. The newest purchase is zero if it is not known.
func NewWriter(inputRows int, newestPurchase time.Time) *Writer {
	return &Writer{header{Release: release.Version(), InputRows: inputRows, NewestPurchase: newestPurchase}, snapshot.New()}
}

// Has reports whether a graph of this maker has been added.
func (w *Writer) Has(maker Maker) bool { return slices.ContainsFunc(w.header.Graphs, maker.equal) }

// AddGraph adds a graph, and its users' history unless that is nil. All graphs have one, or none.
func (w *Writer) AddGraph(maker Maker, graph *bipartite.Graph, history *bipartite.History) {
	section := graphSection(w.file, len(w.header.Graphs))
	w.header.Graphs, w.header.Users = append(w.header.Graphs, maker), history != nil
	if graph.Save(section); history != nil {
		history.Save(section.Within("history"))
	}
}

// AddScorer adds what a scorer has worked out about the maker's graph.
func (w *Writer) AddScorer(maker Maker, scorer *pixie.Scorer) {
	scorer.Save(graphSection(w.file, slices.IndexFunc(w.header.Graphs, maker.equal)).Within("scorer"))
}

// Write writes the snapshot, once.
func (w *Writer) Write(out io.Writer) error {
	snapshot.Note(w.file, "header", w.header)
	return w.file.Write(out)
}

// IsAt reports whether the file at path is a snapshot, or missing.
func IsAt(ctx context.Context, path string) (bool, error) {
	start, err := store.Peek(ctx, path, snapshot.StartSize)
	return len(start) == 0 || snapshot.Starts(start), err
}
