package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

const indentation = "  "

// Format lays a patch out in the standard way. It changes only white space: the tokens, the
// comments and the line breaks between them stay. A patch with syntax errors is refused.
func Format(name string, text []byte) ([]byte, error) {
	p := parse(name, text)
	for _, c := range p.comments {
		if damaged(c.Text) { // it does the sound no harm, but writing it back would lose the original bytes
			p.problems.Add(p.position(token{line: int32(c.Line), column: 1}), notUTF8, saveAsUTF8)
		}
	}
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	l := layout{comments: p.comments}
	for tokens := p.tokens; tokens[0].kind != endToken; {
		end := 1
		for !tokens[end].newLine {
			end++
		}
		l.addCode(tokens[:end])
		tokens = tokens[end:]
	}
	l.addComments(len(p.lines)+1, 0)
	return l.bytes(), nil
}

type layout struct {
	comments []Comment // those not yet placed
	lines    []outputLine
	open     []openBracket
}

type outputLine struct {
	number        int // in the source
	code, comment string
}

type openBracket struct {
	indent int // of the line that opened it
	brace  bool
}

func isOpener(t token) bool { return t.text == "(" || t.text == "[" || t.text == "{" }
func isCloser(t token) bool { return t.text == ")" || t.text == "]" || t.text == "}" }

func (l *layout) addCode(tokens []token) {
	first, around := tokens[0], openBracket{indent: -1, brace: true}
	if len(l.open) > 0 {
		around = l.open[len(l.open)-1]
	}
	indent := around.indent + 1
	if around.brace && !first.startsStatement && !isCloser(first) && first.text != "{" {
		indent++ // it goes on with the line above
	}
	l.addComments(int(first.line), indent)
	if isCloser(first) {
		indent = around.indent
	}

	var code strings.Builder
	code.WriteString(strings.Repeat(indentation, indent))
	for i, t := range tokens {
		if i > 0 && spaceBetween(tokens[i-1], t) {
			code.WriteByte(' ')
		}
		code.WriteString(t.text)
		if isOpener(t) {
			l.open = append(l.open, openBracket{indent, t.text == "{"})
		} else if isCloser(t) {
			indent = min(indent, l.open[len(l.open)-1].indent)
			l.open = l.open[:len(l.open)-1]
		}
	}
	line := outputLine{number: int(first.line), code: code.String()}
	if len(l.comments) > 0 && l.comments[0].Line == line.number {
		line.comment, l.comments = l.comments[0].Text, l.comments[1:]
	}
	l.lines = append(l.lines, line)
}

// addComments places the comments that stand on their own lines before a line.
func (l *layout) addComments(before, indent int) {
	for ; len(l.comments) > 0 && l.comments[0].Line < before; l.comments = l.comments[1:] {
		c := l.comments[0]
		l.lines = append(l.lines, outputLine{number: c.Line, code: strings.Repeat(indentation, indent) + c.Text})
	}
}

func spaceBetween(a, b token) bool {
	switch a.text {
	case "(", "[", ".", "..":
		return false
	case "{":
		return b.text != "}"
	}
	switch b.text {
	case ")", "]", ",", ";", ":", ".", "..":
		return false
	}
	return !b.joinsPrevious
}

// alignedWidth is the longest line whose comment is lined up with its neighbours'.
const alignedWidth = 100

// bytes joins the lines. Blank lines shrink to one, and the comments after a run of lines line up.
func (l *layout) bytes() []byte {
	var out bytes.Buffer
	width := func(line outputLine) int { return utf8.RuneCountInString(line.code) }
	aligned := func(line outputLine) bool { return line.comment != "" && width(line) <= alignedWidth }
	column, runEnd := 0, 0
	for i, line := range l.lines {
		if i > 0 && line.number > l.lines[i-1].number+1 {
			out.WriteByte('\n')
		}
		if i >= runEnd {
			column, runEnd = width(line), i+1
			for aligned(line) && runEnd < len(l.lines) && aligned(l.lines[runEnd]) && l.lines[runEnd].number == line.number+runEnd-i {
				column = max(column, width(l.lines[runEnd]))
				runEnd++
			}
		}
		out.WriteString(line.code)
		if line.comment != "" {
			out.WriteString(strings.Repeat(" ", column-width(line)+1) + line.comment)
		}
		out.WriteByte('\n')
	}
	return out.Bytes()
}
