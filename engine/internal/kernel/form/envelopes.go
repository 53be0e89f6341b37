package form

// Undershoot is how far past its end an envelope's curve aims, as a share of its height, so that
// it arrives in finite time.
const Undershoot = 0.02

// rises is set on the frame where a signal goes above 0.
func rises(k *Kernel, signal F) I {
	high, was := positive(signal), k.intState()
	k.nextInt(was, high)
	return without(high, was)
}

func (c *catalogue) envelopes() {
	c.define("Impulse", "gives a state that the renderer has set, for one frame.", func(k *Kernel) {
		pending := k.state()
		k.next(pending, num(0))
		k.unsettled(bitsOf(pending))
		k.out(pending)
	})
	c.define("Decay", "jumps to 1 on a trigger, then loses a share of itself on each frame.", func(k *Kernel) {
		level := k.state()
		triggered := rises(k, k.held("trigger"))
		fallen := unless(or(less(level, num(1e-7)), word(signBit)), negMulAdd(level, k.held("loss"), level))
		after := fromBits(imax(bitsOf(fallen), bitsOf(where(triggered, num(1))))) // the quicker max, as neither is negative
		k.next(level, after)
		k.unsettled(bitsOf(after))
		k.out(after)
	})
	c.define("ADSR", "rises in a line, and falls in curves that end on time.", func(k *Kernel) {
		on, rise := positive(k.held("gate")), k.held("rise")
		decay, sustain, release := k.held("decay"), k.in("sustain"), k.held("release")
		level, attacking, wasOn, height := k.state(), k.intState(), k.intState(), k.state()
		attack := and(on, or(attacking, without(on, wasOn)))

		target := where(on, sustain)
		gap := sub(level, target)
		size := abs(gap)
		span := choose(on, fmax(abs(sub(num(1), sustain)), num(0.1)), height)
		size = fmax(negMulAdd(mulAdd(span, num(Undershoot), size), choose(on, decay, release), size), num(0))
		after := choose(attack, fmin(add(level, rise), num(1)), add(target, flip(size, signOf(gap))))

		k.next(level, after)
		k.nextInt(attacking, and(attack, less(after, num(1))))
		k.nextInt(wasOn, on)
		k.next(height, choose(on, abs(after), height))
		k.unsettled(or(attack, differs(after, level)))
		k.out(after)
	})
	c.define("Since", "counts frames from a trigger up to an end, where it waits.", func(k *Kernel) {
		left := k.intState()
		triggered := rises(k, k.held("trigger"))
		end := toInt(clamp(k.held("end"), num(0), num(2e9)))
		after := imax(isub(left, toInt(k.held("stride"))), and(triggered, end))
		k.nextInt(left, after)
		k.unsettled(after)
		k.out(toFloat(isub(end, after)))
	})
	c.define("Hold", "keeps the value that its input had on the last trigger.", func(k *Kernel) {
		in, kept := k.in("in"), k.state()
		after := choose(rises(k, k.held("trigger")), in, kept)
		k.next(kept, after)
		k.unsettled(word(0))
		k.out(after)
	})
	c.define("Slew", "follows its input by at most so much a frame.", func(k *Kernel) {
		in, y := k.in("in"), k.state()
		after := fmin(add(y, k.held("rise")), fmax(sub(y, k.held("fall")), in))
		k.next(y, after)
		k.unsettled(differs(after, y))
		k.out(after)
	})
	c.define("Lag", "closes a share of the gap to its input on each frame.", func(k *Kernel) {
		in, y := k.in("in"), k.state()
		after := lerp(y, in, choose(less(y, in), k.held("rise"), k.held("fall")))
		k.next(y, after)
		k.unsettled(differs(after, y))
		k.out(after)
	})
	c.define("Watch", "remembers that a condition has risen, until the renderer clears it.", func(k *Kernel) {
		risen := k.intState()
		k.nextInt(risen, or(risen, rises(k, abs(k.held("condition")))))
		k.unsettled(word(0))
	})
}
