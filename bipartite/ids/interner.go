package ids

import (
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/alsobought/alsobought/internal/cache"
	"github.com/alsobought/alsobought/internal/memory"
)

const (
	// directLimit is the first integer that is not its own key. Later keys count the other ids.
	directLimit = 1 << 26
	// batchSize is how many ids are looked up together, so that their cache misses overlap.
	batchSize = 512
)

// seed keeps anyone from choosing ids whose fingerprints collide. No result depends on it.
var seed = rand.Uint64()

// Interner gives each distinct id a key. Keys depend on the order of arrival, so they only serve
// until Number or Compact replaces them. The zero value is ready, and safe for concurrent use.
type Interner struct {
	sawText atomic.Bool
	slots   atomic.Pointer[[]slot] // a hash table, read without the lock

	mutex sync.Mutex
	texts pagedTexts // the ids with keys from directLimit up
	full  bool       // whether an id was turned away for lack of room

	dictionaries dictionaryCache
}

// fingerprint stands for an id in the hash table. That of an int64 or of short text is exact.
// Other text has a 95-bit hash: among a billion ids, the odds that any two share one are 1 in 10¹¹.
type fingerprint struct {
	hash uint64
	more uint32 // 0 for an int64, even for short text, and odd for hashed text
}

type slot struct {
	hash uint64
	more uint32
	key  atomic.Uint32 // 0 until the fields above are set
}

// exactPrint mixes bits by steps that can each be undone, so no two ids meet.
func exactPrint(bits uint64, more uint32) fingerprint {
	hash := (bits ^ seed) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32 ^ uint64(more)) * 0xd6e8feb86659fd93
	return fingerprint{hash ^ hash>>32, more}
}

func integerPrint(value int64) fingerprint { return exactPrint(uint64(value), 0) }

func textPrint(text string) fingerprint {
	size := len(text)
	if size < 4 || size > 11 {
		hash := xxh3.HashString128Seed(text, seed)
		return fingerprint{hash.Lo, uint32(hash.Hi) | 1}
	}
	// Three words, which may overlap, cover the text. The last gives its low byte to the size.
	word := func(at int) uint32 { return binary.LittleEndian.Uint32([]byte(text[at : at+4])) }
	return exactPrint(uint64(word(0))<<32|uint64(word(min(4, size-4))), word(size-4)&^0xff|uint32(2*size))
}

// find returns the slot that holds the fingerprint and its key, or else a free slot and 0.
func find(slots []slot, id fingerprint) (*slot, uint32) {
	for at := id.hash; ; at++ {
		s := &slots[at&uint64(len(slots)-1)]
		if key := s.key.Load(); key == 0 || s.hash == id.hash && s.more == id.more {
			return s, key
		}
	}
}

// Key returns the key of the id that text spells, or None if it is empty.
// Unlike a column of text, it does not make integer ids come out as text.
func (n *Interner) Key(text string) uint32 {
	var key [1]uint32
	n.internTexts([]string{text}, key[:], make([]pending, 0, 1))
	return key[0]
}

// Text spells the id that has the given key.
func (n *Interner) Text(key uint32) string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return strings.Clone(n.text(key))
}

// Seal hands back the memory that only taking in ids needs. Key, Keys and RecordKeys must not follow.
func (n *Interner) Seal() {
	if slots := n.slots.Swap(nil); slots != nil {
		memory.DiscardRecords(*slots)
	}
	n.dictionaries.recent = nil
}

// Discard hands back all the memory, and forgets every id. Tables that were made stay good.
func (n *Interner) Discard() {
	n.Seal()
	for _, page := range n.texts.pages {
		memory.Discard(page.bytes)
	}
	n.texts = pagedTexts{}
}

func (n *Interner) text(key uint32) string {
	if key < directLimit {
		return strconv.Itoa(int(key))
	}
	return n.texts.at(key - directLimit)
}

// pending is a row whose id needs the hash table.
type pending struct {
	hash uint64
	more uint32
	row  uint32
}

func (n *Interner) internTexts(values []string, keys []uint32, batch []pending) {
	for row, text := range values {
		var id fingerprint
		if text == "" {
			keys[row] = None
			continue
		} else if text[0] > '9' {
			id = textPrint(text)
		} else if value, ok := parseInteger(text); !ok {
			id = textPrint(text)
		} else if uint64(value) >= directLimit {
			id = integerPrint(value)
		} else {
			keys[row] = uint32(value)
			continue
		}
		batch = append(batch, pending{id.hash, id.more, uint32(row)})
	}
	n.resolve(batch, keys, func(row uint32) string { return values[row] })
}

func internIntegers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](n *Interner, values []T, keys []uint32) {
	keys = keys[:len(values)]
	var union uint64
	for row, value := range values {
		keys[row] = uint32(value)
		union |= uint64(value)
	}
	if union < directLimit {
		return
	}
	batch := make([]pending, 0, batchSize)
	for row, value := range values {
		if uint64(value) >= directLimit {
			batch = append(batch, pending{hash: integerPrint(int64(value)).hash, row: uint32(row)})
		}
		if len(batch) == batchSize || row == len(values)-1 {
			n.resolve(batch, keys, func(row uint32) string { return strconv.FormatInt(int64(values[row]), 10) })
			batch = batch[:0]
		}
	}
}

// resolve sets the keys of the batch's rows, and takes the lock only if some of the ids are new.
func (n *Interner) resolve(batch []pending, keys []uint32, spell func(row uint32) string) {
	if slots := n.slots.Load(); slots != nil {
		batch = findKnown(*slots, batch, keys)
	}
	if len(batch) == 0 {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	slots := n.reserve(n.texts.count + len(batch))
	for _, id := range batch {
		free, key := find(slots, fingerprint{id.hash, id.more})
		if key == 0 {
			key = n.insert(free, id, spell(id.row))
		}
		keys[id.row] = key
	}
}

// findKnown sets the keys of the ids that slots holds, and returns the rest of the batch.
func findKnown(slots []slot, batch []pending, keys []uint32) []pending {
	var ahead [batchSize]uint32
	for i, id := range batch {
		ahead[i] = uint32(id.hash & uint64(len(slots)-1))
	}
	cache.Fetch(slots, ahead[:len(batch)])
	unknown := batch[:0]
	for _, id := range batch {
		if _, keys[id.row] = find(slots, fingerprint{id.hash, id.more}); keys[id.row] == 0 {
			unknown = append(unknown, id)
		}
	}
	return unknown
}

func (n *Interner) insert(free *slot, id pending, text string) uint32 {
	if n.texts.size+len(text) > maxTextBytes {
		n.full = true
		return None
	}
	key := directLimit + uint32(n.texts.count)
	n.texts.add(text)
	free.hash, free.more = id.hash, id.more
	free.key.Store(key)
	return key
}

// reserve returns the hash table, grown if need be so that count ids fill at most 5/8 of it.
// Readers may go on with the old one, even as it turns to zeros: what they miss, they find under the lock.
func (n *Interner) reserve(count int) []slot {
	var old []slot
	if slots := n.slots.Load(); slots != nil {
		old = *slots
	}
	size := max(len(old), 8)
	for size/8*5 < count {
		size *= 2
	}
	if size == len(old) {
		return old
	}
	slots := memory.MakeRecords[slot](size)
	for i := range old {
		if key := old[i].key.Load(); key != 0 {
			free, _ := find(slots, fingerprint{old[i].hash, old[i].more})
			*free = slot{hash: old[i].hash, more: old[i].more}
			free.key.Store(key)
		}
	}
	n.slots.Store(&slots)
	memory.DiscardRecords(old)
	return slots
}
