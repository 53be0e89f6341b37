package lanes

import "golang.org/x/sys/cpu"

var native = cpu.X86.HasAVX && cpu.X86.HasFMA

func product(dst []Row, weights []float32, across, along int, rows []Row) {
	if !native {
		productPortable(dst, weights, across, along, rows)
		return
	}
	j := 0
	for ; j+1 < len(dst); j += 2 {
		productFMA(&dst[j], &dst[j+1], &weights[j*across], across, along, rows)
	}
	if j < len(dst) {
		var spare Row
		productFMA(&dst[j], &spare, &weights[j*across], 0, along, rows)
	}
}

func butterflies(rows []Row, twiddles []complex64) {
	if native {
		butterfliesFMA(rows, twiddles)
	} else {
		butterfliesPortable(rows, twiddles)
	}
}

func quarters(rows []Row, twiddles []complex64) {
	if native {
		quartersFMA(rows, &twiddles[0], len(twiddles)/3)
	} else {
		quartersPortable(rows, twiddles)
	}
}

func fours(rows []Row) {
	if native {
		foursAVX(rows)
	} else {
		foursPortable(rows)
	}
}

func scale(dst []Row, weights, source []float32, stride int) {
	if native {
		scaleAVX(dst[:len(weights)], &weights[0], &source[:(len(weights)-1)*stride+Width][0], stride)
	} else {
		scalePortable(dst, weights, source, stride)
	}
}

func separate(power, magnitude, bin, mirror *Row) {
	if native {
		separateFMA(power, magnitude, bin, mirror)
	} else {
		separatePortable(power, magnitude, bin, mirror)
	}
}

// productFMA works on two rows of the result, whose eight sums hide the latency of a multiply-add.
//
//go:noescape
func productFMA(first, second *Row, weights *float32, across, along int, rows []Row)

//go:noescape
func butterfliesFMA(rows []Row, twiddles []complex64)

//go:noescape
func quartersFMA(rows []Row, twiddles *complex64, n int)

//go:noescape
func foursAVX(rows []Row)

//go:noescape
func scaleAVX(dst []Row, weights, source *float32, stride int)

//go:noescape
func separateFMA(power, magnitude, bin, mirror *Row)
