package vectors

import (
	"context"
	"fmt"
	"strconv"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/embed"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/guard"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/summary"
	"github.com/alsobought/alsobought/internal/table"
)

// Files are the outputs of an embedding, any of which may be absent.
type Files struct {
	batch        *publish.Batch
	items, users *publish.File
	modelPath    string
	embedder     *Embedder
}

// Claim claims the outputs that the options name. It returns nil if there are none.
func Claim(ctx context.Context, batch *publish.Batch, o Options) (f *Files, err error) {
	f = &Files{batch: batch, modelPath: o.ModelOutput()}
	if o.Path+o.Users+f.modelPath == "" {
		return nil, nil
	}
	err = checkDistinct(batch, o.Path, o.Users, o.Model)
	if err == nil && o.Path != "" {
		f.items, err = batch.ClaimParquet(ctx, o.Path, footer.ItemVectors)
	}
	if err == nil && o.Users != "" {
		f.users, err = batch.ClaimParquet(ctx, o.Users, footer.UserVectors)
	}
	if err == nil && f.modelPath != "" {
		err = batch.ClaimOther(ctx, f.modelPath, "an embedding model", isModel)
	}
	return f, err
}

// checkDistinct refuses paths that repeat, or that the job has claimed already. It skips empty ones.
func checkDistinct(batch *publish.Batch, paths ...string) error {
	for _, file := range batch.Files {
		paths = append(paths, file.Path)
	}
	for i, path := range paths {
		for _, other := range paths[:i] {
			if path != "" && other != "" && store.SamePath(path, other) {
				return fault.Config.Errorf("%s is named for two files: give output.path, embed.path, embed.users and embed.model one each", path)
			}
		}
	}
	return nil
}

// An Opener is table.Open for a job's further inputs.
type Opener func(ctx context.Context, paths ...string) (*table.Dataset, error)

// Prepare reads the earlier files that the vectors depend on, so that a bad one fails the run before its work.
func (f *Files) Prepare(ctx context.Context, s Settings, open Opener, told *summary.Summary) (err error) {
	if f.embedder, err = NewEmbedder(ctx, s); err != nil || s.FoldIn || s.AlignWith == "" {
		return err
	}
	file, err := open(ctx, s.AlignWith)
	if fault.KindOf(err) == fault.NoInput && store.SamePath(s.AlignWith, s.Path) {
		told.Note("alignment", "none, since there are no earlier vectors yet")
		return nil
	} else if err != nil {
		return fmt.Errorf("embed.align_with: %w", err)
	}
	if f.embedder.earlier, err = Read(ctx, file, "item_id"); err != nil {
		return fmt.Errorf("embed.align_with: %w: point it at item vectors that embed wrote", err)
	}
	return nil
}

// Read returns the vectors in a file that Stage wrote.
func Read(ctx context.Context, file *table.Dataset, idColumn string) (*embed.Vectors, error) {
	var collector embed.Collector
	err := file.Each(ctx, table.Request{Columns: []string{idColumn, "vector"}}, func(record arrow.Record) error {
		return collector.Add(record.Column(0), record.Column(1))
	})
	if err != nil {
		return nil, err
	}
	return collector.Vectors()
}

// Stage embeds a graph of so many rows, stages the files, and returns the items' vectors. It needs
// the history only for users' vectors.
func (f *Files) Stage(ctx context.Context, graph *bipartite.Graph, history *bipartite.History, inputRows int, told *summary.Summary) (*embed.Vectors, error) {
	vectors, err := f.embedder.Embed(ctx, graph, told)
	if err != nil {
		return nil, err
	}
	model := f.embedder.model
	if fitted, err := strconv.Atoi(model.Notes[inputRowsNote]); err == nil {
		inputRows = fitted // A fold-in may rightly read far fewer.
	}
	if f.items != nil {
		f.items.Footer.Vectors = &guard.Figures{InputRows: inputRows, Covered: vectors.Items.Len() - vectors.Zeros()}
		err = f.batch.StageParquet(ctx, f.items, publish.Vectors("item_id", vectors.Items, vectors.Dimensions, vectors.Column))
	}
	if err == nil && f.users != nil {
		buyers := model.Buyers(history.Items, graph.Items)
		err = f.batch.StageParquet(ctx, f.users, publish.Vectors("user_id", history.Users, vectors.Dimensions, buyers.Column))
	}
	if err == nil && f.modelPath != "" {
		model.Notes[inputRowsNote] = strconv.Itoa(inputRows)
		err = f.batch.Stage(ctx, store.File{Path: f.modelPath, Keep: f.batch.Keep, Write: model.Save})
	}
	return vectors, err
}
