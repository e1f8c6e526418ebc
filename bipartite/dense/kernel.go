package dense

// Lanes is the width of the vector kernel's tiles. Columns that fill no tile are slower.
const Lanes = 16

// Padded rounds width up to a multiple of Lanes.
func Padded(width int) int { return (width + Lanes - 1) / Lanes * Lanes }

// product describes out = left·right, which every multiplication here comes down to.
// Strides let it read a window of a larger matrix, or a left factor that is stored transposed.
type product struct {
	out, left, right     []float32
	rows, depth, columns int
	outStride            int
	leftStride, leftStep int // left(r, k) is left[r*leftStride+k*leftStep]
	rightStride          int
}

// run computes whole tiles with vector instructions where there are any, and the rest without.
func (p *product) run() {
	if done := p.runTiles(); done < p.columns {
		p.runPlain(done)
	}
}

func (p *product) runPlain(firstColumn int) {
	for r := range p.rows {
		sums := p.out[r*p.outStride:][firstColumn:p.columns]
		clear(sums)
		for k := range p.depth {
			factor := p.left[r*p.leftStride+k*p.leftStep]
			for c, value := range p.right[k*p.rightStride+firstColumn:][:len(sums)] {
				sums[c] += factor * value
			}
		}
	}
}

// NextAtLeast returns the first place, at or after from, whose value reaches floor, or else len(values).
func NextAtLeast(values []float32, from int, floor float32) int {
	at := from + skipBelow(values[from:], floor)
	for at < len(values) && !(values[at] >= floor) {
		at++
	}
	return at
}

func addScaledGo(dst, src []float32, factor float32) {
	for i, value := range src {
		dst[i] += factor * value
	}
}
