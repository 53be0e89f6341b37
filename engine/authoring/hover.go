package authoring

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"burble/engine/internal/quantity"
)

// Help says what the word in Range means.
type Help struct {
	Range     Range  `json:"range"`
	Signature string `json:"signature"` // code: how it is called or was declared
	Doc       string `json:"doc"`
	Example   string `json:"example"` // code, or ""
}

// Location is where a name was declared.
type Location struct {
	File  string `json:"file"`
	Range Range  `json:"range"`
	// Builtin is the text of File if that is built into Burble, as "library/car.burble" is, and else "".
	Builtin string `json:"builtin"`
}

// Hover explains the word or number at a place.
func (d Draft) Hover(file string, at Position) (Help, bool) {
	c := d.cursorOn(file, at)
	if c == nil {
		return Help{}, false
	}
	s, ok := c.meaning()
	if !ok {
		return c.literalHelp()
	}
	if s.kind == "event" || s.kind == "bus" {
		s = withInterface(s)
	}
	return Help{c.patch.rangeOf(c.token), s.signature, s.doc, s.example}, s.signature != ""
}

// Definition returns where the name at a place was declared. A unit that is not written in the patch
// language has no such place.
func (d Draft) Definition(file string, at Position) (Location, bool) {
	if c := d.cursorOn(file, at); c != nil {
		if s, ok := c.meaning(); ok && s.patch != nil {
			return Location{s.patch.name, s.patch.rangeOf(s.token), s.patch.builtin}, true
		}
	}
	return Location{}, false
}

// meaning returns what the name at the cursor stands for.
func (c *cursor) meaning() (symbol, bool) {
	if !c.token.IsName() {
		return symbol{}, false
	}
	if own, ok := c.patch.declared(c.statement); ok {
		for _, s := range append(own.arguments, own) {
			if s.token.Index == c.token.Index {
				return s, true
			}
		}
	}
	// A value, a function and an argument may share a name.
	candidates := slices.DeleteFunc(slices.Clone(c.expected()), func(s symbol) bool {
		if s.kind == "keyword" || s.kind == "event" || c.word(1) == ":" {
			return false
		}
		return (s.kind == "function") != (c.word(1) == "(") || strings.HasSuffix(s.insert, ": ")
	})
	return named(candidates, c.token.Text)
}

// withInterface adds to an event or a bus the params and commands that the game can use.
func withInterface(owner symbol) symbol {
	members := ofKind(membersOf(owner), "param", "command")
	members = slices.DeleteFunc(members, func(s symbol) bool { return s.kind == "command" && (s.name == "start" || s.name == "stop") })
	if len(members) > 0 {
		owner.signature += " {\n  " + strings.Join(signaturesOf(members), "\n  ") + "\n}"
	}
	if s := owner.declaration(); owner.doc == "" && s != nil && s.Word(2) == "from" {
		base, _ := named(ofKind(builtinSymbols(), "event"), s.Word(3))
		owner.doc = base.doc
	}
	return owner
}

var pitchNames = strings.Fields("C C# D Eb E F F# G Ab A Bb B")

// literalHelp says what a note, a frequency, a gain or an interval comes to.
func (c *cursor) literalHelp() (Help, bool) {
	help := Help{Range: c.patch.rangeOf(c.token), Signature: c.token.Text}
	if c.token.IsNumber() && c.signed() {
		help.Signature, help.Range.Start = "-"+help.Signature, c.patch.rangeOf(c.statement.Tokens[c.token.Index-1]).Start
	}
	switch value, unit, _ := quantity.Parse(help.Signature); {
	case unit == quantity.Hertz && c.token.IsName():
		help.Doc = fmt.Sprintf("%.2f Hz.", value)
	case unit == quantity.Hertz && value >= 16 && value < 16000:
		key := 69 + 12*math.Log2(value/440)
		nearest := int(math.Round(key))
		help.Doc = fmt.Sprintf("The note %s%d, %+d cents.", pitchNames[nearest%12], nearest/12-1, int(math.Round(100*(key-float64(nearest)))))
	case unit == quantity.Decibels:
		help.Doc = fmt.Sprintf("A gain of %.3g.", value)
	case unit == quantity.Semitones:
		help.Doc = fmt.Sprintf("A ratio of %.4g.", value)
	}
	return help, help.Doc != ""
}

// signed reports whether a minus comes before the cursor, and is not a subtraction.
func (c *cursor) signed() bool {
	if c.word(-1) != "-" {
		return false
	}
	minus := *c
	minus.token, minus.open, minus.used = c.statement.Tokens[c.token.Index-1], nil, nil
	minus.readUpToToken()
	return !minus.afterOperand || len(c.open) == 0 && (c.keyword == "send" && c.token.Index == 3 || c.keyword == "cone")
}
