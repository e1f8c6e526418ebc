// Package topk picks the highest scores, breaking ties the same way everywhere, and holds the lists that result.
package topk

import (
	"math"
	"slices"

	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/seq"
)

// Order breaks ties between equal scores. It is safe for concurrent use.
type Order struct {
	places []uint32 // for each item
	items  []uint32 // for each place
}

// NewOrder returns the order in which, of two tied items, the one with the lower place wins.
// The places are a permutation, such as those of an ids.Table.
func NewOrder(places []uint32) *Order { return &Order{places, seq.Inverse(places)} }

// Selector keeps the k best of the items added to it. It keeps only scores above zero.
type Selector struct {
	order *Order
	k     int
	floor float32
	keys  []uint64 // the score's bits, then the place inverted, so that a better item has a larger key
}

// Selector returns a Selector that breaks ties in this order. Reset it before use.
func (o *Order) Selector() *Selector { return &Selector{order: o} }

// Reset empties the selector and has it keep k items, at least 1.
func (s *Selector) Reset(k int) {
	s.k, s.floor, s.keys = k, math.SmallestNonzeroFloat32, s.keys[:0]
}

// Floor returns a score under which an item can no longer be among the best. It only rises.
func (s *Selector) Floor() float32 { return s.floor }

// Add offers an item that has not been offered since Reset.
func (s *Selector) Add(item uint32, score float32) {
	if score >= s.floor {
		s.keep(item, score)
	}
}

// AddAll is Add for a few items at once, and faster where many of them will be kept.
func (s *Selector) AddAll(items []uint32, scores []float32) {
	cache.Fetch(s.order.places, items)
	for i, item := range items {
		if scores[i] >= s.floor {
			s.keys = append(s.keys, s.key(item, scores[i]))
		}
	}
	s.trim()
}

func (s *Selector) key(item uint32, score float32) uint64 {
	return uint64(math.Float32bits(score))<<32 | uint64(^s.order.places[item])
}

func (s *Selector) keep(item uint32, score float32) {
	s.keys = append(s.keys, s.key(item, score))
	// Trimming now and then costs less than keeping a heap.
	if len(s.keys) >= 2*s.k+8 {
		s.trim()
	}
}

func (s *Selector) trim() {
	if len(s.keys) > s.k {
		s.keys = largest(s.keys, s.k)
		s.floor = scoreOf(s.keys[s.k-1])
	}
}

// Append adds the best items to list, best first.
func (s *Selector) Append(list []Entry) []Entry {
	s.trim()
	slices.Sort(s.keys)
	for _, key := range slices.Backward(s.keys) {
		list = append(list, Entry{Item: s.order.items[^uint32(key)], Score: scoreOf(key)})
	}
	return list
}

func scoreOf(key uint64) float32 { return math.Float32frombits(uint32(key >> 32)) }
