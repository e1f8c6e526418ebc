//go:build !purego

package dense

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

const tileRows = 4

// runTiles computes the columns that fill whole tiles, and returns their number.
func (p *product) runTiles() (columns int) {
	columns = p.columns / Lanes * Lanes
	if !hasVectors || p.rows == 0 || columns == 0 || p.depth == 0 {
		return 0
	}
	// The assembly checks no bounds.
	_ = p.out[(p.rows-1)*p.outStride+columns-1]
	_ = p.left[(p.rows-1)*p.leftStride+(p.depth-1)*p.leftStep]
	_ = p.right[(p.depth-1)*p.rightStride+columns-1]
	r := 0
	for ; r+tileRows <= p.rows; r += tileRows {
		multiplyStrip(p, &p.out[r*p.outStride], &p.left[r*p.leftStride], columns/Lanes)
	}
	// A row that is left over fills a strip by itself, so that it rounds as it would anywhere else.
	alone := *p
	alone.outStride, alone.leftStride = 0, 0
	for ; r < p.rows; r++ {
		multiplyStrip(&alone, &p.out[r*p.outStride], &p.left[r*p.leftStride], columns/Lanes)
	}
	return columns
}

// multiplyStrip computes a row of tiles of p, starting at out and left.
//
//go:noescape
func multiplyStrip(p *product, out, left *float32, tiles int)

// skipBelow counts leading values below floor. It may stop short within the last eight.
func skipBelow(values []float32, floor float32) int {
	if !hasVectors {
		return 0
	}
	return skipBelowAVX2(values, floor)
}

//go:noescape
func skipBelowAVX2(values []float32, floor float32) int

func addScaled(dst, src []float32, factor float32) {
	if hasVectors {
		addScaledAVX2(dst, src, factor)
	} else {
		addScaledGo(dst, src, factor)
	}
}

//go:noescape
func addScaledAVX2(dst, src []float32, factor float32)
