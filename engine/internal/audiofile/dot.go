package audiofile

// dotPortable is what dot must give, to within rounding. len(weights) is a multiple of 16, and samples is no shorter.
func dotPortable(weights, samples []float32) float32 {
	var a, b, c, d float32 // independent sums hide the latency of adding
	for len(weights) >= 4 && len(samples) >= 4 {
		a += weights[0] * samples[0]
		b += weights[1] * samples[1]
		c += weights[2] * samples[2]
		d += weights[3] * samples[3]
		weights, samples = weights[4:], samples[4:]
	}
	return (a + b) + (c + d)
}
