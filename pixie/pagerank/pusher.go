package pagerank

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/alsobought/alsobought/bipartite/sparse"
	"github.com/alsobought/alsobought/internal/memory"
)

// Estimate is a ranking that push reached. No score is above the true one.
type Estimate struct {
	Scores Vector  // the nodes reached, each once; valid until the Pusher's next call
	Sum    float64 // of the scores
	Bound  float64 // the true ranking is no further away than this, in L1
	Rounds int
	Links  int // how many links were followed: the work done
}

// Pusher ranks one source at a time. Making it takes memory in proportion to the nodes; after that a
// ranking costs in proportion to the neighbourhood that it touches. It is not safe for concurrent use.
//
// It moves the source through the graph as residual. A push takes a node's residual and spreads d times
// that along its row. A node's score is 1−d times all the residual that ever reached it, so the
// error is only what the residual still waiting would add after its next step.
type Pusher[V sparse.Value] struct {
	*Spectral[V]
	cells     []cell
	touched   []uint32
	queue     queue
	threshold float64 // a node is pushed when it has more residual than this for each link
	scores    Vector
	residuals []float64 // for flood
}

// cell is a node's state, in half a cache line. Its amounts are yet to be multiplied by the node's bias.
type cell struct {
	held   float64 // the residual
	limit  float64 // the node needs attention when held passes this
	cost   float64 // the links that a push follows, or parked
	pushed float64 // the residual that has moved on
}

// parked is the cost of a dead end or a hub, where residual stays until it is settled at the end.
var parked = math.Inf(1)

// density is the residual for each link: what a push gains for what it costs.
func (c *cell) density() float64 { return c.held / c.cost }

// rest sets the limit of a node that is not queued.
func (c *cell) rest(threshold float64) { c.limit = threshold*c.cost + leastLimit }

// The limits that stand for a state.
const (
	untouched  = 0
	leastLimit = 0x1p-1022       // keeps a touched node from looking untouched
	watched    = -1              // queued, in a place that depends on its residual
	ignored    = math.MaxFloat64 // queued, in a fixed place
)

// thresholdStep is how far the threshold falls whenever no node is left above it.
const thresholdStep = 4

// NewPusher returns scratch space for one goroutine.
func (s *Spectral[V]) NewPusher() *Pusher[V] {
	cells := memory.MakeRecords[cell](s.links.Height())
	for node := range cells {
		cells[node].cost = parked
		if s.scales[node] != 0 {
			cells[node].cost = float64(s.links.Len(node)) / sparse.At(s.bias, node)
		}
	}
	for hub := range s.hubs {
		cells[hub].cost = parked
	}
	return &Pusher[V]{Spectral: s, cells: cells, queue: s.options.Order.newQueue(len(cells))}
}

// Rank returns the ranking from source, which is scaled to a sum of 1.
func (p *Pusher[V]) Rank(ctx context.Context, source Vector) (Estimate, error) {
	return p.RankAbove(ctx, source, 0)
}

// RankAbove is Rank that also stops once no node has more residual than floor for each of its links.
// It follows at most 1/(floor·(1−d)) links of a normalized matrix, and its Bound says what that reached.
func (p *Pusher[V]) RankAbove(ctx context.Context, source Vector, floor float64) (Estimate, error) {
	estimate, _, err := p.solve(ctx, source, floor)
	return estimate, err
}

// Residual returns what the last Rank left unpushed, dead ends and hubs aside.
func (p *Pusher[V]) Residual() Vector {
	var left Vector
	for _, node := range p.touched {
		if residual := p.residual(node); residual > 0 && p.cells[node].cost != parked {
			left.add(node, residual)
		}
	}
	return left
}

func (p *Pusher[V]) solveToKeep(ctx context.Context, source Vector) (solved, error) {
	estimate, state, err := p.solve(ctx, source, 0)
	return solved{Vector{slices.Clone(estimate.Scores.Nodes), slices.Clone(estimate.Scores.Values)}, state}, err
}

