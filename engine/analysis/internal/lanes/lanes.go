// Package lanes holds the arithmetic that analysis spends its time on, done on 32 numbers at once.
// Each kernel has a portable form, which is its specification.
package lanes

//go:generate go run ./gen

import "unsafe"

// Width is the number of lanes.
const Width = 32

const half = Width / 2

// A Row is 32 numbers or, in a transform, 16 real parts and then their imaginary parts.
type Row [Width]float32

// kernels is one instruction set's form of each kernel. Those in assembly check no bounds.
type kernels struct {
	product   func(dst []Row, weights []float32, across, along int, rows []Row)
	filter    func(dst []Row, weights, source []float32, step int)
	rectify   func(rows []Row)
	peaks     func(masks []uint32, rows, floors []Row)
	rises     func(sums, knees []float32, now, before, below, above []uint8, discount float32, curve []float32)
	transpose func(dst, source []float32, dstStride, sourceStride, blocks int)
	opening   func(rows []Row, twiddles []complex64, window []float32, starts []int32, source []float32)
	quarters  func(rows []Row, twiddles []complex64)
	separate  func(power, magnitude, rows []Row, places []int32)
}

var best = available()[0]

// Flat gives the numbers of rows, in the same memory.
func Flat(rows []Row) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*Width)
}

// RowsFor is the number of rows that hold n numbers.
func RowsFor(n int) int { return (n + Width - 1) / Width }

// Product adds a matrix product to dst: dst[j] += the sum over i of weights[j*across + i*along] * rows[i].
func Product(dst []Row, weights []float32, across, along int, rows []Row) {
	if len(rows) > 0 && len(dst) > 0 {
		_ = weights[(len(dst)-1)*across+(len(rows)-1)*along]
		best.product(dst, weights, across, along, rows)
	}
}

// Filter sets number n of dst to the sum over i of weights[i] * source[n + i*step].
func Filter(dst []Row, weights, source []float32, step int) {
	if len(dst) > 0 {
		_ = source[len(dst)*Width-1+max(len(weights)-1, 0)*step]
		best.filter(dst, weights, source, step)
	}
}

// Rectify sets what is negative to 0.
func Rectify(rows []Row) { best.rectify(rows) }

// Peaks sets bit l of masks[k] where lane l of rows[k+1] is above floors[k] and the row before, and not below the row after.
func Peaks(masks []uint32, rows, floors []Row) {
	best.peaks(masks, rows[:len(masks)+2], floors[:len(masks)])
}

// DecibelsPerLevel is the unit of the levels that Rises takes.
const DecibelsPerLevel = 0.55

// softening describes log10(1 + amplitude) as a function of the level. That is a line from 0 up, whose slope comes
// first, plus a tail that depends on the distance from 0, up to the limit that comes next. The tail is the eighth
// power of the polynomial that follows, to within 0.00005.
var softening = []float32{DecibelsPerLevel / 20, 160, 8.6769813e-12, -3.6066719e-09, 5.5067493e-07, -2.3958636e-05, -4.8963912e-03, 0.86063862}

// Rises adds to each sum how far a level now is above the greatest of three earlier ones, of which those from below
// and above are discounted. Levels count as log10(1 + amplitude/knee), and the knees are levels too.
func Rises(sums []Row, knees []float32, now, before, below, above []uint8, discount float32) {
	n := len(sums) * Width
	best.rises(Flat(sums), knees[:n], now[:n], before[:n], below[:n], above[:n], discount, softening)
}
