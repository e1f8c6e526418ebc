package rules

import (
	"math/bits"
	"slices"
)

// itemSet has a bit for each item.
type itemSet []uint64

func (s *itemSet) reset(items int) {
	if *s == nil {
		*s = make(itemSet, (items+63)/64)
	}
	clear(*s)
}

func (s *itemSet) add(item uint32) { (*s)[item/64] |= 1 << (item % 64) }

func (s *itemSet) has(item uint32) bool {
	return int(item/64) < len(*s) && (*s)[item/64]&(1<<(item%64)) != 0
}

// appendTo adds the set's items to a list, rising.
func (s *itemSet) appendTo(items []uint32) []uint32 {
	for at, word := range *s {
		for ; word != 0; word &= word - 1 {
			items = append(items, uint32(64*at+bits.TrailingZeros64(word)))
		}
	}
	return items
}

// rising returns distinct items, of so many in all, sorted in buffer's memory. It may use the set to sort them.
func (s *itemSet) rising(buffer, items []uint32, all int) []uint32 {
	const wordsPerItem = 8 // A sweep of so many words costs about as much as sorting one item.
	if all/64 > wordsPerItem*len(items) {
		buffer = append(buffer[:0], items...)
		slices.Sort(buffer)
		return buffer
	}
	s.reset(all)
	for _, item := range items {
		s.add(item)
	}
	return s.appendTo(buffer[:0])
}
