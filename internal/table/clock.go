package table

import (
	"context"
	"errors"
	"sync"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/cells"
)

// Clock returns the reader of a column's times. Unless order is one of the two date orders, the
// first date such as 01/02/2024 makes it search the whole column for one that settles the matter.
func (d *Dataset) Clock(ctx context.Context, column string, order cells.DateOrder) cells.Clock {
	return cells.Clock{Order: sync.OnceValues(func() (cells.DateOrder, error) {
		if order == cells.DayFirst || order == cells.MonthFirst {
			return order, nil
		}
		var shown cells.DateOrder
		settled := errors.New("settled")
		err := d.Each(ctx, Request{Columns: []string{column}}, func(record arrow.Record) error {
			if shown = cells.OrderShown(record.Column(0)); shown != "" {
				return settled
			}
			return nil
		})
		if errors.Is(err, settled) {
			err = nil
		}
		return shown, err
	})}
}
