//go:build !purego

package pixie

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	roughScores = func(scores []float32, items []uint32, sums []float32, promises []promise, weight float32) {
		whole := len(items) &^ 7
		roughScoresAVX2(scores[:whole], items, sums, promises, weight)
		roughScoresGo(scores[whole:], items[whole:], sums, promises, weight)
	}
}

// roughScoresAVX2 fills scores, whose length is a multiple of 8.
//
//go:noescape
func roughScoresAVX2(scores []float32, items []uint32, sums []float32, promises []promise, weight float32)
