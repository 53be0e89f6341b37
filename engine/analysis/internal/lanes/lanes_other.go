//go:build !amd64

package lanes

func product(dst []Row, weights []float32, across, along int, rows []Row) {
	productPortable(dst, weights, across, along, rows)
}

func butterflies(rows []Row, twiddles []complex64) { butterfliesPortable(rows, twiddles) }

func separate(power, magnitude, bin, mirror *Row) { separatePortable(power, magnitude, bin, mirror) }

func fours(rows []Row) { foursPortable(rows) }

func scale(dst []Row, weights, source []float32, stride int) {
	scalePortable(dst, weights, source, stride)
}

func quarters(rows []Row, twiddles []complex64) { quartersPortable(rows, twiddles) }
