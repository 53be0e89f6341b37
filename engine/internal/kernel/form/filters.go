package form

// twoPole is the trapezoidal state-variable filter (Zavalishin; Simper), whose state stays bounded
// however its coefficients move. It is scaled to need the fewest operations: it gives twice the
// band-pass signal, and the second integrator holds half of its usual value.
func twoPole(k *Kernel) (in, band, low F) {
	k.Foldable = true
	in = k.in("in")
	keep, feed, halfG := k.held("keep"), k.held("feed"), k.held("halfG")
	first, second := k.state(), k.state()
	band = mulAdd(negMulAdd(second, num(2), in), feed, mul(first, keep))
	after := mulAdd(band, halfG, second)
	k.next(first, sub(band, first))
	k.next(second, after)
	return in, band, add(second, after)
}

func (c *catalogue) filters() {
	c.define("TwoPoleTuning", "turns an angle, π·freq/rate, and a damping, 1/2q, into coefficients.", func(k *Kernel) {
		x := clamp(mul(k.in("freq"), k.held("scale")), num(1e-6), num(1.55))
		square := mul(x, x)
		// tan(x) by its [5/4] Padé approximant.
		g := div(mul(x, polynomial(square, 945, -105, 1)), polynomial(square, 945, -420, 15))
		keep := div(num(2), mulAdd(g, mulAdd(k.in("damping"), num(2), g), num(1)))
		k.out(keep, mul(keep, g), mul(g, num(0.5)))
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
