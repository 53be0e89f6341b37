// Package quantity reads numbers with units, as patches and messages both write them.
package quantity

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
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

// Parse reads a literal such as 440Hz, -6dB, 2bars or C#3 and returns it in its base unit.
func Parse(text string) (float64, Unit, error) {
	if key, ok := Note(text); ok {
		return KeyHertz(float64(key)), Hertz, nil
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	if !isPercent {
		digits = strings.TrimRightFunc(text, unicode.IsLetter)
	}
	suffix := text[len(digits):]
	written, err := strconv.ParseFloat(digits, 64) // an overflow gives infinity, refused below
	if errors.Is(err, strconv.ErrSyntax) || strings.Trim(digits, "0123456789.eE+-") != "" {
		return 0, None, ErrNotNumber
	}
	value, unit, ok := toBase(written, suffix)
	if !ok {
		return 0, None, fmt.Errorf("unknown unit %q: use Hz, kHz, s, ms, dB, st, %%, beats or bars", suffix)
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
	last := len(text) - 1
	if last < 1 || text[0] < 'A' || text[0] > 'G' || text[last] < '0' || text[last] > '9' {
		return 0, false
	}
	key = strings.IndexByte("C.D.EF.G.A.B", text[0]) + 12*int(text[last]-'0'+1)
	switch text[1:last] {
	case "":
		return key, true
	case "#":
		return key + 1, true
	case "b":
		return key - 1, true
	}
	return 0, false
}

// KeyHertz returns the equal-tempered pitch of a MIDI key, with A4 at 440 Hz.
func KeyHertz(key float64) float64 { return 440 * math.Exp2((key-69)/12) }
