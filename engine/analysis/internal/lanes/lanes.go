// Package lanes holds the arithmetic that analysis spends its time on, done on 32 numbers at once.
// Each function has a portable form, which is its specification.
package lanes

import (
	"math"
	"unsafe"
)

// Width is the number of lanes.
const Width = 32

const half = Width / 2

// A Row is 32 numbers or, in a transform, 16 real parts and then their imaginary parts.
type Row [Width]float32

// Flat gives the numbers of rows, in the same memory.
func Flat(rows []Row) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*Width)
}

// Product adds a matrix product to dst: dst[j] += the sum over i of weights[j*across + i*along] * rows[i].
func Product(dst []Row, weights []float32, across, along int, rows []Row) {
	if len(rows) == 0 || len(dst) == 0 {
		return
	}
	_ = weights[(len(dst)-1)*across+(len(rows)-1)*along]
	product(dst, weights, across, along, rows)
}

func productPortable(dst []Row, weights []float32, across, along int, rows []Row) {
	for j := range dst {
		for lane := 0; lane < Width; lane += 8 {
			sum := (*[8]float32)(dst[j][lane:])
			a, b, c, d, e, f, g, h := sum[0], sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7]
			for i := range rows {
				w, x := weights[j*across+i*along], (*[8]float32)(rows[i][lane:])
				a, b, c, d = a+w*x[0], b+w*x[1], c+w*x[2], d+w*x[3]
				e, f, g, h = e+w*x[4], f+w*x[5], g+w*x[6], h+w*x[7]
			}
			*sum = [8]float32{a, b, c, d, e, f, g, h}
		}
	}
}

// butterfliesPortable does one stage of decimation in frequency, on each run of 2*len(twiddles) rows.
func butterfliesPortable(rows []Row, twiddles []complex64) {
	for n := len(twiddles); len(rows) > 0; rows = rows[2*n:] {
		for i, w := range twiddles {
			a, b := &rows[i], &rows[i+n]
			for l := range half {
				re, im := a[l]-b[l], a[l+half]-b[l+half]
				a[l], a[l+half] = a[l]+b[l], a[l+half]+b[l+half]
				b[l], b[l+half] = re*real(w)-im*imag(w), re*imag(w)+im*real(w)
			}
		}
	}
}

// quartersPortable does two stages, given the twiddles of the second and then those of the first.
func quartersPortable(rows []Row, twiddles []complex64) {
	n := len(twiddles) / 3
	butterfliesPortable(rows, twiddles[n:])
	butterfliesPortable(rows, twiddles[:n])
}

// foursPortable does the last two stages, whose twiddles need no multiplying.
func foursPortable(rows []Row) {
	butterfliesPortable(rows, []complex64{1, -1i})
	butterfliesPortable(rows, []complex64{1})
}

// scalePortable sets dst[i] to weights[i] times the numbers that start at source[i*stride].
func scalePortable(dst []Row, weights, source []float32, stride int) {
	for i, w := range weights {
		row := &dst[i]
		for l, x := range (*Row)(source[i*stride:]) {
			row[l] = w * x
		}
	}
}

// separatePortable undoes the packing of two real signals into one complex one. From bins k and -k it gives
// twice each signal's magnitude at k, and the square of that.
func separatePortable(power, magnitude, bin, mirror *Row) {
	for l := range half {
		a, b := bin[l]+mirror[l], bin[l+half]-mirror[l+half]
		c, d := bin[l]-mirror[l], bin[l+half]+mirror[l+half]
		power[l], power[l+half] = a*a+b*b, c*c+d*d
	}
	for l, p := range power {
		magnitude[l] = float32(math.Sqrt(float64(p)))
	}
}
