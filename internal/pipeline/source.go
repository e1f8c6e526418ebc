package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/graphfile"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/manifest"
	"github.com/alsobought/alsobought/internal/summary"
	"github.com/alsobought/alsobought/internal/table"
)

// Source is a job's one read of its input. Close it when done.
type Source struct {
	Force bool // take an input with no usable row
	Dated bool // find the newest purchase, for guards.max_age

	// What was read:
	Files          []manifest.Input
	Columns        bipartite.Columns // those that the purchases have
	Rows           int               // within the time window
	NewestPurchase time.Time         // zero unless Dated

	Purchases *bipartite.Purchases // or else
	Snapshot  *graphfile.File

	waiting []*List // for their graph
	latest  *bipartite.Graph
	madeFor Settings
}

// Open is table.Open for a further input, which it adds to Files.
func (s *Source) Open(ctx context.Context, paths ...string) (*table.Dataset, error) {
	files, err := table.Open(ctx, paths)
	if err == nil {
		s.noteFiles(files.Files())
	}
	return files, err
}

// OpenPurchases is input.Open, and adds the files to Files.
func (s *Source) OpenPurchases(ctx context.Context, options input.Options) (*input.Source, error) {
	opened, err := input.Open(ctx, options)
	if err == nil {
		s.Columns = opened.Columns
		s.noteFiles(opened.Files.Files())
	}
	return opened, err
}

func (s *Source) noteFiles(files []table.File) {
	s.Files = append(s.Files, manifest.Describe(files)...)
}

// Read reads the first list's purchases or snapshot, with all that the graphs of the lists need.
func (s *Source) Read(ctx context.Context, first *List, others ...*List) error {
	if first.Input.IsSnapshot(ctx) {
		return s.openSnapshot(ctx, first)
	}
	s.waiting = slices.Clone(others)
	return s.ReadPurchases(ctx, first, recipesOf(others)...)
}

func recipesOf(lists []*List) (recipes []bipartite.Recipe) {
	for _, l := range lists {
		recipes = append(recipes, l.Input.Recipe)
	}
	return recipes
}

// ReadPurchases is Read for a job that a snapshot cannot serve, or that makes its own graphs.
func (s *Source) ReadPurchases(ctx context.Context, l *List, others ...bipartite.Recipe) error {
	opened, err := s.OpenPurchases(ctx, l.Input)
	if err != nil {
		return err
	}
	if s.Purchases, err = opened.Read(ctx, others...); err != nil {
		return err
	}
	return s.account(ctx, opened, l.Summary)
}

// Take is Read for purchases that other machines have gathered from opened.
func (s *Source) Take(ctx context.Context, opened *input.Source, purchases *bipartite.Purchases, first *List, others ...*List) error {
	s.Purchases, s.waiting = purchases, slices.Clone(others)
	return s.account(ctx, opened, first.Summary)
}

func (s *Source) account(ctx context.Context, opened *input.Source, told *summary.Summary) (err error) {
	if s.Dated {
		if s.NewestPurchase, err = opened.NewestTime(ctx, "guards.max_age"); err != nil {
			return err
		}
	}
	counts := s.Purchases.Counts()
	s.Rows = counts.Rows - counts.OutsideWindow
	noteRows(told, counts)
	if s.Force {
		return nil
	}
	return opened.CheckUsable(counts)
}

// Discard frees the purchases, once no more graphs are needed.
func (s *Source) Discard() {
	if s.Purchases != nil {
		s.Purchases.Discard()
	}
	s.Purchases, s.latest = nil, nil
}

// Close ends the life of a snapshot's graphs too.
func (s *Source) Close() {
	if s.Discard(); s.Snapshot != nil {
		s.Snapshot.Close()
	}
}
