package form

// BlockFrames is the length of a block, over which per-block values are ramped.
const BlockFrames = 64

func (c *catalogue) mixing() {
	c.define("Slope", "notes how much a value changes a frame, from one block's end to the next.", func(k *Kernel) {
		x, last, slope := k.held("x"), k.state(), k.state()
		k.next(last, x)
		k.next(slope, mul(sub(x, last), num(1.0/BlockFrames)))
	})
	c.define("Jump", "has Slope's state, and stops the ramp of a value that a message has changed.", func(k *Kernel) {
		x, last, slope := k.held("x"), k.state(), k.state()
		k.next(last, x)
		k.next(slope, where(equal(x, last), slope))
	})
	c.define("Ramp", "is a line that reaches its end as its count, from below 0, reaches 0.", func(k *Kernel) {
		time := toFloat(k.counter())
		k.out(mulAdd(k.held("slope"), time, k.held("end")))
	})
	c.define("Gain", "multiplies where the mask is set, and gives 0 elsewhere.", func(k *Kernel) {
		product := mul(k.in("a"), k.in("b"))
		k.out(where(k.integer("mask"), product))
	})
	c.define("Fade", "moves a level by a step a frame, within 0..1.", func(k *Kernel) {
		level := k.state()
		after := clamp(add(level, k.held("step")), num(0), num(1))
		k.next(level, after)
		k.out(after)
	})
	mix := func(k *Kernel, left, right F) {
		k.Totals = true
		k.out(mul(left, k.in("leftGain")), mul(right, k.in("rightGain")))
	}
	c.define("MixMono", "pans the lanes that the mask selects, and adds them up.", func(k *Kernel) {
		in := where(k.integer("mask"), k.in("in"))
		mix(k, in, in)
	})
	c.define("MixEvery", "is MixMono for all the lanes.", func(k *Kernel) {
		in := k.in("in")
		mix(k, in, in)
	})
	c.define("MixStereo", "scales the lanes that the mask selects, and adds them up.", func(k *Kernel) {
		mask := k.integer("mask")
		mix(k, where(mask, k.in("left")), where(mask, k.in("right")))
	})
	c.define("Peak", "keeps the greatest size seen. As bits, infinity and NaN are greater than any number.", func(k *Kernel) {
		peak := k.intState()
		k.nextInt(peak, imax(peak, bitsOf(abs(k.in("in")))))
	})
	c.define("Meter", "keeps the greatest size seen, and the sum of squares.", func(k *Kernel) {
		in, peak, energy := k.in("in"), k.intState(), k.state()
		k.nextInt(peak, imax(peak, bitsOf(abs(in))))
		k.next(energy, mulAdd(in, in, energy))
	})
	c.define("Exceeds", "gives a mask of where the size of x is above the limit, or x is NaN.", func(k *Kernel) {
		k.out(fromBits(without(word(1<<32-1), atMost(abs(k.in("x")), k.held("limit")))))
	})
}
