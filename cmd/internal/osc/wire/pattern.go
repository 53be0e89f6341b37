package wire

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IsPattern reports whether an address, or a part of one, has wildcards.
func IsPattern(address string) bool { return strings.ContainsAny(address, "*?[{") }

// Match reports whether one part of an address pattern, the text between two slashes, matches a
// name. It knows ?, *, [a-z], [!a-z] and {this,that}; a bracket that is not closed matches nothing.
//
// It follows every way of matching at once, so its time is bounded by the product of the two
// lengths, where backtracking would be exponential.
func Match(pattern, name string) bool {
	var small [128]bool
	size := len(name) + 1
	marks := slices.Grow(small[:0], 2*size)[:2*size]
	// reached[i] says that the pattern so far can match name[:i].
	reached, next := marks[:size], marks[size:]
	reached[0] = true
	for pattern != "" {
		first := slices.Index(reached, true)
		if first < 0 {
			return false
		}
		var token string
		if token, pattern = cutToken(pattern); token == "" {
			return false
		}
		clear(next)
		for i := first; i < size; i++ {
			if token == "*" {
				next[i] = i == len(name) || utf8.RuneStart(name[i]) || reached[i]
			} else if reached[i] {
				advance(token, name[i:], next[i:])
			}
		}
		reached, next = next, reached
	}
	return reached[len(name)]
}

// cutToken splits off one character or one bracketed list, which is empty if it is not closed.
func cutToken(pattern string) (token, rest string) {
	_, size := utf8.DecodeRuneInString(pattern)
	switch pattern[0] {
	case '[':
		size = strings.IndexByte(pattern, ']') + 1
	case '{':
		size = strings.IndexByte(pattern, '}') + 1
	}
	return pattern[:size], pattern[size:]
}

// advance marks the length of each prefix of text that token matches.
func advance(token, text string, lengths []bool) {
	char, size := utf8.DecodeRuneInString(text)
	switch token[0] {
	case '{':
		for choice := range strings.SplitSeq(token[1:len(token)-1], ",") {
			if strings.HasPrefix(text, choice) {
				lengths[len(choice)] = true
			}
		}
	case '[':
		set, negated := strings.CutPrefix(token[1:len(token)-1], "!")
		if size > 0 && inSet(set, char) != negated {
			lengths[size] = true
		}
	default:
		if size > 0 && (token == "?" || token == text[:size]) {
			lengths[size] = true
		}
	}
}

// inSet reads a minus as a range only between two characters.
func inSet(set string, char rune) bool {
	for set != "" {
		low, size := utf8.DecodeRuneInString(set)
		high := low
		if set = set[size:]; len(set) > 1 && set[0] == '-' {
			high, size = utf8.DecodeRuneInString(set[1:])
			set = set[1+size:]
		}
		if min(low, high) <= char && char <= max(low, high) {
			return true
		}
	}
	return false
}
