package table

import (
	"math"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/cells"
)

func (f *parquetFile) facts(column int) Facts {
	if len(f.rowGroups) == 0 {
		return Facts{Type: f.columns[column].field.Type}
	}
	var all Facts
	for _, group := range f.rowGroups {
		all = all.union(f.columns[column].facts(group))
	}
	return all
}

// facts reads a row group's statistics. It ignores their deprecated fields, which were sorted wrongly.
func (c *parquetColumn) facts(group rowGroup) Facts {
	facts := Facts{Type: c.field.Type}
	if arrow.IsNested(c.field.Type.ID()) {
		return facts
	}
	stats := group.Columns[c.leaf].Chunk.Statistics
	facts.NoNulls = c.definedLevel == 0 || stats.Nulls.Valid && stats.Nulls.V == 0
	if c.convert != nil || c.width != 4 && c.width != 8 || len(stats.Min) != c.width || len(stats.Max) != c.width {
		return facts
	}
	low, high := signedBits(stats.Min), signedBits(stats.Max)
	switch id, micros := c.field.Type.ID(), cells.Micros(c.field.Type); {
	case id == arrow.FLOAT32:
		facts.Numbers = ordered(float64(math.Float32frombits(uint32(low))), float64(math.Float32frombits(uint32(high))))
	case id == arrow.FLOAT64:
		facts.Numbers = ordered(math.Float64frombits(uint64(low)), math.Float64frombits(uint64(high)))
	case micros != nil:
		facts.Times = ordered(micros(low), micros(high))
	case arrow.IsSignedInteger(id) || arrow.IsUnsignedInteger(id) && low >= 0 && high >= 0:
		facts.Numbers = ordered(float64(low), float64(high))
	}
	return facts
}

func ordered[T int64 | float64](low, high T) Range[T] { return Range[T]{low, high, low <= high} }
