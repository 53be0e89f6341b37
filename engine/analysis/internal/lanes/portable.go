package lanes

import "math"

var portable = kernels{
	productPortable, filterPortable, rectifyPortable, peaksPortable, risesPortable,
	transposePortable, openingPortable, quartersPortable, separatePortable,
}

func productPortable(dst []Row, weights []float32, across, along int, rows []Row) {
	for j := range dst {
		weigh(&dst[j], weights[j*across:], along, Flat(rows), Width, len(rows))
	}
}

func filterPortable(dst []Row, weights, source []float32, step int) {
	clear(dst)
	for j := range dst {
		weigh(&dst[j], weights, 1, source[j*Width:], step, len(weights))
	}
}

// weigh adds n weighted rows to one, eight lanes at a time so that the sums stay in registers.
func weigh(dst *Row, weights []float32, along int, source []float32, step, n int) {
	for lane := 0; lane < Width; lane += 8 {
		sum := (*[8]float32)(dst[lane:])
		a, b, c, d, e, f, g, h := sum[0], sum[1], sum[2], sum[3], sum[4], sum[5], sum[6], sum[7]
		for i := range n {
			w, x := weights[i*along], (*[8]float32)(source[i*step+lane:])
			a, b, c, d = a+w*x[0], b+w*x[1], c+w*x[2], d+w*x[3]
			e, f, g, h = e+w*x[4], f+w*x[5], g+w*x[6], h+w*x[7]
		}
		*sum = [8]float32{a, b, c, d, e, f, g, h}
	}
}

func rectifyPortable(rows []Row) {
	values := Flat(rows)
	for i, x := range values {
		values[i] = max(x, 0)
	}
}

func peaksPortable(masks []uint32, rows, floors []Row) {
	clear(masks)
	for k := range masks {
		for l, height := range &rows[k+1] {
			if height > floors[k][l] && height > rows[k][l] && height >= rows[k+2][l] {
				masks[k] |= 1 << l
			}
		}
	}
}

func risesPortable(sums, knees []float32, now, before, below, above []uint8, discount float32, curve []float32) {
	c := (*[8]float32)(curve)
	soften := func(level float32) float32 {
		x := min(max(level, -level), c[1])
		tail := ((((c[2]*x+c[3])*x+c[4])*x+c[5])*x+c[6])*x + c[7]
		tail *= tail
		tail *= tail
		return c[0]*max(level, 0) + tail*tail
	}
	for i := range sums {
		was := max(float32(before[i]), float32(max(below[i], above[i]))-discount)
		if is := float32(now[i]); is > was {
			sums[i] += soften(is-knees[i]) - soften(was-knees[i])
		}
	}
}

// transposePortable turns 8 lines of 8*blocks numbers into 8*blocks lines of 8.
func transposePortable(dst, source []float32, dstStride, sourceStride, blocks int) {
	for line := range 8 {
		for i, x := range source[line*sourceStride:][:8*blocks] {
			dst[i*dstStride+line] = x
		}
	}
}

// openingPortable fills the rows and does their first two stages. Each row is a weight of the window times the numbers
// from some start in the source. Those of row i of each quarter are listed together, from 4i.
func openingPortable(rows []Row, twiddles []complex64, window []float32, starts []int32, source []float32) {
	for i, w := range window {
		row := &rows[i%4*len(rows)/4+i/4]
		for l, x := range (*Row)(source[starts[i]:]) {
			row[l] = w * x
		}
	}
	quartersPortable(rows, twiddles)
}

// quartersPortable does two stages, given the twiddles of the second and then those of the first.
func quartersPortable(rows []Row, twiddles []complex64) {
	n := len(twiddles) / 3
	butterflies(rows, twiddles[n:])
	butterflies(rows, twiddles[:n])
}

// butterflies does one stage of decimation in frequency, on each run of 2*len(twiddles) rows.
func butterflies(rows []Row, twiddles []complex64) {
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

// separatePortable does the last stage, whose pairs of rows start at some places, and undoes the packing of two real
// signals into one complex one. It gives twice each signal's magnitude, and the square of that. Each two places make
// a bin counted from the start of the results, and one counted from their end.
func separatePortable(power, magnitude, rows []Row, places []int32) {
	unpack := func(k int, pair, mirrored []Row) {
		for l := range half {
			re, im := pair[0][l]+pair[1][l], pair[0][l+half]+pair[1][l+half]
			mirrorRe, mirrorIm := mirrored[0][l]-mirrored[1][l], mirrored[0][l+half]-mirrored[1][l+half]
			a, b, c, d := re+mirrorRe, im-mirrorIm, re-mirrorRe, im+mirrorIm
			power[k][l], power[k][l+half] = a*a+b*b, c*c+d*d
		}
		for l, p := range &power[k] {
			magnitude[k][l] = float32(math.Sqrt(float64(p)))
		}
	}
	for k := range len(places) / 2 {
		low, high := rows[places[2*k]:][:2], rows[places[2*k+1]:][:2]
		unpack(k, low, high)
		unpack(len(power)-1-k, high, low)
	}
}
