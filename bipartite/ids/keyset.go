package ids

import (
	"math/bits"
	"slices"

	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/memory"
	"github.com/alsobought/alsobought/internal/parallel"
)

// cachedPlaces is the most places for which a plain table of numbers is faster than counting bits.
const cachedPlaces = 1 << 22

// A keySet holds the keys that occur somewhere, as a bitmap that can tell each one's rank.
type keySet struct {
	keys   []uint32 // in rising order
	gap    gap
	places int
	words  []rankedWord
}

type rankedWord struct{ members, before uint32 }

// gap is how far the keys from directLimit up move down, so as to follow the integers that occur.
type gap uint32

// place returns the position of key's bit.
func (g gap) place(key uint32) uint32 {
	if key >= directLimit {
		key -= uint32(g)
	}
	return key
}

func (n *Interner) setOf(parts [][]uint32) (*keySet, error) {
	if n.full {
		return nil, errFull
	}
	integerEnds := make([]uint32, len(parts)+1)
	parallel.Do(len(parts), 1, func(_, part, _ int) { integerEnds[part] = integerEnd(parts[part]) })
	end := slices.Max(integerEnds)
	s := &keySet{gap: gap(directLimit - end), places: int(end) + n.texts.count}
	s.words = memory.MakeRecords[rankedWord](s.places/32 + 1)

	bitmaps := make([][]uint32, parallel.Workers())
	parallel.Do(len(parts), 1, func(worker, part, _ int) {
		if bitmaps[worker] == nil {
			bitmaps[worker] = memory.Make[uint32](len(s.words))
		}
		mark(bitmaps[worker], parts[part], s.gap)
	})
	count := 0
	for _, bitmap := range bitmaps {
		for i, members := range bitmap {
			if members != 0 { // Pages that are never written cost nothing.
				count += bits.OnesCount32(members &^ s.words[i].members)
				s.words[i].members |= members
			}
		}
		memory.Discard(bitmap)
	}
	s.list(count)
	return s, nil
}

// integerEnd returns a number above every key that is its own integer.
func integerEnd(keys []uint32) uint32 {
	var union uint32
	for _, key := range keys {
		if key >= directLimit {
			key = 0
		}
		union |= key
	}
	return union + 1
}

func mark(bitmap, keys []uint32, gap gap) {
	for _, key := range keys {
		if key != None {
			at := gap.place(key)
			bitmap[at/32] |= 1 << (at % 32)
		}
	}
}

// list fills in the keys, and the count before each word.
func (s *keySet) list(count int) {
	s.keys = memory.Make[uint32](count)[:0]
	for i, word := range s.words {
		if word.members != 0 {
			s.words[i].before = uint32(len(s.keys))
		}
		for members := word.members; members != 0; members &= members - 1 {
			key := uint32(i*32 + bits.TrailingZeros32(members))
			if key >= directLimit-uint32(s.gap) {
				key += uint32(s.gap)
			}
			s.keys = append(s.keys, key)
		}
	}
}

// replace turns each key into its rank in the set or, given numbers, into the number at that rank.
func (s *keySet) replace(parts [][]uint32, numbers []uint32) {
	if s.places > cachedPlaces {
		parallel.Do(len(parts), 1, func(_, part, _ int) { replaceByRank(parts[part], s.words, numbers, s.gap) })
		return
	}
	ranks := slices.Clone(s.keys)
	replaceByRank(ranks, s.words, numbers, s.gap)
	table := make([]uint32, s.places)
	for i, key := range s.keys {
		table[s.gap.place(key)] = ranks[i]
	}
	parallel.Do(len(parts), 1, func(_, part, _ int) { replaceByTable(parts[part], table, s.gap) })
}

func replaceByRank(keys []uint32, words []rankedWord, numbers []uint32, gap gap) {
	var ahead [cache.Batch]uint32
	for batch := range slices.Chunk(keys, len(ahead)) {
		for i, key := range batch {
			ahead[i] = gap.place(key) / 32
		}
		cache.Fetch(words, ahead[:len(batch)])
		for i, key := range batch {
			if key != None {
				word := words[ahead[i]]
				batch[i] = word.before + uint32(bits.OnesCount32(word.members&(1<<(gap.place(key)%32)-1)))
			}
		}
		if numbers != nil {
			replaceByTable(batch, numbers, 0)
		}
	}
}

func replaceByTable(keys, table []uint32, gap gap) {
	for i, key := range keys {
		if key != None {
			keys[i] = table[gap.place(key)]
		}
	}
}
