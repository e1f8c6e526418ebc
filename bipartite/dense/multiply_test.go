package dense

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var shapes = [][3]int{{1, 1, 1}, {3, 16, 16}, {7, 5, 19}, {130, 32, 48}, {4500, 20, 32}}

func random(height, width int) *Matrix {
	m, source := New(height, width), rand.New(rand.NewPCG(uint64(height), uint64(width)))
	for i := range m.Values {
		m.Values[i] = source.Float32() - 0.5
	}
	return m
}

func precise(m *Matrix) *mat.Dense {
	wide := mat.NewDense(m.Height, m.Width, nil)
	wide.Apply(func(r, c int, _ float64) float64 { return float64(m.Row(r)[c]) }, wide)
	return wide
}

func requireProduct(t *testing.T, got, left, right mat.Matrix) {
	t.Helper()
	var want mat.Dense
	want.Mul(left, right)
	if !mat.EqualApprox(got, &want, 1e-4) {
		t.Fatalf("a product of size %v differs from gonum's", fmt.Sprint(want.Dims()))
	}
}

func TestGramMatchesGonum(t *testing.T) {
	for _, shape := range shapes {
		a, b := random(shape[0], shape[1]), random(shape[0], shape[2])
		requireProduct(t, Gram(a, b), precise(a).T(), precise(b))
		requireProduct(t, Gram(b, b), precise(b).T(), precise(b))
	}
}

func TestMultiplyMatchesGonum(t *testing.T) {
	for _, shape := range shapes {
		tall, small := random(shape[0], shape[1]), precise(random(shape[1], shape[2]))
		before, dst := precise(tall), random(shape[0], shape[2])
		Multiply(dst, tall, small)
		requireProduct(t, precise(dst), before, small)

		square := precise(random(shape[1], shape[1]))
		Multiply(tall, tall, square)
		requireProduct(t, precise(tall), before, square)
	}
}

func TestVectorKernelMatchesPlainOne(t *testing.T) {
	left, right, fast, plain := random(9, 21), random(21, 35), New(9, 35), New(9, 35)
	p := product{
		out: fast.Values, left: left.Values, right: right.Values, rows: 9, depth: 21, columns: 35,
		outStride: 35, leftStride: 21, leftStep: 1, rightStride: 35,
	}
	p.run()
	p.out = plain.Values
	p.runPlain(0)
	if !mat.EqualApprox(precise(fast), precise(plain), 1e-6) {
		t.Fatal("the kernels differ")
	}
}

func TestAddScaledMatchesPlainOneAtAnyLength(t *testing.T) {
	vectors := random(2, 50)
	for length := range vectors.Width {
		fast, plain := slices.Clone(vectors.Row(0)), slices.Clone(vectors.Row(0))
		AddScaled(fast[:length], -0.3, vectors.Row(1))
		addScaledGo(plain[:length], vectors.Row(1)[:length], -0.3)
		if !slices.EqualFunc(fast, plain, func(a, b float32) bool { return max(a-b, b-a) < 1e-7 }) {
			t.Fatalf("length %d: got %v, want %v", length, fast, plain)
		}
	}
}

func TestGramIsTheSameForAnyThreadCount(t *testing.T) {
	a := random(9000, 16)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := Gram(a, a).RawMatrix().Data
	runtime.GOMAXPROCS(5)
	if !slices.Equal(alone, Gram(a, a).RawMatrix().Data) {
		t.Fatal("the sums depend on the thread count")
	}
}

func BenchmarkTall(b *testing.B) {
	for _, width := range []int{32, 80, 128} {
		tall, dst, small := random(40_000, width), New(40_000, width), precise(random(width, width))
		b.Run(fmt.Sprint("Gram/", width), func(b *testing.B) {
			for b.Loop() {
				Gram(tall, tall)
			}
		})
		b.Run(fmt.Sprint("Multiply/", width), func(b *testing.B) {
			for b.Loop() {
				Multiply(dst, tall, small)
			}
		})
	}
}

func TestNextAtLeastFindsEachPlace(t *testing.T) {
	values := random(1, 70).Values
	for _, floor := range append([]float32{-1, 1}, values...) {
		for from := range len(values) + 1 {
			want := from + slices.IndexFunc(append(slices.Clone(values[from:]), 1), func(value float32) bool { return value >= floor })
			if got := NextAtLeast(values, from, floor); got != want {
				t.Fatalf("from %d with floor %g: got %d, want %d", from, floor, got, want)
			}
		}
	}
}
