package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	textToken
	markToken // an operator or punctuation
	badToken  // already reported
)

type token struct {
	text         string
	line, column int32
	kind         tokenKind
	newLine      bool // first on its line
	spaced       bool // white space comes before it

	// The parser sets these for Format.
	startsStatement bool
	joinsPrevious   bool
}

// source is a file cut into tokens.
type source struct {
	name     string
	lines    []string
	tokens   []token
	comments []Comment
	problems diag.List
}

func (s *source) position(t token) diag.Pos {
	return diag.Pos{File: s.name, Line: int(t.line), Column: int(t.column), Source: s.lines[t.line-1]}
}

// scan works a line at a time, since no token spans two.
func scan(name, text string) *source {
	s := &source{name: name, tokens: make([]token, 0, len(text)/3+1)}
	s.lines = strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	end := token{line: 1, column: 1, newLine: true}
	for i, line := range s.lines {
		if s.problems.Full() {
			break
		}
		s.scanLine(int32(i+1), line)
	}
	if len(s.tokens) > 0 {
		last := s.tokens[len(s.tokens)-1]
		end.line, end.column = last.line, last.column+int32(utf8.RuneCountInString(last.text))
	}
	s.tokens = append(s.tokens, end)
	return s
}

func (s *source) scanLine(line int32, rest string) {
	t := token{line: line, column: 1, newLine: true, spaced: true}
	for rest != "" {
		r, size := utf8.DecodeRuneInString(rest)
		if unicode.IsSpace(r) || r == '\uFEFF' {
			rest, t.column, t.spaced = rest[size:], t.column+1, true
			continue
		}
		if strings.HasPrefix(rest, "//") {
			s.comments = append(s.comments, Comment{int(line), strings.TrimSpace(rest), t.newLine})
			return
		}
		t.kind, size = measure(rest)
		t.text = rest[:size]
		if t.kind == badToken {
			message, hint := explainBad(t.text)
			if s.problems.Add(s.position(t), message, hint); s.problems.Full() {
				return
			}
		}
		s.tokens = append(s.tokens, t)
		rest = rest[size:]
		t = token{line: line, column: t.column + int32(utf8.RuneCountInString(t.text))}
	}
}

const wrongQuotes = "“”„‘’«»'"

// measure returns the kind and length of the token that starts text.
func measure(text string) (tokenKind, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case digitAt(text, 0) || r == '.' && digitAt(text, 1):
		return numberToken, numberLength(text)
	case r == '_' || unicode.IsLetter(r):
		if len(text) >= 3 && text[1] == '#' && digitAt(text, 2) {
			if _, isNote := quantity.Note(strings.ToUpper(text[:3])); isNote {
				return nameToken, 3
			}
		}
		return nameToken, span(text, inName)
	case r == '"':
		if end := strings.IndexByte(text[1:], '"'); end >= 0 {
			if damaged(text[:end+1]) {
				return badToken, end + 2
			}
			return textToken, end + 2
		}
		return badToken, len(strings.TrimRight(text, " \t})"))
	case strings.ContainsRune(wrongQuotes, r):
		if end := strings.IndexAny(text[size:], wrongQuotes+`"`); end >= 0 {
			_, closer := utf8.DecodeRuneInString(text[size+end:])
			size += end + closer
		}
		return badToken, size
	case r == '#' || strings.HasPrefix(text, "/*"):
		return badToken, len(text)
	}
	switch text[:min(2, len(text))] {
	case "..", "==", "!=", "<=", ">=", "&&", "||":
		return markToken, 2
	}
	if strings.ContainsRune("+-*/%^<>=!()[]{},;:.", r) {
		return markToken, 1
	}
	return badToken, size
}

func numberLength(text string) int {
	digits := func(from int) int {
		for digitAt(text, from) {
			from++
		}
		return from
	}
	n := digits(0)
	if strings.HasPrefix(text[n:], ".") && digitAt(text, n+1) {
		n = digits(n + 1)
	}
	if n+1 < len(text) && (text[n] == 'e' || text[n] == 'E') {
		if digitAt(text, n+1) || (text[n+1] == '-' || text[n+1] == '+') && digitAt(text, n+2) {
			n = digits(n + 2)
		}
	}
	if after, ok := strings.CutPrefix(text[n:], "%"); ok {
		if next, _ := utf8.DecodeRuneInString(after); !inName(next) && next != '(' { // 7%2 is a remainder
			return n + 1
		}
	}
	return n + span(text[n:], unicode.IsLetter)
}

func digitAt(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func span(text string, belongs func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, belongs))
}

// damaged reports whether the decoder met bytes that are not UTF-8.
func damaged(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

const notUTF8, saveAsUTF8 = "this is not UTF-8 text", "save the file with the UTF-8 encoding"

func explainBad(text string) (message, hint string) {
	r, _ := utf8.DecodeRuneInString(text)
	const straight = `write text between straight double quotes: "like this"`
	switch {
	case damaged(text) || r == 0:
		return notUTF8, saveAsUTF8
	case r == '\'':
		return "single quotes do not make text", straight
	case strings.ContainsRune(wrongQuotes, r), r == '"' && strings.ContainsAny(text, "“”"):
		return "this text has a curly quote", straight
	case r == '"':
		return "this text has no closing quote", `end it with " on the same line`
	case r == '#' || r == '/':
		return "this is not how a comment starts", "start each line of a comment with //"
	case r == '−' || r == '–' || r == '—':
		return fmt.Sprintf("`%c` is a typographic dash", r), "type a plain minus: -"
	case r == '&':
		return "unexpected `&`", "write `and`"
	case r == '|':
		return "unexpected `|`", "write `or`, or chain units with a dot: saw(110Hz).lowpass(1kHz)"
	case r == '?':
		return "unexpected `?`", "choose between two values with `if condition { a } else { b }`"
	}
	return fmt.Sprintf("unexpected character %#U", r), "remove it"
}
