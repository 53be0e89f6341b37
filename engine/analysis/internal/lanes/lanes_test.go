package lanes

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

var random = rand.New(rand.NewPCG(1, 1))

func randomRows(n int) []Row {
	rows := make([]Row, n)
	for i := range Flat(rows) {
		Flat(rows)[i] = 2*random.Float32() - 1
	}
	return rows
}

func expectSame(t *testing.T, what string, got, want []Row) {
	t.Helper()
	for i, x := range Flat(got) {
		if !(math.Abs(float64(x-Flat(want)[i])) < 1e-4) {
			t.Fatalf("%s: number %d is %g, want %g", what, i, x, Flat(want)[i])
		}
	}
}

func TestKernelsMatchTheirPortableForms(t *testing.T) {
	for _, n := range []int{1, 2, 5} {
		got, weights, rows := randomRows(n+1), Flat(randomRows(3)), randomRows(7)
		want := slices.Clone(got)
		Product(got[:n], weights, 2, 11, rows)
		productPortable(want[:n], weights, 2, 11, rows)
		expectSame(t, "product", got, want)

		got, twiddles := randomRows(6*n), []complex64{1, 0.6 - 0.8i, -1i, 0.3, 2 + 1i}[:n]
		want = slices.Clone(got)
		butterflies(got, twiddles)
		butterfliesPortable(want, twiddles)
		expectSame(t, "butterflies", got, want)

		quarters(got[:4*n], slices.Repeat(twiddles, 3))
		quartersPortable(want[:4*n], slices.Repeat(twiddles, 3))
		expectSame(t, "quarters", got, want)

		fours(got[:4*n])
		foursPortable(want[:4*n])
		expectSame(t, "fours", got, want)

		scale(got, weights[:n], Flat(rows), 37)
		scalePortable(want, weights[:n], Flat(rows), 37)
		expectSame(t, "scale", got, want)

		separate(&got[0], &got[1], &rows[0], &rows[1])
		separatePortable(&want[0], &want[1], &rows[0], &rows[1])
		expectSame(t, "separate", got, want)
	}
}

func TestTransformMatchesTheDefinition(t *testing.T) {
	const length, hop = 1878, 441
	transform := NewTransform(length)
	signal := Flat(randomRows(500))[:transform.Span(hop)]
	transform.Take(signal, hop)
	for _, lane := range []int{0, 9, 16, 31} {
		for _, k := range []int{0, 1, 77, 512, Bins - 1} {
			var sum complex128
			for i, w := range transform.window {
				sum += cmplx.Rect(float64(w*signal[lane*hop+i]), -2*math.Pi*float64(i*k)/Size)
			}
			if got, want := float64(transform.Magnitude[k][lane]), 2*cmplx.Abs(sum); math.Abs(got-want) > 1e-6 {
				t.Errorf("lane %d, bin %d: got %g, want %g", lane, k, got, want)
			}
		}
		total := 0.0
		for _, row := range transform.Power {
			total += float64(row[lane])
		}
		if math.Abs(total-1.0/3) > 0.03 { // the mean square of what is uniform from -1 to 1
			t.Errorf("lane %d has a power of %g", lane, total)
		}
	}
}
