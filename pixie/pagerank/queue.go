package pagerank

import "container/heap"

// Order says which of the nodes that are worth a push goes next.
type Order string

// The orders. FIFO, which is also the zero value's, is the faster; Priority tends to follow fewer links.
const (
	FIFO     Order = "fifo"     // the one that has waited longest
	Priority Order = "priority" // the one with the most residual for each link
)

const mostTaken = 32

type queue interface {
	Len() int
	// put adds node, or moves it if it is present. It returns the limit for the node's cell.
	put(node uint32, priority float64, present bool) (limit float64)
	// take removes the next few nodes. They are valid until the next take.
	take() []uint32
	clear()
}

func (o Order) newQueue(nodes int) queue {
	if o == Priority {
		return &priorityQueue{places: make([]uint32, nodes)}
	}
	return &fifoQueue{}
}

type fifoQueue struct {
	leaving, arriving []uint32
	taken             int // from leaving
}

func (q *fifoQueue) Len() int { return len(q.leaving) - q.taken + len(q.arriving) }

func (q *fifoQueue) put(node uint32, _ float64, _ bool) float64 {
	q.arriving = append(q.arriving, node)
	return ignored
}

func (q *fifoQueue) take() []uint32 {
	if q.taken == len(q.leaving) {
		*q = fifoQueue{leaving: q.arriving, arriving: q.leaving[:0]}
	}
	from := q.taken
	q.taken = min(from+mostTaken, len(q.leaving))
	return q.leaving[from:q.taken]
}

func (q *fifoQueue) clear() { *q = fifoQueue{leaving: q.leaving[:0], arriving: q.arriving[:0]} }

type priorityQueue struct {
	entries []entry
	places  []uint32 // of each queued node in entries
	taken   [1]uint32
}

type entry struct {
	node     uint32
	priority float64
}

func (q *priorityQueue) put(node uint32, priority float64, present bool) float64 {
	if !present {
		q.Push(node)
	}
	q.entries[q.places[node]].priority = priority
	heap.Fix(q, int(q.places[node]))
	return watched
}

func (q *priorityQueue) take() []uint32 {
	q.taken[0] = heap.Pop(q).(uint32)
	return q.taken[:]
}

func (q *priorityQueue) clear() { q.entries = q.entries[:0] }

func (q *priorityQueue) Len() int { return len(q.entries) }

func (q *priorityQueue) Less(i, j int) bool { return q.entries[i].priority > q.entries[j].priority }

func (q *priorityQueue) Swap(i, j int) {
	q.entries[i], q.entries[j] = q.entries[j], q.entries[i]
	q.places[q.entries[i].node], q.places[q.entries[j].node] = uint32(i), uint32(j)
}

func (q *priorityQueue) Push(added any) {
	node := added.(uint32)
	q.places[node] = uint32(len(q.entries))
	q.entries = append(q.entries, entry{node: node})
}

func (q *priorityQueue) Pop() any {
	last := q.entries[len(q.entries)-1]
	q.entries = q.entries[:len(q.entries)-1]
	return last.node
}
