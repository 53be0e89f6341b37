package form

func dot(a, b [3]F) F { return mulAdd(a[2], b[2], mulAdd(a[1], b[1], mul(a[0], b[0]))) }

func (k *Kernel) vector(name string) [3]F {
	return [3]F{k.in(name + "X"), k.in(name + "Y"), k.in(name + "Z")}
}

func (c *catalogue) space() {
	c.define("Dot", "gives the scalar product of two vectors.", func(k *Kernel) { k.out(dot(k.vector("a"), k.vector("b"))) })
	// Dividing by the second output makes a direction that fades within a metre, so that a source can
	// pass through the head smoothly.
	c.define("Length", "gives a vector's length, and that or a metre if it is more.", func(k *Kernel) {
		v := k.vector("v")
		length := sqrt(dot(v, v))
		k.out(length, fmax(length, k.in("metre")))
	})
	c.define("Rolloff", "lowers a level with distance. The inverse law is eased to 0 over the last quarter of the range.", func(k *Kernel) {
		level, distance, near, far := k.in("level"), k.in("distance"), k.in("near"), k.in("far")
		left := fmax(div(sub(far, distance), sub(far, near)), num(0))
		ease := fmin(mul(left, num(4)), num(1))
		inverse := mul(fmin(div(fmax(near, mul(far, num(0.001))), distance), num(1)), mul(ease, sub(num(2), ease)))
		k.out(choose(atMost(distance, near), level, mul(level, choose(positive(k.in("linear")), left, inverse))))
	})
	c.define("Sides", "shares a level between two ears at equal power. A centre of 1 balances, and one of 0.5 pans.", func(k *Kernel) {
		level, side := k.in("level"), clamp(div(k.in("rightward"), k.in("length")), num(-1), num(1))
		centre := k.in("centre")
		share := func(power F) F { return mul(level, fmin(sqrt(power), num(1))) }
		k.out(share(negMulAdd(side, centre, centre)), share(mulAdd(side, centre, centre)))
	})
	c.define("Doppler", "gives the factor by which two speeds along a line shift a frequency, up to two octaves.", func(k *Kernel) {
		receding, approaching := k.in("receding"), k.in("approaching")
		mach := div(k.in("perSpeedOfSound"), k.in("length"))
		k.out(clamp(div(mulAdd(approaching, mach, num(1)), fmax(mulAdd(receding, mach, num(1)), num(0.25))), num(0.25), num(4)))
	})
}
