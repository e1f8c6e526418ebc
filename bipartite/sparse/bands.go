package sparse

import (
	"context"
	"slices"

	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/radix"
	"github.com/alsobought/alsobought/internal/seq"
)

// keyed is a worker's entries, each as one key with its row above its column.
type keyed[K radix.Key, V Value] struct {
	keys     []K
	values   []V
	lastRows []uint32 // for each column, one more than the row in which it was last seen
	radix.Sorter[K, V]
}

// fillBands writes each band where it would lie if no pair repeated, then closes the gaps.
func fillBands[K radix.Key, V Value](ctx context.Context, b *banding[V]) error {
	offsets, lengths := make([]int, b.bands), make([]int, b.bands)
	for _, piece := range b.pieces {
		for band := range offsets {
			offsets[band] += int(piece.bandStarts[band])
		}
	}
	scratch := make([]keyed[K, V], parallel.Workers())
	err := parallel.Spans(ctx, b.bands, 1, func(worker, band, _ int) {
		entries := &scratch[worker]
		entries.gather(b, band)
		keys, values := entries.distinct(b, band)
		lengths[band] = len(keys)
		writeBand(b, band, offsets[band], keys, seq.Span(values, 0, len(keys)))
	})
	if err != nil {
		return err
	}
	m, end := b.matrix, 0
	for band, from := range offsets {
		copy(m.Columns[end:], m.Columns[from:from+lengths[band]])
		copy(seq.Span(m.Values, end, len(m.Values)), seq.Span(m.Values, from, from+lengths[band]))
		end += lengths[band]
	}
	accumulate(m.Starts)
	m.truncate(end)
	return nil
}

func (k *keyed[K, V]) gather(b *banding[V], band int) {
	k.keys, k.values = k.keys[:0], k.values[:0]
	firstRow, shift := uint32(band<<b.rowBits), uint(b.columnBits)%32
	for i := range b.pieces {
		piece := &b.pieces[i]
		from, to := int(piece.bandStarts[band]), int(piece.bandStarts[band+1])
		columns, end := piece.Columns[from:to], len(k.keys)
		k.keys = slices.Grow(k.keys, len(columns))[:end+len(columns)]
		keys := k.keys[end:][:len(columns)]
		for i, column := range columns {
			keys[i] = K(column)
		}
		for i, row := range seq.Span(piece.Rows, from, to) {
			keys[i] |= K(row-firstRow) << shift
		}
		k.values = append(k.values, seq.Span(piece.Values, from, to)...)
	}
}

// distinct returns the gathered entries by row, each once.
func (k *keyed[K, V]) distinct(b *banding[V], band int) ([]K, []V) {
	if b.sorted {
		keys, values := k.Sort(k.keys, k.values, 0, b.rowBits+b.columnBits)
		return mergeRepeats(keys, values, b.merge), values
	}
	if k.lastRows == nil {
		k.lastRows = memory.Make[uint32](b.matrix.Width)
	}
	keys := k.keys
	if !slices.IsSortedFunc(keys, func(x, y K) int { return int(x>>b.columnBits) - int(y>>b.columnBits) }) {
		keys, _ = k.Sort(keys, nil, b.columnBits, b.rowBits+b.columnBits)
	}
	return dropRepeats(keys, k.lastRows, uint32(band<<b.rowBits), uint(b.columnBits)), nil
}

// dropRepeats compacts keys that are in order by row alone.
func dropRepeats[K radix.Key](keys []K, lastRows []uint32, firstRow uint32, shift uint) []K {
	shift %= 32
	kept, mask := 0, K(1)<<shift-1
	var ahead [cache.Batch]uint32
	for batch := range slices.Chunk(keys, len(ahead)) {
		for i, key := range batch {
			ahead[i] = uint32(key & mask)
		}
		cache.Fetch(lastRows, ahead[:len(batch)])
		for i, key := range batch {
			row, last := firstRow+uint32(key>>shift)+1, &lastRows[ahead[i]]
			keys[kept] = key
			kept += int((uint64(*last^row) + 1<<32 - 1) >> 32) // 1 if they differ, without a branch
			*last = row
		}
	}
	return keys[:kept]
}

// mergeRepeats compacts sorted keys, and their values with them.
func mergeRepeats[K radix.Key, V Value](keys []K, values []V, merge Merge[V]) []K {
	if values == nil {
		return slices.Compact(keys)
	}
	kept := 0
	for from := 0; from < len(keys); {
		to := from + 1
		for to < len(keys) && keys[to] == keys[from] {
			to++
		}
		if to-from > 1 {
			slices.Sort(values[from:to])
		}
		keys[kept], values[kept] = keys[from], merge(values[from:to])
		kept, from = kept+1, to
	}
	return keys[:kept]
}

// writeBand stores a band's entries at offset, and leaves each row's length in Starts.
func writeBand[K radix.Key, V Value](b *banding[V], band, offset int, keys []K, values []V) {
	m, shift := b.matrix, uint(b.columnBits)%32
	ends, columns := m.Starts[band<<b.rowBits+1:min((band+1)<<b.rowBits+1, len(m.Starts))], m.Columns[offset:][:len(keys)]
	mask := K(1)<<shift - 1
	for i, key := range keys {
		ends[key>>shift], columns[i] = uint32(i+1), uint32(key&mask)
	}
	var start uint32
	for row, end := range ends {
		end = max(end, start)
		ends[row], start = end-start, end
	}
	copy(seq.Span(m.Values, offset, len(m.Values)), values)
}
