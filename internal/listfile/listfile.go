// Package listfile reads published lists back. It is the inverse of topk.Records.
package listfile

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/table"
)

// Lists are lists with the ids that they number, which are in sorted order.
type Lists struct {
	topk.Lists

	Layout        topk.Layout
	Owners, Items *ids.Table // one table, where the owners are items
}

// Read returns the lists in one file, or in several that share no owner.
func Read(ctx context.Context, paths ...string) (*Lists, error) {
	files, err := table.Open(ctx, paths)
	if err != nil {
		return nil, err
	}
	return ReadFiles(ctx, files)
}

// ReadFiles is Read for files that are open.
func ReadFiles(ctx context.Context, files *table.Dataset) (*Lists, error) {
	name, columns := files.Name(), files.Columns()
	if len(columns) < 4 || len(columns) > 5 || !slices.Equal(columns[2:], []string{"rank", "score", "source"}[:len(columns)-2]) {
		return nil, fault.Data.Errorf("%s does not hold lists: its columns are %s; name an output of run or recommend", name, strings.Join(columns, ", "))
	}
	lists := &Lists{Layout: topk.Layout{Owner: columns[0], Item: columns[1], Source: len(columns) == 5}}
	r := reader{lists: lists, ownerIDs: new(ids.Interner), itemIDs: new(ids.Interner)}
	if rows, known := files.Rows(); known {
		r.reserve(int(min(rows, files.Size()))) // A damaged footer may claim any number.
	}
	if lists.Layout.Item == topk.RelatedItems.Item {
		r.itemIDs = r.ownerIDs
	}
	if err := files.Each(ctx, table.Request{Columns: columns}, r.add); err != nil {
		return nil, err
	}
	if err := r.finish(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return lists, nil
}

// reader gathers the rows by column.
type reader struct {
	lists             *Lists
	ownerIDs, itemIDs *ids.Interner
	owners, items     []uint32
	ranks             []int32
	scores            []float32
	sources           []topk.Source
	numbers           []float64 // scratch
}

func (r *reader) reserve(rows int) {
	r.owners, r.items = make([]uint32, 0, rows), make([]uint32, 0, rows)
	r.ranks, r.scores, r.sources = make([]int32, 0, rows), make([]float32, 0, rows), make([]topk.Source, 0, rows)
}

func (r *reader) add(record arrow.Record) (err error) {
	if r.owners, err = appendKeys(r.owners, r.ownerIDs, record, 0); err != nil {
		return err
	}
	if r.items, err = appendKeys(r.items, r.itemIDs, record, 1); err != nil {
		return err
	}
	if r.ranks, err = appendNumbers(r.ranks, &r.numbers, record, 2); err != nil {
		return err
	}
	if r.scores, err = appendNumbers(r.scores, &r.numbers, record, 3); err != nil || !r.lists.Layout.Source {
		return err
	}
	return r.addSources(record.Column(4))
}

func appendKeys(keys []uint32, interner *ids.Interner, record arrow.Record, column int) ([]uint32, error) {
	before := len(keys)
	keys = append(keys, make([]uint32, record.NumRows())...)
	return keys, interner.RecordKeys(record, column, keys[before:])
}

func appendNumbers[T int32 | float32](values []T, scratch *[]float64, record arrow.Record, column int) (_ []T, err error) {
	*scratch, err = cells.Floats(*scratch, record, column)
	for _, number := range *scratch {
		values = append(values, T(number))
	}
	return values, err
}

func (r *reader) addSources(column arrow.Array) error {
	coded, _ := column.(*array.Dictionary)
	var source topk.Source
	for row := range column.Len() {
		if row == 0 || coded == nil || coded.GetValueIndex(row) != coded.GetValueIndex(row-1) {
			if source = r.lists.Source(cells.Text(column, row)); len(r.lists.Sources) > math.MaxUint8 {
				return fault.Data.Errorf("the source column has over %d values; name an output of run", math.MaxUint8)
			}
		}
		r.sources = append(r.sources, source)
	}
	return nil
}

// finish numbers the ids, and cuts the rows into lists.
func (r *reader) finish() (err error) {
	lists := r.lists
	if r.itemIDs == r.ownerIDs {
		lists.Owners, err = r.ownerIDs.Number(r.owners, r.items)
		lists.Items = lists.Owners
	} else if lists.Owners, err = r.ownerIDs.Number(r.owners); err == nil {
		lists.Items, err = r.itemIDs.Number(r.items)
	}
	if err != nil {
		return err
	}
	lists.Entries = make([][]topk.Entry, lists.Owners.Len())
	entries := make([]topk.Entry, len(r.owners))
	for row, owner := range r.owners {
		if owner == ids.None || r.items[row] == ids.None {
			return fault.Data.Errorf("row %d has no id; name a file as run or recommend wrote it", row+1)
		}
		if score := float64(r.scores[row]); math.IsNaN(score) || math.IsInf(score, 0) {
			return fault.Data.Errorf("row %d has no finite score; name a file as run or recommend wrote it", row+1)
		}
		before := len(lists.Entries[owner])
		if int(r.ranks[row]) != before+1 || before > 0 && r.owners[row-1] != owner {
			return fault.Data.Errorf("row %d is out of its list's order, or its list stands twice; name a file as run or recommend wrote it", row+1)
		}
		entries[row] = topk.Entry{Item: r.items[row], Score: r.scores[row]}
		if lists.Layout.Source {
			entries[row].Source = r.sources[row]
		}
		lists.Entries[owner] = entries[row-before : row+1 : row+1]
	}
	return nil
}
