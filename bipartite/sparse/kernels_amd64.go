//go:build !purego

package sparse

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		rank = rankAVX2
		addGram, combine, scalePanel = addGramAVX2, combineAVX2, scalePanelAVX2
		firstReaching, dots, widen = firstReachingAVX2, dotsAVX2, widenAVX2
		flatten, addListed, scatterRuns = flattenAVX2, addListedAVX2, scatterRunsAVX2
	}
}

//go:noescape
func addGramAVX2(dst, src Panel, starts, columns []uint32, values, rowScale []float32)

//go:noescape
func combineAVX2(dst []float32, rows []uint32, weights, src []float32)

//go:noescape
func scalePanelAVX2(panel Panel, factors []float32)

//go:noescape
func flattenAVX2(toColumns []uint32, toValues []float32, runs []Run, columns []uint32, values []float32)

//go:noescape
func addListedAVX2(sums []float32, touched, columns []uint32, values []float32, weight float32) int

//go:noescape
func scatterRunsAVX2(row []float32, runs []Run, columns []uint32, values []float32)

//go:noescape
func dotsAVX2(products [][2]float32, rows []uint32, matrix, x, y []float32)

//go:noescape
func firstReachingAVX2(panel Panel, factors []float32, floors *[Lanes]float32) int

//go:noescape
func rankAVX2(ranks, keys []uint32, first uint32)

//go:noescape
func widenAVX2(dst []uint32, src []uint16)
