// Package quantity reads numbers with units, as patches and messages both write them.
package quantity

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Unit says how a number was written. The number itself is always held in the base unit:
// hertz, seconds, beats, bars or a linear factor.
type Unit uint8

// The units. None is a bare number, which adopts the unit that fits.
const (
	None Unit = iota
	Hertz
	Seconds
	Decibels
	Semitones
	Percent
	Beats
	Bars
)

func (u Unit) String() string {
	return [...]string{"", "Hz", "s", "dB", "st", "%", "beats", "bars"}[u]
}

// ErrNotNumber reports text that is neither a number nor a note.
var ErrNotNumber = errors.New("not a number")

var (
	numberPattern = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(\pL*|%)$`)
	notePattern   = regexp.MustCompile(`^([A-G])([#b]?)(\d)$`)
)

// Parse reads a literal such as 440Hz, -6dB, 2bars or C#3 and returns it in its base unit.
func Parse(text string) (float64, Unit, error) {
	if key, ok := Note(text); ok {
		return KeyHertz(float64(key)), Hertz, nil
	}
	parts := numberPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, None, ErrNotNumber
	}
	written, _ := strconv.ParseFloat(parts[1], 64) // an overflow gives infinity, refused below
	value, unit, ok := toBase(written, parts[2])
	if !ok {
		return 0, None, fmt.Errorf("unknown unit %q: use Hz, kHz, s, ms, dB, st, %%, beats or bars", parts[2])
	}
	if math.Abs(value) > math.MaxFloat32 {
		return 0, None, fmt.Errorf("%s is too large", text)
	}
	return value, unit, nil
}

func toBase(x float64, suffix string) (float64, Unit, bool) {
	switch strings.ToLower(suffix) {
	case "":
		return x, None, true
	case "hz":
		return x, Hertz, true
	case "khz":
		return x * 1000, Hertz, true
	case "s":
		return x, Seconds, true
	case "ms":
		return x / 1000, Seconds, true
	case "db", "dbs":
		return math.Pow(10, x/20), Decibels, true
	case "st", "sts":
		return math.Exp2(x / 12), Semitones, true
	case "%":
		return x / 100, Percent, true
	case "beat", "beats":
		return x, Beats, true
	case "bar", "bars":
		return x, Bars, true
	}
	return 0, None, false
}

// Note returns the MIDI key of a note name such as A4, C#3 or Eb2.
func Note(text string) (key int, ok bool) {
	parts := notePattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	key = strings.Index("C.D.EF.G.A.B", parts[1]) + 12*int(parts[3][0]-'0'+1)
	switch parts[2] {
	case "#":
		key++
	case "b":
		key--
	}
	return key, true
}

// KeyHertz returns the equal-tempered pitch of a MIDI key, with A4 at 440 Hz.
func KeyHertz(key float64) float64 { return 440 * math.Exp2((key-69)/12) }
