package pixie

import "math"

// A promise is looked up for every item that a trip reaches, so they must stay in the cache. Past the
// first ownPromises, items that sell alike share one.
const (
	ownPromises = 1 << 16
	sharerBits  = 6
)

// promise turns an item's sum into a rough score: slope·sum + prior·weight.
// It keeps just the upper half of each float.
type promise uint32

func promiseOf(item uint32) uint32 { return min(item, ownPromises+item>>sharerBits) }

// newPromises returns the promises of so many items. Sharers get the mean of those whose slope is not 0.
func newPromises(items int, of func(item uint32) (slope, prior float32)) []promise {
	means := make([]struct{ slope, prior, count float32 }, promiseOf(uint32(items))+1)
	for item := range uint32(items) {
		if slope, prior := of(item); slope > 0 {
			m := &means[promiseOf(item)]
			m.count++
			m.slope, m.prior = m.slope+(slope-m.slope)/m.count, m.prior+(prior-m.prior)/m.count
		}
	}
	promises := make([]promise, len(means))
	for i, m := range means {
		promises[i] = promise(math.Float32bits(m.slope)&^math.MaxUint16 | math.Float32bits(m.prior)>>16)
	}
	return promises
}

// roughScores sets scores[i] to the rough score of items[i]. promise_amd64.go swaps in a faster twin.
var roughScores = roughScoresGo

func roughScoresGo(scores []float32, items []uint32, sums []float32, promises []promise, weight float32) {
	for i, item := range items {
		bits := uint32(promises[promiseOf(item)])
		scores[i] = sums[item]*math.Float32frombits(bits&^math.MaxUint16) + weight*math.Float32frombits(bits<<16)
	}
}
