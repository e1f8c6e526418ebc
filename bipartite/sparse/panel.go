package sparse

import (
	"unsafe"

	"github.com/alsobought/alsobought/bipartite/dense"
	"github.com/alsobought/alsobought/internal/memory"
)

// Lanes is how many vectors the kernels multiply at once. Their values for one row fill a cache line.
const Lanes = dense.Lanes

// A Panel holds Lanes vectors side by side.
type Panel [][Lanes]float32

// NewPanel returns a panel of zeros.
func NewPanel(height int) Panel {
	values := memory.Make[float32](height * Lanes)
	return unsafe.Slice((*[Lanes]float32)(unsafe.Pointer(unsafe.SliceData(values))), height)
}

// Matrix returns the dense matrix that shares the panel's memory.
func (p Panel) Matrix() *dense.Matrix {
	return &dense.Matrix{Height: len(p), Width: Lanes, Values: p.values()}
}

func (p Panel) values() []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(p))), len(p)*Lanes)
}

// Discard hands the panel's memory back to the system. Its contents are undefined afterwards.
func (p Panel) Discard() { memory.Discard(p.values()) }

// Scale multiplies each row by its factor. Nil factors are all 1.
func (p Panel) Scale(factors []float32) {
	if factors != nil {
		scalePanel(p, factors[:len(p)])
	}
}

// Add adds factor times other to the panel.
func (p Panel) Add(factor float32, other Panel) { dense.AddScaled(p.values(), factor, other.values()) }

// NextReaching returns the first row from the given one on in which some lane, times the row's
// factor, reaches that lane's floor. It returns the panel's height if there is none.
func (p Panel) NextReaching(from int, factors []float32, floors *[Lanes]float32) int {
	return from + firstReaching(p[from:], factors[from:len(p)], floors)
}
