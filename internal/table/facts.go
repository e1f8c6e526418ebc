package table

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/alsobought/alsobought/internal/cells"
)

// Facts is what footers and partitions promise of a column, without reading it.
// The zero value promises nothing.
type Facts struct {
	// Type is that of the values in the first file, never a dictionary type. Other files may differ.
	Type arrow.DataType
	// NoNulls says nothing of NaN or of empty text.
	NoNulls bool
	// Numbers is known for integers and floats. It leaves NaN out.
	Numbers Range[float64]
	// Times is known for timestamps, dates and dated partitions, in microseconds since 1970.
	Times Range[int64]
}

// A Range holds the least and the greatest value that is not null, if they are Known.
type Range[T int64 | float64] struct {
	Min, Max T
	Known    bool
}

func (r Range[T]) union(other Range[T]) Range[T] {
	if !r.Known || !other.Known {
		return Range[T]{}
	}
	return Range[T]{min(r.Min, other.Min), max(r.Max, other.Max), true}
}

// union returns what holds for the rows of both. Facts with no Type stand for no rows.
func (f Facts) union(other Facts) Facts {
	if f.Type == nil {
		return other
	}
	return Facts{f.Type, f.NoNulls && other.NoNulls, f.Numbers.union(other.Numbers), f.Times.union(other.Times)}
}

// Facts describes a column. It promises nothing of one that some file lacks.
func (d *Dataset) Facts(column string) Facts {
	var all Facts
	for i, p := range d.parts {
		place, err := p.find(column)
		if err != nil {
			return Facts{}
		}
		if p.header().rows != 0 || all.Type == nil && i == len(d.parts)-1 {
			all = all.union(p.factsAt(place))
		}
	}
	return all
}

func (p *part) factsAt(place int) Facts {
	value, ok := p.partitionAt(place)
	if !ok {
		return p.facts(place)
	}
	when, err := cells.Clock{}.Parse(value)
	return Facts{Type: arrow.BinaryTypes.String, NoNulls: value != "", Times: Range[int64]{when, when, err == nil && when != cells.NoTime}}
}
