package form

// twoPole is the trapezoidal state-variable filter (Zavalishin; Simper), whose state stays bounded
// however its coefficients move. It is arranged so that a frame waits for only two operations of the
// one before. It gives twice the band-pass signal, and the second integrator holds half of its usual value.
func twoPole(k *Kernel) (in, band, low F) {
	k.Foldable = true
	in = k.in("in")
	carry, feed, twiceFeed, halfG := k.held("carry"), k.held("feed"), k.held("twiceFeed"), k.held("halfG")
	first, second := k.state(), k.state()
	nextFirst := negMulAdd(second, twiceFeed, mulAdd(first, carry, mul(in, feed)))
	nextSecond := mulAdd(nextFirst, halfG, mulAdd(first, halfG, second))
	k.next(first, nextFirst)
	k.next(second, nextSecond)
	return in, add(first, nextFirst), add(second, nextSecond)
}

// twoPoleOut gives the coefficients for a tangent and a damping.
func twoPoleOut(k *Kernel, g, damping F) {
	keep := div(num(2), mulAdd(g, mulAdd(damping, num(2), g), num(1)))
	feed := mul(keep, g)
	k.out(sub(keep, num(1)), feed, add(feed, feed), mul(g, num(0.5)))
}

func (c *catalogue) filters() {
	c.define("TwoPoleTuning", "turns an angle, π·freq/rate, and a damping, 1/2q, into coefficients.", func(k *Kernel) {
		x := clamp(mul(k.in("freq"), k.held("scale")), num(1e-6), num(1.55))
		square := mul(x, x)
		// tan(x) by its [5/4] Padé approximant.
		g := div(mul(x, polynomial(square, 945, -105, 1)), polynomial(square, 945, -420, 15))
		twoPoleOut(k, g, k.in("damping"))
	})
	c.define("TwoPoleOfTangent", "is TwoPoleTuning, given the angle's tangent.", func(k *Kernel) {
		twoPoleOut(k, k.in("tangent"), k.in("damping"))
	})
	c.define("Lowpass", "is the two-pole low-pass.", func(k *Kernel) {
		_, _, low := twoPole(k)
		k.out(low)
	})
	c.define("Bandpass", "is the two-pole band-pass, with a peak of 2q.", func(k *Kernel) {
		_, band, _ := twoPole(k)
		k.out(band)
	})
	c.define("Highpass", "is the two-pole high-pass.", func(k *Kernel) {
		in, band, low := twoPole(k)
		k.out(sub(negMulAdd(band, k.held("damping"), in), low))
	})
	c.define("OnePole", "is the one-pole low-pass. A pole of 0 passes its input untouched.", func(k *Kernel) {
		k.Foldable = true
		in, pole, y := k.in("in"), k.held("pole"), k.state()
		after := mulAdd(y, pole, mul(in, sub(num(1), pole)))
		k.next(y, after)
		k.out(after)
	})
	c.define("Previous", "gives its input one frame late.", func(k *Kernel) {
		last := k.state()
		k.next(last, k.in("in"))
		k.out(last)
	})
}
