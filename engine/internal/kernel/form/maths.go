package form

import "math"

func (c *catalogue) unary(name, doc string, f func(F) F) {
	c.define(name, doc, func(k *Kernel) { k.out(f(k.in("x"))) })
}

func (c *catalogue) binary(name, doc string, f func(a, b F) F) {
	c.define(name, doc, func(k *Kernel) { k.out(f(k.in("a"), k.in("b"))) })
}

func (c *catalogue) arithmetic() {
	c.binary("Add", "gives a + b.", add)
	c.binary("Sub", "gives a - b.", sub)
	c.binary("Mul", "gives a * b.", mul)
	c.binary("Div", "gives a / b.", div)
	c.binary("Min", "gives the lesser.", fmin)
	c.binary("Max", "gives the greater.", fmax)
	c.binary("Less", "gives 1 if a < b, else 0.", func(a, b F) F { return where(less(a, b), num(1)) })
	c.binary("AtMost", "gives 1 if a <= b, else 0.", func(a, b F) F { return where(atMost(a, b), num(1)) })
	c.binary("Equal", "gives 1 if a == b, else 0.", func(a, b F) F { return where(equal(a, b), num(1)) })
	c.unary("Abs", "drops the sign.", abs)
	c.unary("Floor", "rounds down.", floor)
	c.unary("Sqrt", "gives the square root.", sqrt)
	c.define("MulAdd", "gives a*b + c.", func(k *Kernel) { k.out(mulAdd(k.in("a"), k.in("b"), k.in("c"))) })
	c.define("Clamp", "keeps x between low and high.", func(k *Kernel) {
		k.out(clamp(k.in("x"), k.in("low"), k.in("high")))
	})
	c.define("Select", "gives yes where the condition is not 0, else no.", func(k *Kernel) {
		condition, yes, no := k.held("condition"), k.in("yes"), k.in("no")
		k.out(choose(equal(condition, num(0)), no, yes))
	})
	c.define("Segment", "is one piece of a curve: from x0 on it replaces before.", func(k *Kernel) {
		x, before := k.in("x"), k.in("before")
		x0, perWidth, y0, y1 := k.in("x0"), k.in("perWidth"), k.in("y0"), k.in("y1")
		t := fmin(mul(sub(x, x0), perWidth), num(1)) // an upright piece makes NaN, and so 1
		k.out(choose(less(x, x0), before, mulAdd(y1, t, negMulAdd(y0, t, y0))))
	})
}

func (c *catalogue) functions() {
	c.unary("SinTurns", "gives sin(2πx).", sinTurns)
	c.unary("Exp2", "gives 2 to the power x.", exp2)
	c.unary("Log2", "gives the logarithm to base 2.", func(x F) F {
		undefined := choose(equal(x, num(0)), num(float32(math.Inf(-1))), fromBits(word(math.MaxUint32)))
		return choose(positive(x), log2(x), undefined)
	})
	c.binary("Pow", "gives a to the power b.", func(a, b F) F {
		size := exp2(mul(b, choose(equal(a, num(0)), num(-1e30), log2(abs(a)))))
		odd := shiftLeft(toInt(clamp(b, num(-1e9), num(1e9))), 31)
		fractional := without(less(a, num(0)), equal(b, floor(b))) // all ones is a NaN
		return fromBits(or(bitsOf(flip(size, and(odd, bitsOf(a)))), fractional))
	})
	c.define("Tanh", "saturates.", func(k *Kernel) {
		k.Foldable = true
		k.out(tanh(k.in("x")))
	})
	c.unary("Approach", "gives 1 - 2^-x for x >= 0, accurate when x is small.", func(x F) F {
		x = fmax(x, num(0))
		negated := sub(num(0), x)
		return choose(less(x, num(0.5)), sub(num(0), exp2MinusOne(negated)), sub(num(1), exp2(negated)))
	})
}

// The polynomials in this package are minimax fits.

// sinTurns is within 2e-7 of sin(2πx), and exactly 0 at whole and half turns.
func sinTurns(x F) F {
	x = sub(x, round(x))
	size := abs(x)
	t := flip(fmin(size, sub(num(0.5), size)), signOf(x))
	return mul(t, polynomial(mul(t, t), 6.283185274, -41.34167748, 81.60223102, -76.57498604, 39.71086419))
}

// exp2MinusOne holds for x in -0.5..0.5.
func exp2MinusOne(x F) F {
	return mul(x, polynomial(x, 0.6931472063, 0.2402265135, 0.05550327783, 0.009618003884, 0.001340027301, 0.0001547630183))
}

// exp2 underflows to 0 and overflows to infinity, because those are the ends of the exponent's range.
func exp2(x F) F {
	x = fmin(num(128), fmax(num(-127), x))
	whole := toInt(x)
	scale := fromBits(shiftLeft(iadd(whole, word(127)), 23))
	return mul(add(exp2MinusOne(sub(x, toFloat(whole))), num(1)), scale)
}

// log2 splits a positive x into a power of two and a factor m near 1, and uses a series in (m-1)/(m+1).
func log2(x F) F {
	exponent := shiftSigned(isub(bitsOf(x), word(math.Float32bits(math.Sqrt2/2))), 23)
	m := fromBits(isub(bitsOf(x), shiftLeft(exponent, 23)))
	s := div(sub(m, num(1)), add(m, num(1)))
	return mulAdd(s, polynomial(mul(s, s), 2.88539008, 0.9617988561, 0.5767135681, 0.4317555337), toFloat(exponent))
}

// tanh is Lambert's continued fraction cut at the seventh order. It reaches 1 at the clamp, 1e-4 early.
func tanh(x F) F {
	x = fmin(num(4.97), fmax(num(-4.97), x))
	square := mul(x, x)
	return div(mul(x, polynomial(square, 135135, 17325, 378, 1)), polynomial(square, 135135, 62370, 3150, 28))
}
