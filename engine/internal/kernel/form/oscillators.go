package form

import "math"

// A phase is a 32-bit count that wraps once a cycle, so it is as exact after a day as at the start.
const (
	cycle     = 1 << 32
	halfCycle = 1 << 31
)

// turns gives a phase as -0.5..0.5.
func turns(phase I) F { return mul(toFloat(phase), num(1.0/cycle)) }

// sine is within 6e-6 (-104 dB) of sin(2πt) for t in -0.5..0.5.
func sine(t F) F {
	return mul(t, polynomial(mul(t, t), 6.283055786, -41.33121352, 81.36680196, -74.47792262, 32.78123588))
}

// nearness rises from 0, a frame away from an edge, to 1 at the edge. The distance is in steps of phase.
func nearness(distance, perStep F) F { return fmax(negMulAdd(distance, perStep, num(1)), num(0)) }

// saw jumps at phase 0. It rounds the jump with a two-frame polynomial step (polyBLEP, Välimäki and Huovilainen 2007).
func saw(phase I, perStep F) F {
	x := toFloat(phase)
	near := nearness(abs(x), perStep)
	return mulAdd(x, num(1.0/halfCycle), flip(mulAdd(near, near, num(-1)), signOf(x)))
}

func (c *catalogue) oscillators() {
	c.define("Step", "turns cycles a frame into a phase step, and its reciprocal size.", func(k *Kernel) {
		const nyquist = halfCycle - 128 // the largest float32 that fits
		step := clamp(mul(k.in("x"), k.held("scale")), num(-nyquist), num(nyquist))
		k.out(fromBits(toInt(step)), div(num(1), fmax(abs(step), num(1024))))
	})
	c.define("Sine", "is a sine oscillator.", func(k *Kernel) {
		k.Foldable = true
		k.out(sine(turns(k.counter())))
	})
	c.define("SineShifted", "is a sine oscillator with an offset to its phase, in radians.", func(k *Kernel) {
		k.Foldable = true
		phase := turns(k.counter())
		t := mulAdd(k.in("radians"), num(1/(2*math.Pi)), phase)
		k.out(sine(sub(t, round(t))))
	})
	c.define("Saw", "is a band-limited saw that rises from -1.", func(k *Kernel) {
		k.Foldable = true
		k.out(saw(k.counter(), k.held("perStep")))
	})
	c.define("Pulse", "is a band-limited pulse, made of two saws.", func(k *Kernel) {
		k.Foldable = true
		phase, perStep := k.counter(), k.held("perStep")
		width := clamp(k.in("width"), num(0), num(1))
		lag := shiftLeft(toInt(mul(width, num(cycle/4))), 2)
		k.out(add(sub(saw(isub(phase, lag), perStep), saw(phase, perStep)), mulAdd(width, num(2), num(-1))))
	})
	c.define("Triangle", "is a band-limited triangle that starts at 0, rising.", func(k *Kernel) {
		k.Foldable = true
		size := abs(toFloat(iadd(k.counter(), word(halfCycle/2))))
		perStep := k.held("perStep")
		naive := mulAdd(size, num(2.0/halfCycle), num(-1))
		// Each corner is rounded by the integral of the saw's step: a cube, times the change of slope.
		near := nearness(negMulAdd(abs(naive), num(halfCycle/2), num(halfCycle/2)), perStep)
		rounding := div(mul(mul(near, near), mul(near, num(4.0/3/cycle))), perStep)
		k.out(sub(naive, flip(rounding, signOf(naive))))
	})
	c.define("Phasor", "rises from 0 to 1 once a cycle.", func(k *Kernel) {
		k.out(mul(toFloat(shiftRight(k.counter(), 8)), num(1.0/(1<<24))))
	})
	c.define("Noise", "hashes a count into -1..1, so that it can run along time.", func(k *Kernel) {
		k.Foldable = true
		x := k.counter()
		// Multipliers from Wellons's search for low-bias integer hashes.
		x = imul(xor(x, shiftRight(x, 16)), word(0x21f0aaad))
		x = imul(xor(x, shiftRight(x, 15)), word(0x735a2d97))
		k.out(mul(toFloat(x), num(1.0/halfCycle)))
	})
	c.define("Advance", "moves a phase on by a number of frames.", func(k *Kernel) {
		phase := k.intState()
		k.nextInt(phase, iadd(phase, imul(k.integer("step"), toInt(k.held("frames")))))
	})
	c.define("SineOfPhase", "gives the sine of a phase.", func(k *Kernel) {
		k.out(sinTurns(turns(k.integer("phase"))))
	})
}
