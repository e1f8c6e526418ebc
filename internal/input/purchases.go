package input

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/progress"
	"github.com/alsobought/alsobought/internal/table"
)

var errNeedsOrders = errors.New("the orders are needed after all")

// Read returns the purchases, with all that the source's own recipe and the others need.
// With KeepTimes set, they have their times too, if there are any.
func (s *Source) Read(ctx context.Context, others ...bipartite.Recipe) (*bipartite.Purchases, error) {
	options, request, err := s.Plan(ctx, append(slices.Clip(others), s.Recipe))
	if err != nil {
		return nil, err
	}
	if err := s.checkRoom(ctx, 1+len(others)); err != nil {
		return nil, err
	}
	if s.maySpareOrders(others) {
		spared := options
		spared.OrderColumn = ""
		if purchases, err := s.scan(ctx, spared, request); !errors.Is(err, errNeedsOrders) {
			return purchases, err
		}
	}
	return s.scan(ctx, options, request)
}

// Plan returns the options for the builder, without the columns that cannot change the result.
func (s *Source) Plan(ctx context.Context, recipes []bipartite.Recipe) (options bipartite.Options, request table.Request, err error) {
	options = s.Options.Options
	anyRecipe := func(test func(bipartite.Recipe) bool) bool { return slices.ContainsFunc(recipes, test) }
	if len(s.EventWeights) == 0 {
		options.EventColumn = ""
	}
	quantities := s.Files.Facts(s.QuantityColumn)
	allPositive := quantities.NoNulls && quantities.Numbers.Known && quantities.Numbers.Min > 0 && quantities.Numbers.Max <= bipartite.MaxQuantity
	if allPositive && !anyRecipe(func(r bipartite.Recipe) bool { return r.Weight.UsesQuantities() }) {
		options.QuantityColumn = ""
	}
	noReturns := options.QuantityColumn == "" || quantities.Numbers.Known && quantities.Numbers.Min >= 0
	options.KeepTimes = s.KeepTimes || anyRecipe(func(r bipartite.Recipe) bool {
		return r.HalfLife > 0 || r.GroupBy == bipartite.ByOrder && !noReturns
	})
	if request.Window, err = s.setWindow(ctx, &options); err != nil {
		return options, request, err
	}
	if !options.KeepTimes && request.Window.Column == "" {
		options.TimeColumn = ""
	}
	options.ReadTimes = s.clock(ctx, s.TimeColumn).Times
	request.Columns, options.Filter, err = s.compileFilters(ctx)
	return options, request, err
}

// maySpareOrders reports whether to try without the orders, which as a rule only guests and the
// check for placeholders need. A small input is not worth the risk of reading it twice.
func (s *Source) maySpareOrders(others []bipartite.Recipe) bool {
	const smallInput = 100_000
	byOrder := s.GroupBy == bipartite.ByOrder || slices.ContainsFunc(others, func(r bipartite.Recipe) bool { return r.GroupBy == bipartite.ByOrder })
	rows, fromFooters := s.Files.Rows()
	if fromFooters && (rows < smallInput || !s.Files.Facts(s.UserColumn).NoNulls) {
		return false
	}
	return s.OrderColumn != "" && !byOrder && len(s.GuestIDs) == 0 && len(s.RealUsers) == 0
}

func (s *Source) scan(ctx context.Context, options bipartite.Options, request table.Request) (*bipartite.Purchases, error) {
	rows, _ := s.Files.Rows()
	stage := progress.Begin(ctx, "read", rows)
	defer stage.End()
	builder, err := s.Feed(ctx, options, request, stage)
	if err != nil {
		return nil, err
	}
	purchases, err := s.Collect(ctx, builder, request)
	if err == nil && options.OrderColumn != s.OrderColumn && purchases.MayHidePlaceholder() {
		purchases.Discard()
		return nil, errNeedsOrders
	}
	return purchases, err
}

// Feed reads into a builder the columns that options names, after those in request, which the filters need.
func (s *Source) Feed(ctx context.Context, options bipartite.Options, request table.Request, stage progress.Stage) (*bipartite.Builder, error) {
	builder, err := bipartite.NewBuilder(options)
	if err != nil {
		return nil, err
	}
	c := options.Columns
	own := table.RequestFor(c.UserColumn, c.ItemColumn, c.OrderColumn, c.QuantityColumn, c.TimeColumn, c.EventColumn)
	request.Columns = slices.Concat(request.Columns, own.Columns)
	request.NullWords = []string{c.UserColumn, c.OrderColumn} // or all guests would be one buyer
	ordersSpared := c.OrderColumn != s.OrderColumn
	return builder, s.Files.Scan(ctx, request, func(_ int, record arrow.Record) error {
		stage.Advance(record.NumRows())
		if err := builder.Add(record); err != nil {
			return err
		}
		if ordersSpared && builder.Counts().NoBuyer > 0 {
			return errNeedsOrders
		}
		return nil
	})
}

// Collect returns the purchases in a builder that has had all the rows of request.
func (s *Source) Collect(ctx context.Context, builder *bipartite.Builder, request table.Request) (*bipartite.Purchases, error) {
	if rows, _ := s.Files.Rows(); builder.Counts().Rows == 0 && (rows == 0 || request.Window.Column == "") {
		return nil, NoRows(s.Files)
	}
	purchases, err := builder.Purchases(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Files.Name(), err)
	}
	return purchases, nil
}

// NoRows is the error for files without a row.
func NoRows(files *table.Dataset) error {
	return fault.Data.Errorf("%s: there are no rows: check the job that wrote it", files.Name())
}

// CheckUsable explains an input of which no row counts.
func (s *Source) CheckUsable(counts bipartite.Counts) error {
	if counts.Kept > 0 {
		return nil
	}
	var causes []string
	for label, count := range Skipped(counts) {
		causes = append(causes, fmt.Sprintf("%d %s", count, label))
	}
	if causes == nil {
		causes = []string{"all lie outside input.since and input.until"}
	}
	return fault.Data.Errorf("%s: no row counts as a purchase (%s): check the [input] settings against the data", s.Files.Name(), strings.Join(causes, "; "))
}

// Skipped yields each cause for which rows were skipped, with their number.
func Skipped(counts bipartite.Counts) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, cause := range []struct {
			label string
			rows  int
		}{
			{"filtered out", counts.Filtered},
			{"outside the window", counts.OutsideWindow},
			{"event has no weight", counts.OtherEvents},
			{"excluded user", counts.Excluded},
			{"no item", counts.NoItem},
			{"no user or order", counts.NoBuyer},
			{"zero quantity", counts.ZeroQuantity},
		} {
			if cause.rows > 0 && !yield("rows skipped: "+cause.label, cause.rows) {
				return
			}
		}
	}
}
