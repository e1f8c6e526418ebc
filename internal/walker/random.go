package walker

import (
	"math"
	"math/bits"
)

// random is the state of a wyrand generator, which costs one multiplication a draw.
// It is passed by value so that a loop keeps it in a register.
type random uint64

// wyrand's constants.
const (
	stride   = 0xa0761d6478bd642f
	scramble = 0xe7037ed1a0b428db
)

// seeded scrambles the seed, so that neighbouring seeds give unrelated streams.
func seeded(seed uint64) random {
	_, state := random(seed).next()
	return random(state)
}

func (r random) next() (random, uint64) {
	r += stride
	high, low := bits.Mul64(uint64(r), uint64(r)^scramble)
	return r, high ^ low
}

// split turns one draw into an index below count and a coin, both even.
func split(draw uint64, count uint32) (index, coin uint32) {
	high, low := bits.Mul64(draw, uint64(count))
	return uint32(high), uint32(low >> 32)
}

// odds returns the number that an even coin is below with the given probability.
func odds(probability float64) uint64 {
	return uint64(math.Round(min(probability, 1) * (1 << 32)))
}

// count is 1 where the condition holds. It compiles without a branch, which chance would mispredict.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
