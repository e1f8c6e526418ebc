package pagerank

import (
	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
)

// isFlooded reports whether the residual has spread so far that a queue costs more than it saves.
func (p *Pusher[V]) isFlooded() bool {
	return p.options.Order != Priority && p.queue.Len() > len(p.cells)/8
}

// flood pushes every node once, in memory's order, and returns the links followed. It leaves the queue
// as it was, so all later rounds flood too. It works on a copy of the residuals, of which four times
// as many fit in the cache.
func (p *Pusher[V]) flood() (followed int) {
	if p.residuals == nil {
		p.residuals = memory.Make[float64](len(p.cells))
	}
	residuals := p.residuals
	for node := range residuals {
		residuals[node] = p.cells[node].held
	}
	for node := range residuals {
		if c, held := &p.cells[node], residuals[node]; held > 0 && c.cost != parked {
			residuals[node], c.pushed = 0, c.pushed+held
			targets, weights := p.links.Row(node)
			scatter(residuals, p.options.Damping*held*sparse.At(p.bias, node)*p.scales[node], targets, weights)
			followed += len(targets)
		}
	}
	for node, held := range residuals {
		c := &p.cells[node]
		if c.held = held; held+c.pushed > 0 {
			p.touch(uint32(node))
		}
	}
	return followed
}

func scatter[V sparse.Value](sums []float64, share float64, targets []uint32, weights []V) {
	for i, target := range targets {
		sums[target] += share * float64(sparse.At(weights, i))
	}
}
