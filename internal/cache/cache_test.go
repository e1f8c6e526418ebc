package cache

import (
	"math"
	"slices"
	"testing"
)

func TestFetchChangesNothingAndTakesAnyPlace(t *testing.T) {
	values, places := []float64{1, 2, 3}, []uint32{2, 0, 3, math.MaxUint32}
	Fetch(values, places)
	Fetch([]byte(nil), places)
	Fetch(values, nil)
	FetchAll(places)
	if !slices.Equal(values, []float64{1, 2, 3}) || !slices.Equal(places, []uint32{2, 0, 3, math.MaxUint32}) {
		t.Errorf("the values are now %v, and the places %v", values, places)
	}
}
