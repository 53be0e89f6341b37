package check

import (
	"burble/engine/internal/quantity"
	"burble/engine/internal/unit"
)

// dimension is the set of powers of time that a number may have: -1 is a frequency, 0 a plain
// factor and 1 a time. A bare number has them all, so it fits anywhere.
type dimension uint8

const highestPower = 3

const (
	plain     dimension = 1 << highestPower
	frequency           = plain >> 1
	duration            = plain << 1
	bare      dimension = 1<<(2*highestPower+1) - 1
)

func dimensionOf(u quantity.Unit) dimension {
	switch u {
	case quantity.None:
		return bare
	case quantity.Hertz:
		return frequency
	case quantity.Seconds, quantity.Beats, quantity.Bars:
		return duration
	}
	return plain
}

// expectedBy returns what an input of this kind accepts.
func expectedBy(kind unit.Kind) dimension {
	switch kind {
	case unit.Plain:
		return plain
	case unit.Frequency:
		return frequency
	case unit.Time:
		return duration
	}
	return bare
}

func (d dimension) has(power int) bool { return d&(1<<(power+highestPower)) != 0 }

func (d dimension) inverse() (inverse dimension) {
	for power := -highestPower; power <= highestPower; power++ {
		if d.has(power) {
			inverse |= 1 << (highestPower - power)
		}
	}
	return inverse
}

// times returns the dimension of a product. A bare factor may cancel the other's unit, as in
// `freq / 1000`, but never turns a time into a frequency.
func (d dimension) times(other dimension) dimension {
	if d == bare {
		d, other = other, d
	}
	if other == bare {
		switch {
		case d == bare || d == plain:
			return bare
		case d < plain:
			return d | frequency | plain
		case d&(plain-1) == 0:
			return d | duration | plain
		}
		return d | plain
	}
	var product dimension
	for a := -highestPower; a <= highestPower; a++ {
		for b := -highestPower; b <= highestPower && d.has(a); b++ {
			if other.has(b) {
				if a+b < -highestPower || a+b > highestPower {
					return bare
				}
				product |= 1 << (a + b + highestPower)
			}
		}
	}
	return product
}

// unit returns the unit that a number of this dimension is most likely in.
func (d dimension) unit() quantity.Unit {
	switch d &^ plain {
	case frequency:
		return quantity.Hertz
	case duration:
		return quantity.Seconds
	}
	return quantity.None
}

func (d dimension) String() string {
	switch {
	case d.unit() == quantity.Hertz:
		return "a frequency"
	case d.unit() == quantity.Seconds:
		return "a time"
	case d == plain:
		return "a plain number"
	case d == bare:
		return "a number"
	case d&(plain-1) == 0:
		return "a time multiplied by a time"
	}
	return "a frequency multiplied by a frequency"
}

// example says how to write a number of this dimension.
func (d dimension) example() string {
	switch d.unit() {
	case quantity.Hertz:
		return "write it in Hz or kHz, or as a note: 440Hz, 2kHz, A4"
	case quantity.Seconds:
		return "write it in s, ms, beats or bars: 2s, 120ms, 1beat"
	}
	return "write it with no unit, or in dB or %: 0.5, -6dB, 50%"
}
