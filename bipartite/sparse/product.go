package sparse

import (
	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/internal/parallel"
)

// MultiplyGram sets dst to mᵀ·diag(rowScale)·m·src, on one thread. Both panels have m.Width rows.
// Each row of m is gathered and scattered in one go, so nothing as tall as m is ever stored.
func MultiplyGram(dst Panel, m *Matrix[float32], rowScale []float32, src Panel) {
	const rowsPerCall = 4096 // The runtime cannot interrupt assembly.
	dst, src = dst[:m.Width], src[:m.Width]
	clear(dst)
	for from := 0; from < m.Height(); from += rowsPerCall {
		to := min(m.Height(), from+rowsPerCall)
		addGram(dst, src, m.Starts[from:to+1], m.Columns, m.Values, rowScale[from:to])
	}
}

// Gram is the symmetric operator C·Mᵀ·R·M·C, for diagonal C and R. It is not safe for concurrent use.
type Gram struct {
	multiply    func(dst, src Panel) // by Mᵀ·R·M
	columnScale []float32
	panels      [][2]Panel // for each worker
}

// NewGram returns the operator with R = diag(rowScale) and C = diag(columnScale). A nil columnScale is all 1.
func NewGram(m *Matrix[float32], rowScale, columnScale []float32) *Gram {
	return NewGramOf(func(dst, src Panel) { MultiplyGram(dst, m, rowScale, src) }, columnScale)
}

// NewGramOf is NewGram for a caller who has a way of its own to multiply by Mᵀ·R·M. It is called concurrently.
func NewGramOf(multiply func(dst, src Panel), columnScale []float32) *Gram {
	return &Gram{multiply, columnScale, make([][2]Panel, parallel.Workers())}
}

// Apply sets dst to the operator times src, giving each worker Lanes columns at a time.
// The two have the same shape, and may be the same matrix.
func (g *Gram) Apply(dst, src *dense.Matrix) {
	parallel.Do(src.Width, Lanes, func(worker, from, to int) {
		if g.panels[worker][0] == nil {
			g.panels[worker] = [2]Panel{NewPanel(src.Height), NewPanel(src.Height)}
		}
		in, out := g.panels[worker][0], g.panels[worker][1]
		for r := range in {
			copyLanes(in[r][:to-from], src.Row(r)[from:to])
		}
		in.Scale(g.columnScale)
		g.multiply(out, in)
		out.Scale(g.columnScale)
		for r := range out {
			copyLanes(dst.Row(r)[from:to], out[r][:to-from])
		}
	})
}

// copyLanes is copy, without the cost of a call for a whole cache line.
func copyLanes(dst, src []float32) {
	if len(src) != Lanes {
		copy(dst, src)
		return
	}
	line := [Lanes]float32(src)
	*(*[Lanes]float32)(dst) = line
}

// Discard hands the operator's scratch memory back to the system. It may be applied again.
func (g *Gram) Discard() {
	for _, pair := range g.panels {
		pair[0].Discard()
		pair[1].Discard()
	}
	clear(g.panels)
}

// Multiply sets dst to m·src, in parallel. The width of both is a multiple of Lanes.
func Multiply(dst *dense.Matrix, m *Matrix[float32], src *dense.Matrix) {
	parallel.Do(m.Height(), 1024, func(_, from, to int) {
		for r := from; r < to; r++ {
			columns, values := m.Row(r)
			Combine(dst.Row(r), columns, values, src)
		}
	})
}

// Combine sets dst to the sum of the given rows of src, each times its weight. Nil weights are all 1.
// The width of src is a multiple of Lanes.
func Combine(dst []float32, rows []uint32, weights []float32, src *dense.Matrix) {
	if src.Width%Lanes != 0 {
		panic("sparse: the width is not a multiple of Lanes")
	}
	combine(dst[:src.Width], rows, weights, src.Values)
}

// Dots sets products[i] to the dot products of m's row rows[i] with x and with y.
// The width of m is a multiple of Lanes.
func Dots(products [][2]float32, m *dense.Matrix, rows []uint32, x, y []float32) {
	if m.Width%Lanes != 0 {
		panic("sparse: the width is not a multiple of Lanes")
	}
	if m.Width == 0 {
		clear(products[:len(rows)])
		return
	}
	dots(products[:len(rows)], rows, m.Values, x[:m.Width], y[:m.Width])
}
