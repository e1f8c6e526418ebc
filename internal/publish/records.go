package publish

import (
	"math"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/alsobought/alsobought/bipartite/ids"
	"github.com/alsobought/alsobought/bipartite/topk"
	"github.com/alsobought/alsobought/internal/cells"
	"github.com/alsobought/alsobought/internal/listfile"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/radix"
	"github.com/alsobought/alsobought/internal/seq"
	"github.com/alsobought/alsobought/internal/table"
)

// Lists returns a row for each entry of the lists.
func Lists(lists *listfile.Lists) table.Source {
	records := lists.Records(lists.Layout, lists.Owners, lists.Items)
	buffers := parallel.PerWorker(func() *topk.Buffers { return new(topk.Buffers) })
	return table.Source{Schema: records.Schema(), Records: records.Len(), Record: func(worker, index int) (arrow.Record, error) {
		return records.Record(index, buffers(worker)), nil
	}}
}

// Vectors returns a row for each owner, in the order of their ids.
func Vectors(idColumn string, owners *ids.Table, dimensions int, vectorsOf func(owners []uint32) arrow.Array) table.Source {
	const valuesPerGroup = 1 << 20 // keeps a row group to a few megabytes
	vector := arrow.Field{Name: "vector", Type: arrow.ListOf(arrow.PrimitiveTypes.Float32)}
	return oneRowEach(idColumn, owners, owners.Sorted(), valuesPerGroup/dimensions, vector, vectorsOf)
}

// Ranks returns a row for each node: the best first, and by id where they tie.
func Ranks(nodes *ids.Table, scores []float64) table.Source {
	places := nodes.Places()
	order, _ := radix.Order(len(scores), func(depth int, nodes []uint32, keys []uint64) bool {
		for i, node := range nodes {
			if keys[i] = ^math.Float64bits(scores[node]); depth > 0 {
				keys[i] = uint64(places[node])
			}
		}
		return true // No two nodes share a place.
	})
	score := arrow.Field{Name: "score", Type: arrow.PrimitiveTypes.Float64}
	return oneRowEach("node_id", nodes, order, table.GroupRows, score, func(group []uint32) arrow.Array {
		return cells.ArrayOver(score.Type, seq.Gather(scores, group))
	})
}

// oneRowEach returns an id and a value for each of the owners, in the given order.
func oneRowEach(idColumn string, owners *ids.Table, order []uint32, groupRows int, value arrow.Field, valuesOf func([]uint32) arrow.Array) table.Source {
	schema := arrow.NewSchema([]arrow.Field{{Name: idColumn, Type: owners.TakeType()}, value}, nil)
	groups := slices.Collect(slices.Chunk(order, groupRows))
	return table.Source{Schema: schema, Records: len(groups), Record: func(_, index int) (arrow.Record, error) {
		return array.NewRecord(schema, []arrow.Array{owners.Take(groups[index]), valuesOf(groups[index])}, -1), nil
	}}
}
