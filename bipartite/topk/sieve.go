package topk

import (
	"math"
	"slices"

	"github.com/alsobought/alsobought/internal/seq"
)

// vectorWidth is how many scores the kernels take at once.
const vectorWidth = 8

// The kernels in use. They start as the portable ones below; sieve_amd64.go swaps in their twins.
var (
	foldMaxima     = foldMaximaGo
	placesReaching = placesReachingGo
)

// Sieve finds roughly the n highest of many scores, several times as fast as a Selector finds exactly n.
// The zero value is ready.
type Sieve struct {
	maxima []uint32
	places []uint32
	keys   []uint64
}

// Top returns the items with the highest scores above zero, in no order: from n to 2n of them, if there
// are so many. Ties go to the lower item. The result is valid until the next call. No score is negative.
func (s *Sieve) Top(items []uint32, scores []float32, n int) []uint32 {
	s.places = Reaching(s.places, scores, s.floor(scores, n))
	found := s.places
	if len(found) <= 2*n {
		for i, place := range found {
			found[i] = items[place]
		}
		return found
	}
	s.keys = s.keys[:0]
	for _, place := range found {
		s.keys = append(s.keys, uint64(math.Float32bits(scores[place]))<<32|uint64(^items[place]))
	}
	for i, key := range largest(s.keys, n+n/2) {
		found[i] = ^uint32(key)
	}
	return found[:n+n/2]
}

// Reaching returns the places of the scores that reach floor, rising, in the memory of places if it has room.
func Reaching(places []uint32, scores []float32, floor float32) []uint32 {
	places = seq.Resize(places, len(scores))
	return places[:placesReaching(places, scores, floor)]
}

// floor returns a score that at least n reach. It deals the scores into 2n piles and takes the
// median of the piles' maxima, which about 1.4n scores reach.
func (s *Sieve) floor(scores []float32, n int) float32 {
	piles := (2*n + vectorWidth - 1) / vectorWidth * vectorWidth
	if len(scores) <= n+n/2 {
		return math.SmallestNonzeroFloat32
	}
	s.maxima = seq.Resize(s.maxima, piles)
	clear(s.maxima)
	whole := len(scores) / vectorWidth * vectorWidth
	foldMaxima(s.maxima, scores[:whole])
	return math.Float32frombits(max(1, largest(s.maxima, n)[n-1]))
}

// foldMaximaGo raises maxima[i % len(maxima)] to the bits of scores[i]. Both lengths are multiples of vectorWidth.
func foldMaximaGo(maxima []uint32, scores []float32) {
	for chunk := range slices.Chunk(scores, len(maxima)) {
		for i, score := range chunk {
			maxima[i] = max(maxima[i], math.Float32bits(score))
		}
	}
}

// placesReachingGo writes down where scores reach floor, and returns how many do. places is as long as scores.
func placesReachingGo(places []uint32, scores []float32, floor float32) int {
	count := 0
	for place, score := range scores {
		if score >= floor {
			places[count] = uint32(place)
			count++
		}
	}
	return count
}
