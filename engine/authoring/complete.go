package authoring

import (
	"cmp"
	"strings"
	"unicode"
)

// Completion is something that may be written at a place.
type Completion struct {
	Label string `json:"label"`
	// Kind is one of keyword, function, argument, param, var, signal, command, builtin, event, bus,
	// snapshot, track, section, value, suffix and file. Later releases may add more.
	Kind      string `json:"kind"`
	Insert    string `json:"insert"` // replaces Range
	Range     Range  `json:"range"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}

// Complete returns what may be written at a place, the likeliest first. It leaves it to the editor to
// filter them by the start of the word, which is the text in their Range.
func (d Draft) Complete(file string, at Position) []Completion {
	completions := []Completion{}
	c, typed := d.cursorTyping(file, at)
	if c == nil {
		return completions
	}
	replaced := c.patch.rangeOf(c.token)
	replaced.End.Character = replaced.Start.Character + utf16Length(typed)
	var symbols []symbol
	switch {
	case c.token.IsText():
		replaced.Start.Character++
		symbols = c.expectedTexts(typed[1:])
	case c.token.IsNumber():
		symbols = withSuffixes(typed)
	case typed != "" || !c.isPassingMark():
		symbols = c.expected()
	}
	offered := map[string]bool{}
	for _, s := range symbols {
		label := strings.TrimRight(cmp.Or(s.insert, s.name), " =")
		if !offered[label] && (c.word(1) != "(" || s.kind == "function" || s.kind == "event" || s.kind == "keyword") {
			offered[label] = true
			completions = append(completions, Completion{label, s.kind, cmp.Or(s.insert, s.name), replaced, s.signature, s.doc})
		}
	}
	return completions
}

// isPassingMark reports whether the mark just typed is one that makes editors ask, but that no word is
// likely to follow: the point of 0.5, a range's dots, a comment's first slash or a closing quote.
func (c *cursor) isPassingMark() bool {
	before := c.word(-1)
	afterDigits := before == "." && c.word(-2) != "" && strings.Trim(c.word(-2), "0123456789") == ""
	return !c.token.Spaced && (afterDigits || before == ".." || before == "/" || strings.HasPrefix(before, `"`))
}

// withSuffixes returns a number with each unit of measure. It waits for the first letter of one, so that
// a bare number can be ended with the key that takes a completion.
func withSuffixes(typed string) (numbers []symbol) {
	digits := strings.TrimRightFunc(typed, unicode.IsLetter)
	if digits == typed {
		return nil
	}
	for _, s := range suffixes {
		if strings.EqualFold(s.name[:1], typed[len(digits):][:1]) {
			s.name, s.signature = digits+s.name, ""
			numbers = append(numbers, s)
		}
	}
	return numbers
}

// Call is a call that is being written.
type Call struct {
	Signature string   `json:"signature"`
	Doc       string   `json:"doc"`
	Arguments []string `json:"arguments"` // as they stand in Signature
	Active    int      `json:"active"`    // the index of the one at the place, or -1
}

// Call returns the innermost call around a place.
func (d Draft) Call(file string, at Position) (Call, bool) {
	c, _ := d.cursorTyping(file, at)
	if c == nil {
		return Call{}, false
	}
	for depth := len(c.open) - 1; depth >= 0; depth-- {
		if found, ok := c.callAt(depth); ok {
			callee := found.callee
			if callee.kind == "event" {
				callee.arguments = asCalled(callee.arguments, found.active)
				found.active = min(found.active, len(callee.arguments)-1)
			}
			return Call{signatureOf(callee), callee.doc, signaturesOf(callee.arguments), found.active}, true
		}
	}
	return Call{}, false
}

// asCalled writes an event's params as the arguments of a `play`. Of the built-in ones, it keeps only the active one.
func asCalled(params []symbol, active int) (arguments []symbol) {
	for i, param := range params {
		if s := param.declaration(); s != nil {
			param.signature = param.name + ": " + spell(s.Tokens[min(3, len(s.Tokens)):])
		} else if i != active {
			continue
		}
		arguments = append(arguments, param)
	}
	return arguments
}
