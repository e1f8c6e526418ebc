package topk

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLargestWithRepeatedKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		keys := make([]uint32, 1+random.IntN(200))
		for i := range keys {
			keys[i] = random.Uint32N(8)
		}
		k := 1 + random.IntN(len(keys))
		want := slices.Sorted(slices.Values(keys))[len(keys)-k:]
		got := largest(keys, k)
		if got[k-1] != want[0] || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Fatalf("got %v, want %v with the least last", got, want)
		}
	}
}