func (p *Pusher[V]) solve(ctx context.Context, source Vector, floor float64) (Estimate, tally, error) {
	if err := p.start(source); err != nil {
		return Estimate{}, tally{}, err
	}
	var last Estimate
	for {
		if err := context.Cause(ctx); err != nil {
			return Estimate{}, tally{}, err
		}
		p.sortTouched()
		state := p.tally()
		step := Step{last.Rounds + 1, state.sum - last.Sum, state.bound}
		last.Rounds, last.Sum, last.Bound = step.Iteration, state.sum, state.bound
		if p.options.Trace != nil {
			p.options.Trace(step)
		}
		if p.reached(state, floor) {
			last.Scores = p.collect(state)
			return last, state, nil
		}
		if last.Rounds == p.options.MaxRounds {
			return Estimate{}, tally{}, notConverged(step)
		}
		if p.queue.Len() == 0 {
			p.lowerThreshold(cmp.Or(floor, state.densest/thresholdStep))
		}
		if floor == 0 && p.isFlooded() {
			last.Links += p.flood()
		} else {
			last.Links += p.drain(len(p.links.Columns))
		}
	}
}

// start clears what the last ranking touched, and makes source the residual.
func (p *Pusher[V]) start(source Vector) error {
	for _, node := range p.touched {
		p.cells[node] = cell{cost: p.cells[node].cost}
	}
	p.touched, p.threshold = p.touched[:0], 1
	p.queue.clear()
	total, err := source.total(len(p.cells))
	if err != nil {
		return err
	}
	for i, node := range source.Nodes {
		p.touch(node)
		p.cells[node].held += sparse.At(source.Values, i) / total / sparse.At(p.bias, int(node))
	}
	return nil
}

func (p *Pusher[V]) reached(state tally, floor float64) bool {
	allowed := p.options.Tolerance
	if p.options.Relative {
		allowed *= state.sum
	}
	// The queue's own test rounds differently, so leave the floor a little slack.
	return state.bound <= allowed || state.densest <= floor*(1+1e-9)
}

func (p *Pusher[V]) lowerThreshold(threshold float64) {
	p.threshold = threshold
	for _, node := range p.touched {
		c := &p.cells[node]
		if c.rest(threshold); c.held > c.limit {
			p.attend(node)
		}
	}
}

// drain pushes queued nodes until none is left or the budget of links is spent, and returns the links followed.
func (p *Pusher[V]) drain(budget int) (followed int) {
	for followed < budget && p.queue.Len() > 0 {
		nodes := p.queue.take()
		if len(nodes) == mostTaken {
			p.warm(nodes)
		}
		for _, node := range nodes {
			residual, c := p.residual(node), &p.cells[node]
			c.held, c.pushed = 0, c.pushed+c.held
			c.rest(p.threshold)
			targets, weights := p.links.Row(int(node))
			p.spread(p.options.Damping*residual*p.scales[node], targets, weights)
			followed += len(targets)
		}
	}
	return followed
}

// warm reads what pushing the nodes will read. No branch here waits for a cell, so the cache misses overlap.
func (p *Pusher[V]) warm(nodes []uint32) {
	var seen uint64
	starts, columns := p.links.Starts, p.links.Columns
	for _, node := range nodes {
		seen |= uint64(columns[starts[node]]) | math.Float64bits(p.scales[node]+p.residual(node))
	}
	for _, node := range nodes {
		for _, target := range columns[starts[node]:starts[node+1]] {
			seen |= math.Float64bits(p.cells[target].limit)
		}
	}
	runtime.KeepAlive(seen)
}

func (p *Pusher[V]) spread(share float64, targets []uint32, weights []V) {
	cells := p.cells
	for i, target := range targets {
		c := &cells[target]
		c.held += share * float64(sparse.At(weights, i))
		if c.held > c.limit {
			p.attend(target)
		}
	}
}

// attend looks after a node whose residual has passed its cell's limit.
func (p *Pusher[V]) attend(node uint32) {
	p.touch(node)
	if c := &p.cells[node]; c.held > c.limit {
		c.limit = p.queue.put(node, c.density(), c.limit == watched)
	}
}

func (p *Pusher[V]) touch(node uint32) {
	if c := &p.cells[node]; c.limit == untouched {
		p.touched = append(p.touched, node)
		c.rest(p.threshold)
	}
}

// sortTouched puts the touched nodes in memory's order once they are so many that a scan is cheap beside them.
func (p *Pusher[V]) sortTouched() {
	if len(p.touched) < len(p.cells)/8 || slices.IsSorted(p.touched) {
		return
	}
	for node, found := 0, 0; found < len(p.touched); node++ {
		p.touched[found] = uint32(node)
		if p.cells[node].limit != untouched {
			found++
		}
	}
}

func (p *Pusher[V]) residual(node uint32) float64 {
	return p.cells[node].held * sparse.At(p.bias, int(node))
}
