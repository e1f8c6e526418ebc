package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/input"
	"github.com/alsobought/alsobought/internal/store"
	"github.com/alsobought/alsobought/internal/table"
)

// division is purchases in two parts. Nothing but the judge sees the held-out one.
type division struct {
	kept, heldOut *bipartite.Purchases
	separate      bool   // the parts were read from different files, and share no numbers
	words         string // what is held out
}

func divide(ctx context.Context, in input.Options, purchases *bipartite.Purchases, options Options) (division, error) {
	if len(options.Test) > 0 {
		heldOut, err := readTest(ctx, in, options.Test)
		return division{purchases, heldOut, true, strings.Join(options.Test, ", ")}, err
	}
	if options.Split != "share" {
		cut, timed := purchases.CutForShare(options.Share)
		if oldest, _ := purchases.CutForShare(1); timed && cut.After(oldest) {
			kept, heldOut := purchases.SplitAt(cut)
			return division{kept, heldOut, false, "the purchases from " + cut.Format(time.DateTime) + " UTC on"}, nil
		} else if options.Split == "time" {
			return division{}, fault.Data.Errorf(`evaluate.split is "time", but too few purchases have times that differ: set input.time_column, or split by share`)
		}
	}
	kept, heldOut, err := purchases.SplitShare(ctx, in.Recipe, options.Share, uint64(options.Seed))
	return division{kept, heldOut, false, fmt.Sprintf("%.3g%% of each buyer's items, with seed %d", 100*options.Share, options.Seed)}, err
}

// readTest reads held-out purchases as the input is read, but whatever their time.
func readTest(ctx context.Context, options input.Options, paths []string) (*bipartite.Purchases, error) {
	for _, path := range paths {
		if slices.ContainsFunc(options.Path, func(own string) bool { return store.SameFile(own, path) || table.WouldRead(own, path) }) {
			return nil, fault.Usage.Errorf("%s is held out, but is read as input too: keep it apart from the input", path)
		}
	}
	options.Path, options.Since, options.Until, options.TimeColumn, options.Recipe = paths, "", "", "", plainRecipe(options.Recipe)
	source, err := input.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	purchases, err := source.Read(ctx)
	if err != nil {
		return nil, err
	}
	return purchases, source.CheckUsable(purchases.Counts())
}

// plainRecipe has recipe's buyers and items, without its weights and limits.
func plainRecipe(recipe bipartite.Recipe) bipartite.Recipe {
	plain := bipartite.DefaultOptions().Recipe
	plain.GroupBy, plain.Parents = recipe.GroupBy, recipe.Parents
	return plain
}

// split lays the parts out buyer by buyer. For users, its rows are those of the kept part's History.
func (d division) split(ctx context.Context, recipe bipartite.Recipe, task Task) (split, error) {
	kept, items, err := d.kept.Buyers(ctx, recipe)
	if err != nil {
		return split{}, err
	}
	heldOut, heldOutItems, err := d.heldOut.Buyers(ctx, recipe)
	switch {
	case err != nil:
		return split{}, err
	case task == Items && !d.separate:
		return split{items, kept, heldOut}, nil
	case task == Items && recipe.GroupBy == bipartite.ByOrder: // The test's orders are new ones.
		rows := slices.Repeat([]uint32{ids.None}, kept.Height())
		for row := range heldOut.Height() {
			rows = append(rows, uint32(row))
		}
		return joinRows(kept, items, heldOut, heldOutItems, rows), nil
	}
	kept.Discard()
	past, err := d.kept.History(ctx, recipe, items)
	if err != nil {
		return split{}, err
	}
	future, err := d.heldOut.History(ctx, recipe, heldOutItems)
	if err != nil {
		return split{}, err
	}
	return join(past, items, future, heldOutItems), nil
}

// split is what each buyer bought on either side. The two matrices have the same rows.
type split struct {
	items *ids.Table
	// heldOut may be wider than kept, for items that the table lacks.
	kept, heldOut *sparse.Matrix[float32]
}

// join makes a split of two separate sets of purchases, by the ids of their users and items.
// Users whom only heldOut knows come last.
func join(kept *bipartite.History, items *ids.Table, heldOut *bipartite.History, heldOutItems *ids.Table) split {
	rows := heldOut.Users.Match(kept.Users)
	for row, known := range kept.Users.Match(heldOut.Users) {
		if known == ids.None {
			rows = append(rows, uint32(row))
		}
	}
	return joinRows(kept.Items, items, heldOut.Items, heldOutItems, rows)
}

// joinRows is join for buyers without ids. Row r of the split has row r of kept, if there is one,
// and row rows[r] of heldOut, unless that is ids.None.
func joinRows(kept *sparse.Matrix[float32], items *ids.Table, heldOut *sparse.Matrix[float32], heldOutItems *ids.Table, rows []uint32) split {
	labels := items.Match(heldOutItems)
	joined := &sparse.Matrix[float32]{Width: items.Len(), Starts: []uint32{0}}
	for item, label := range labels {
		if label == ids.None {
			labels[item] = uint32(joined.Width)
			joined.Width++
		}
	}
	for _, row := range rows {
		if row != ids.None {
			bought, _ := heldOut.Row(int(row))
			for _, item := range bought {
				joined.Columns = append(joined.Columns, labels[item])
			}
			slices.Sort(joined.Columns[len(joined.Columns)-len(bought):])
		}
		joined.Starts = append(joined.Starts, uint32(len(joined.Columns)))
	}
	longer := *kept
	longer.Starts = slices.Concat(kept.Starts, slices.Repeat(kept.Starts[kept.Height():], len(rows)-kept.Height()))
	return split{items, &longer, joined}
}
