package form

// FractionBits is how many bits of a position in a sample lie after the point.
const FractionBits = 20

// between interpolates linearly in four samples, oldest first, at a fraction before the third.
func between(taps [4]F, fraction F) F { return lerp(taps[2], taps[1], fraction) }

// dulled is between, after a three-tap low-pass that adds no delay, so a string stays in tune.
func dulled(taps [4]F, fraction, damping F) F {
	here := between(taps, fraction)
	around := add(lerp(taps[1], taps[0], fraction), lerp(taps[3], taps[2], fraction))
	return lerp(here, mul(around, num(0.5)), mul(damping, num(0.5)))
}

// cubic is the Catmull-Rom spline through four samples, at t past the second.
func cubic(taps [4]F, t F) F {
	slope := sub(taps[2], taps[0])
	rise := sub(taps[2], taps[1])
	third := negMulAdd(rise, num(3), sub(taps[3], taps[0]))
	minusSecond := add(negMulAdd(rise, num(2), slope), third)
	return mulAdd(negMulAdd(negMulAdd(third, t, minusSecond), t, slope), mul(t, num(0.5)), taps[1])
}

// line defines a reader of a delay line twice: for a delay that stands still, where the taps are a
// run of samples, and for one that moves, where each frame finds its own. The two give the same bits.
func (c *catalogue) line(name, doc string, read func(k *Kernel, taps [4]F, fraction F)) {
	c.define(name+"Fixed", doc, func(k *Kernel) {
		k.PerVoice = true
		read(k, k.taps("taps"), k.held("fraction"))
	})
	c.define(name+"Moving", doc, func(k *Kernel) {
		k.PerVoice = true
		head := k.counter()
		frames, size := k.in("frames"), k.integer("size")
		whole := floor(frames)
		index := isub(isub(head, toInt(whole)), word(2))
		index = iadd(index, and(shiftSigned(index, 31), size))
		// Frames past the end of a run hold anything, and must still read inside the line.
		read(k, gather(imax(imin(index, size), word(0))), sub(frames, whole))
	})
}

func recirculate(k *Kernel, delayed F) {
	in := k.in("in")
	k.out(delayed, mulAdd(delayed, k.in("feedback"), in))
}

func (c *catalogue) lines() {
	c.line("Tap", "reads a delay line.", func(k *Kernel, taps [4]F, fraction F) {
		k.out(between(taps, fraction))
	})
	c.line("Comb", "reads a delay line, and gives what to write back.", func(k *Kernel, taps [4]F, fraction F) {
		recirculate(k, between(taps, fraction))
	})
	c.line("DampedComb", "is a comb that loses its highs.", func(k *Kernel, taps [4]F, fraction F) {
		damping := &Value{Op: OpInput, Index: len(k.Inputs) + 2}
		recirculate(k, dulled(taps, fraction, F{damping}))
		k.in("damping")
	})
	play := func(k *Kernel, position I) {
		k.PerVoice = true
		index := imin(shiftRight(position, FractionBits), k.integer("last"))
		k.out(cubic(gather(index), fractionOf(position)))
	}
	c.define("Play", "reads the table at a steady rate.", func(k *Kernel) { play(k, k.counter()) })
	c.define("PlayAt", "reads the table at given positions.", func(k *Kernel) { play(k, k.integer("position")) })

	// These two are Play for several voices. Reads that need not wait for their index overlap far better.
	c.define("Locate", "gives the index in the table that a steady rate reaches.", func(k *Kernel) {
		whole := shiftRight(k.counter(), FractionBits)
		k.out(fromBits(iadd(whole, k.integer("first"))))
	})
	c.define("PlayLocated", "reads the table where Locate says, at the same steady rate.", func(k *Kernel) {
		k.ByVector = true
		t := fractionOf(k.counter())
		k.out(cubic(gather(I{k.input("index", true, false)}), t))
	})
}

func fractionOf(position I) F {
	return mul(toFloat(and(position, word(1<<FractionBits-1))), num(1.0/(1<<FractionBits)))
}
