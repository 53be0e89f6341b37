package control

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

type form uint8

const (
	numeric form = iota
	loose        // text that may also serve as a number
	quoted       // text and nothing else
)

// Value is a number or text in a message. The zero Value is the number 0.
type Value struct {
	number float64
	text   string
	form   form
}

// Number makes a value in the base unit of whatever it is given to.
func Number(x float64) Value { return Value{number: x} }

// Text makes a value that also serves as a number if it reads as one, as "440Hz" and "C#3" do.
func Text(s string) Value { return Value{text: s, form: loose} }

// Quoted makes text that never serves as a number.
func Quoted(s string) Value {
	// Loose text such as "inf" would be refused as a number that is not finite.
	_, syntax := strconv.ParseFloat(s, 64)
	if _, _, err := readNumber(s); err != nil && errors.Is(syntax, strconv.ErrSyntax) {
		return Text(s)
	}
	return Value{text: s, form: quoted}
}

// IsText reports whether v was made from text.
func (v Value) IsText() bool { return v.form != numeric }

// Number returns the number that v holds, or 0 if it is text.
func (v Value) Number() float64 { return v.number }

// Text returns the text that v holds, or the digits of its number.
func (v Value) Text() string {
	if v.IsText() {
		return v.text
	}
	return formatNumber(v.number)
}

// String returns v as a score writes it.
func (v Value) String() string {
	if v.form == quoted {
		return strconv.Quote(v.text)
	}
	return quoteIfNeeded(v.Text())
}

// MarshalJSON writes a JSON string or number, or null for a number that is not finite.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.IsText():
		return json.Marshal(v.text)
	case !fitsSignal(v.number):
		return []byte("null"), nil
	}
	return json.Marshal(v.number)
}

// ValueOf converts a value that a patch made.
func ValueOf(v program.Value) Value {
	if v.IsText {
		return Text(v.Text)
	}
	return Number(v.Number)
}

// formatNumber gives the fewest digits that read back as x, and no exponent for a whole ID.
func formatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e21 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// fitsSignal reports whether x is still finite as a 32-bit sample.
func fitsSignal(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }

// readNumber is quantity.Parse with a short cut for bare numbers, which most values are.
func readNumber(text string) (float64, quantity.Unit, error) {
	if text != "" && strings.Trim(text, "0123456789.-") == "" {
		if x, err := strconv.ParseFloat(text, 64); err == nil && fitsSignal(x) {
			return x, quantity.None, nil
		}
	}
	return quantity.Parse(text)
}
