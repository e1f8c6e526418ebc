package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/eval"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/footer"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/location"
	"github.com/alsobought/alsobought/internal/pipeline"
	"github.com/alsobought/alsobought/internal/publish"
	"github.com/alsobought/alsobought/internal/report"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/pixie"
)

// Report writes an HTML page about the lists at output.path. For a preview, or if there are none,
// it shows the lists that Run would make. It changes no output, manifest or metrics.
func Report(ctx context.Context, config Config) (Summary, error) {
	r := &reporter{job: newJob("report", config)}
	defer r.close()
	err := r.run(ctx)
	return r.Summary, err
}

type reporter struct {
	*job
	report.Content
}

func (r *reporter) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.claimPage, r.readResults, r.readPublished, r.readEvidence, r.readPrevious} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	r.Images = r.config.Report.Images
	page := store.File{Path: r.config.Report.Path, Write: func(w io.Writer) error { return report.Write(ctx, w, r.Content) }}
	if err := r.outputs.Stage(ctx, page); err != nil {
		return err
	}
	r.Note("report", "%s", page.Path)
	return r.outputs.Commit(ctx)
}

func (r *reporter) claimPage(ctx context.Context) error {
	path := r.config.Report.Path
	if path == "" {
		return fault.Usage.Errorf("no page is named: give --output FILE, or set report.path in the config")
	}
	if err := r.config.check(); err != nil {
		return err
	}
	return r.outputs.ClaimOther(ctx, path, "a report", publish.StartingWith(report.Start))
}

func (r *reporter) readResults(ctx context.Context) (err error) {
	if r.Evaluation, err = eval.ReadEvaluation(ctx, r.config.Report.Evaluation); err == nil {
		r.Tuning, err = eval.ReadTuning(ctx, r.config.Report.Tuning)
	}
	return err
}

// readPublished reads the published lists, unless the page is to show new ones.
func (r *reporter) readPublished(ctx context.Context) (err error) {
	config := &r.config
	if len(config.Input.Path) == 1 { // People name the lists as the input, too.
		if found, err := footer.Read(ctx, config.Input.Path[0]); err == nil && found.Kind == footer.RelatedItems {
			config.Output.Path, config.Input.Path = config.Input.Path[0], nil
		}
	}
	if len(config.Input.Path) == 0 && (config.Output.Path == "" || config.Report.Preview) {
		return fault.Usage.Errorf("there is nothing to show: give --input with the purchases, or without --preview the published lists")
	}
	awaited := !isPublished(ctx, config.Output.Path) && config.origins["output.path"] != "--related"
	if len(config.Input.Path) > 0 && (config.Report.Preview || awaited) {
		return nil
	}
	r.About = "The published lists in " + location.Base(config.Output.Path) + "."
	r.Lists, err = readRelated(ctx, config.Output.Path)
	return err
}

func isPublished(ctx context.Context, path string) bool {
	_, err := store.Stat(ctx, path)
	return !errors.Is(err, fs.ErrNotExist)
}

func readRelated(ctx context.Context, path string) (*listfile.Lists, error) {
	lists, err := listfile.Read(ctx, path)
	if err == nil && lists.Layout != topk.RelatedItems {
		return nil, fault.Data.Errorf("%s holds a list for each %s, and a report shows only items' lists: name an output of run", path, lists.Layout.Owner)
	}
	return lists, err
}

func (r *reporter) readEvidence(ctx context.Context) error {
	top, err := r.load(ctx)
	if err != nil {
		return err
	}
	if r.Catalog = top.Loaded.Catalog(); len(top.Input.Path) == 0 {
		r.About += " The purchases were not given, so there are no counts of buyers."
		return nil
	}
	if err := r.source.Read(ctx, top); err != nil {
		return err
	}
	graph, err := r.source.Graph(ctx, top)
	if err != nil {
		return err
	}
	book, err := top.Loaded.On(graph)
	if err != nil {
		return err
	}
	r.Evidence = &report.Evidence{Graph: graph, Book: book}
	if r.Lists != nil {
		if r.noteStaleLists(ctx, top.Digest()); !book.Removes() {
			return nil
		}
	}
	lister, err := top.On(ctx, graph)
	if err != nil {
		return err
	}
	return r.score(ctx, lister)
}

func (r *reporter) noteStaleLists(ctx context.Context, digest string) {
	found, err := footer.Read(ctx, r.config.Output.Path)
	if err == nil && found.Lists != nil && (found.Lists.InputRows != r.source.Rows || found.Lists.Settings != digest) {
		r.Notices = append(r.Notices, "The purchases or the settings have changed since these lists were made. Counts and rules are as they stand now.")
	}
}

// score makes the lists that were not read, and those from which the page learns what the rules removed.
func (r *reporter) score(ctx context.Context, lister *pipeline.Lister) (err error) {
	if lister.Book.Removes() {
		unruled, err := lister.Scorer.Related(ctx, pixie.Request{TopK: r.config.Output.TopK})
		if err != nil {
			return err
		}
		r.Evidence.Unruled = unruled.Entries
	}
	if r.Lists == nil {
		r.About, r.config.Report.Preview = "A preview: the lists that a run would make now. Nothing has been published.", true
		r.Lists, err = lister.Final(ctx)
	}
	return err
}

func (r *reporter) readPrevious(ctx context.Context) (err error) {
	path, published := r.config.Report.Previous, r.config.Output.Path
	switch {
	case path != "":
		r.PreviousName = location.Base(path)
	case !isPublished(ctx, published):
		return nil
	case r.config.Report.Preview:
		path, r.PreviousName = published, "the published "+location.Base(published)
	default:
		version, err := publish.Earlier(ctx, published, 0)
		if version == nil {
			return err
		}
		path, r.PreviousName = version.Path, fmt.Sprintf("the output of %s UTC", version.Written.UTC().Format("2 January 2006, 15:04"))
	}
	r.Previous, err = readRelated(ctx, path)
	return err
}
