package pagerank

import (
	"math"
	"runtime"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
	"github.com/alsobought/alsobought/internal/seq"
)

const (
	blockBits  = 18 // A block's shares take 2 MiB, and stay in the cache while its tiles are read.
	blockNodes = 1 << blockBits
	mostSpan   = 1 << 11 // the most targets in a tile
	perLine    = 8       // the shares in a cache line
)

// tiles holds the links in the order that a sweep reads them. A tile is those from one block of
// sources to one span of targets.
//
// Read row by row, the links of a large graph miss the cache once each, and the end of each short row
// is mispredicted. A tile is one long loop, over sources that lie close together.
type tiles[V sparse.Value] struct {
	nodes, span, blocks int

	starts  []uint32 // of each tile, by span and then by block
	links   []link
	weights []V // nil where all are 1
}

// link holds its target's place in the span, above its source's place in the block.
type link uint32

func (l link) source() int { return int(l % blockNodes) }
func (l link) target() int { return int(l >> blockBits) }

// newTiles cuts up a matrix whose rows are the targets.
func newTiles[V sparse.Value](in *sparse.Matrix[V], span int) *tiles[V] {
	t := &tiles[V]{nodes: in.Height(), span: span, blocks: (in.Height() + blockNodes - 1) / blockNodes}
	t.starts = make([]uint32, (t.nodes+span-1)/span*t.blocks+1)
	t.starts[len(t.starts)-1] = uint32(len(in.Columns))
	t.links = memory.MakeRecords[link](len(in.Columns))
	if in.Values != nil {
		t.weights = memory.Make[V](len(in.Values))
	}
	parallel.Do(t.nodes, span, func(_, from, to int) { t.fill(in, from, to) })
	return t
}

// fill makes the tiles of one span.
func (t *tiles[V]) fill(in *sparse.Matrix[V], from, to int) {
	next := make([]uint32, t.blocks)
	for _, source := range in.Columns[in.Starts[from]:in.Starts[to]] {
		next[source>>blockBits]++
	}
	starts, start := t.starts[from/t.span*t.blocks:][:t.blocks], in.Starts[from]
	for block, count := range next {
		starts[block], next[block], start = start, start, start+count
	}
	links := t.links
	for target := from; target < to; target++ {
		sources, weights := in.Row(target)
		for i, source := range sources {
			at := next[source>>blockBits]
			next[source>>blockBits], links[at] = at+1, link(target-from)<<blockBits|link(source%blockNodes)
			if weights != nil {
				t.weights[at] = weights[i]
			}
		}
	}
}

// tile returns the links from a block to the span that starts at first.
func (t *tiles[V]) tile(first, block int) (links []link, weights []V) {
	ends := t.starts[first/t.span*t.blocks+block:]
	return t.links[ends[0]:ends[1]], seq.Span(t.weights, int(ends[0]), int(ends[1]))
}

// gather sets sums to what the shares send the targets from first on, where a span starts.
func (t *tiles[V]) gather(sums []float64, first int, shares []float64) {
	const cachedNodes = 1 << 20
	// Reading a block in order fills the cache faster than its tiles would, if they use most of its lines.
	warms := t.nodes > cachedNodes && float64(len(sums))/float64(t.nodes)*float64(len(t.links)) > float64(t.nodes)/perLine
	clear(sums)
	for block := range t.blocks {
		sources := shares[block*blockNodes : min(t.nodes, (block+1)*blockNodes)]
		if warms {
			warm(sources)
		}
		for from := 0; from < len(sums); from += t.span {
			links, weights := t.tile(first+from, block)
			follow(sums[from:], links, weights, sources)
		}
	}
}

func warm(shares []float64) {
	var seen uint64
	for i := 0; i < len(shares); i += perLine {
		seen |= math.Float64bits(shares[i])
	}
	runtime.KeepAlive(seen)
}

// follow adds to sums what the shares send along a tile's links.
func follow[V sparse.Value](sums []float64, links []link, weights []V, shares []float64) {
	if weights == nil {
		links = links[addQuarters(sums, links, shares):]
	}
	for i, l := range links {
		sums[l.target()] += shares[l.source()] * float64(sparse.At(weights, i))
	}
}

// addQuarters follows all but the last few links, and returns how many. Neighbouring links share a
// target and would wait for each other, so it takes turns among four far apart.
func addQuarters(sums []float64, links []link, shares []float64) int {
	n := len(links) / 4
	second, third, fourth := links[n:][:n], links[2*n:][:n], links[3*n:][:n]
	for i, first := range links[:n] {
		sums[first.target()] += shares[first.source()]
		sums[second[i].target()] += shares[second[i].source()]
		sums[third[i].target()] += shares[third[i].source()]
		sums[fourth[i].target()] += shares[fourth[i].source()]
	}
	return 4 * n
}

// outWeights returns the total weight that leaves each node, with each link times its target's bias.
func (t *tiles[V]) outWeights(bias []float64) []float64 {
	totals := memory.Make[float64](t.nodes)
	parallel.Do(t.nodes, blockNodes, func(_, from, to int) {
		sums := totals[from:to]
		for first := 0; first < t.nodes; first += t.span {
			links, weights := t.tile(first, from/blockNodes)
			for i, l := range links {
				sums[l.source()] += float64(sparse.At(weights, i)) * sparse.At(bias, first+l.target())
			}
		}
	})
	return totals
}
