package render

import "math/bits"

const golden = 0x9e3779b97f4a7c15

// mix scrambles two numbers into one, with the finisher of SplitMix64.
func mix(a, b uint64) uint64 {
	x := a + (b+1)*golden
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// hashText is FNV-1a. It is the same in every process, as a seed must be.
func hashText(seed uint64, text string) uint64 {
	h := mix(seed, 0)
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 0x100000001b3
	}
	return h ^ h>>32
}

// draw gives an instance's next random bits.
func (in *instance) draw() uint64 {
	in.chance += golden
	return mix(in.chance, 1<<32)
}

func (in *instance) uniform() float64 { return float64(in.draw()>>11) / (1 << 53) }

// choose draws an index by weight. If no weight is above 0, all are alike.
func (in *instance) choose(weights []float64) int {
	total := 0.0
	for _, weight := range weights {
		total += max(weight, 0)
	}
	at := in.uniform()
	if !(total > 0) {
		return int(at * float64(len(weights)))
	}
	at *= total
	for i, weight := range weights {
		if at -= max(weight, 0); at < 0 {
			return i
		}
	}
	return len(weights) - 1
}

// deck is the memory of a `shuffle`.
type deck struct {
	left, last uint64 // a bit for each item
}

// next draws an item that has not come in this round, and never the same twice in a row.
func (d *deck) next(in *instance, size int) int {
	if d.left == 0 {
		d.left = 1<<size - 1
	}
	allowed := d.left
	if size > 1 {
		allowed &^= d.last
	}
	for range in.draw() % uint64(bits.OnesCount64(allowed)) {
		allowed &= allowed - 1
	}
	d.last = allowed & -allowed
	d.left &^= d.last
	return bits.TrailingZeros64(d.last)
}
