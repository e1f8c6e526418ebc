package pixie

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRoughScoresWithEitherKernel(t *testing.T) {
	const width, count, weight = 4 * ownPromises, 203, 3
	// Every third item is not listable, and must not drag down those that it shares with.
	terms := func(item uint32) (slope, prior float32) {
		return float32(min(1, item%3)) * (1 + float32(item)/width), 1 / float32(1+item)
	}
	random, promises := rand.New(rand.NewPCG(1, 1)), newPromises(width, terms)
	items, sums, want := make([]uint32, count), make([]float32, width), make([]float32, count)
	for i := range items {
		items[i] = uint32(3*i*(width/3/count) + 1)
		sums[items[i]] = random.Float32()
		slope, prior := terms(items[i])
		want[i] = slope*sums[items[i]] + prior*weight
	}
	native, portable := make([]float32, count), make([]float32, count)
	roughScores(native, items, sums, promises, weight)
	roughScoresGo(portable, items, sums, promises, weight)
	for i := range want {
		if math.Abs(float64(native[i]/portable[i]-1)) > 1e-6 || math.Abs(float64(native[i]/want[i]-1)) > 0x1p-6 {
			t.Errorf("item %d: got %v and %v, want about %v", items[i], native[i], portable[i], want[i])
		}
	}
}
