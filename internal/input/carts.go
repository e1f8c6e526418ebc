package input

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/bipartite"
	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/fault"
	"github.com/alsobought/alsobought/internal/table"
)

// Carts are the rows of a file of queries.
type Carts struct {
	IDs, Items    *ids.Table
	Rows, Skipped int // those that were kept, and those without a cart or an item

	parts []sparse.Pairs[float64]
}

// ReadCarts reads a file of query_id, item_id and perhaps weight.
func ReadCarts(ctx context.Context, files *table.Dataset) (*Carts, error) {
	const cure = "a file of carts has query_id, item_id and perhaps weight"
	var cartKeys, itemKeys ids.Interner
	rows, err := readWeightedRows(ctx, files, usualWeightColumn, idColumn{"query_id", cure, &cartKeys}, idColumn{"item_id", cure, &itemKeys})
	if err != nil {
		return nil, err
	}
	for _, part := range rows.parts {
		if at := slices.IndexFunc(part.Values, func(weight float64) bool { return weight > bipartite.MaxQuantity }); at >= 0 {
			return nil, fault.Data.Errorf("%s: the weight %g is past the limit of %g: scale the weights down", files.Name(), part.Values[at], bipartite.MaxQuantity)
		}
	}
	c := &Carts{Rows: rows.kept, Skipped: rows.skipped, parts: rows.parts}
	cartParts, itemParts := rows.keys()
	if c.IDs, err = cartKeys.Number(cartParts...); err == nil {
		c.Items, err = itemKeys.Number(itemParts...)
	}
	return c, err
}

// Matrix returns the carts with each of Items under its new number, which is below width.
// It leaves out and counts the rows whose number is ids.None.
func (c *Carts) Matrix(ctx context.Context, numbers []uint32, width int) (_ *sparse.Matrix[float32], unknown int, err error) {
	known := make([]sparse.Pairs[float32], len(c.parts))
	for i, part := range c.parts {
		kept := &known[i]
		for row, item := range part.Columns {
			if numbers[item] == ids.None {
				unknown++
				continue
			}
			kept.Rows, kept.Columns = append(kept.Rows, part.Rows[row]), append(kept.Columns, numbers[item])
			if part.Values != nil {
				kept.Values = append(kept.Values, float32(part.Values[row]))
			}
		}
	}
	matrix, err := sparse.FromPairs(ctx, c.IDs.Len(), width, known, sparse.Sum)
	return matrix, unknown, err
}
