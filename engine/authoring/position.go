package authoring

import (
	"strings"
	"unicode/utf16"

	"burble/engine/internal/syntax"
)

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// offsetOfRune returns the byte that comes after so many characters of a line.
func offsetOfRune(line string, count int) int {
	for offset := range line {
		if count--; count < 0 {
			return offset
		}
	}
	return len(line)
}

// offsetOfUnit returns the byte that comes after so many UTF-16 code units of a line.
func offsetOfUnit(line string, count int) int {
	for offset, r := range line {
		if count -= utf16.RuneLen(r); count < 0 {
			return offset
		}
	}
	return len(line)
}

// rangeOf returns where a token stands.
func (p *outlined) rangeOf(t syntax.Token) Range {
	line := p.Lines[t.Line-1]
	start := Position{t.Line - 1, utf16Length(line[:offsetOfRune(line, t.Column-1)])}
	return Range{start, Position{start.Line, start.Character + utf16Length(t.Text)}}
}

// offsetOf returns the byte of a text that a position is at, and the first of its line.
func offsetOf(text string, at Position) (lineStart, offset int, ok bool) {
	for range at.Line {
		end := strings.IndexAny(text[lineStart:], "\r\n")
		if end < 0 {
			return 0, 0, false
		}
		if lineStart += end + 1; strings.HasPrefix(text[lineStart-1:], "\r\n") {
			lineStart++
		}
	}
	line := text[lineStart:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return lineStart, lineStart + offsetOfUnit(line, at.Character), true
}
