package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
)

// Parse reads one patch. It returns all that it could understand, even when there are errors.
func Parse(name string, text []byte) (*File, diag.List) {
	p := parse(name, text)
	return p.file, p.problems
}

type parser struct {
	*source
	file     *File
	next     int  // index of the current token
	brackets int  // open ( and [, inside which a newline ends nothing
	depth    int  // of recursion
	unclosed bool // a missing } is reported, and the blocks around it are being left
}

// Decode returns a file's text. It never fails: it marks what is not text, and the scanner reports that.
func Decode(file []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	return string(text)
}

func parse(name string, text []byte) *parser {
	if len(text) > diag.MaxFileBytes {
		p := parse(name, nil)
		p.problems.Add(diag.Pos{File: name, Line: 1, Column: 1},
			fmt.Sprintf("this file is larger than the limit of %d MB", diag.MaxFileBytes>>20), "split it into several files")
		return p
	}
	p := &parser{source: scan(name, Decode(text))}
	p.file = &File{Comments: p.comments}
	for p.token().kind != endToken && !p.problems.Full() {
		p.unclosed = false
		if !p.accept(";") {
			p.statement(func() { p.file.Decls = append(p.file.Decls, p.declaration()) })
		}
	}
	p.problems.Sort()
	return p
}

func (p *parser) token() token     { return p.tokens[p.next] }
func (p *parser) peek(n int) token { return p.tokens[max(0, min(p.next+n, len(p.tokens)-1))] }
func (p *parser) at() At           { return At{p.position(p.token())} }

func (p *parser) advance() {
	p.next = min(p.next+1, len(p.tokens)-1)
}

// is reports whether the current token is this word or mark.
func (p *parser) is(text string) bool { return p.tokens[p.next].text == text }

// continues reports whether the current token can belong to the statement before it.
func (p *parser) continues() bool { return !p.token().newLine || p.brackets > 0 }

// more reports whether anything is left of the statement.
func (p *parser) more() bool { return p.continues() && !p.is(";") && !p.is("}") }

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.advance()
	return true
}

// acceptOnLine accepts a word or mark that cannot start a new line.
func (p *parser) acceptOnLine(text string) bool { return p.continues() && p.accept(text) }

func (p *parser) expect(text, hint string) {
	if !p.acceptOnLine(text) {
		p.unexpected("`"+text+"`", hint)
	}
}

// word takes the current token, whatever it is, as a name.
func (p *parser) word() Name {
	name := Name{p.at(), p.token().text}
	p.advance()
	return name
}

func (p *parser) name(hint string) Name {
	if p.token().kind != nameToken || !p.continues() {
		p.unexpected("a name", hint)
	}
	return p.word()
}

// abandon is the panic that leaves a statement after an error.
type abandon struct{}

func (p *parser) fail(pos diag.Pos, message, hint string) {
	if p.token().kind != badToken || p.token().newLine && pos != p.at().Pos {
		p.problems.Add(pos, message, hint)
	}
	panic(abandon{})
}

// unexpected fails at the current token, and names the common slips.
func (p *parser) unexpected(wanted, hint string) {
	t, before, pos := p.token(), p.peek(-1), p.at().Pos
	switch {
	case t.newLine && !t.startsStatement:
		pos = p.position(before)
		pos.Column += len([]rune(before.text))
		p.fail(pos, fmt.Sprintf("expected %s after `%s`", wanted, before.text), hint)
	case p.atDecimalComma():
		p.fail(pos, "a decimal comma does not work in a number", "write "+before.text+"."+p.peek(1).text)
	case before.kind == numberToken && (t.kind == nameToken || t.text == "%") && isNumber(before.text+t.text):
		p.fail(pos, "a unit must touch its number", "write "+before.text+t.text)
	case t.text == "=" && !t.spaced && strings.Contains("+-*/", before.text):
		p.fail(pos, "there is no `"+before.text+"=`", "write it out, as in `count = count "+before.text+" 1`")
	case t.text == "=" && (wanted == "`{`" || wanted == "`)`"):
		p.fail(pos, "`=` gives a value, and does not compare", "write `==` to compare")
	case t.text == "==" && wanted == "`=`":
		p.fail(pos, "`==` compares, and does not give a value", "write a single `=`")
	case t.text == "*" && before.text == "*":
		p.fail(pos, "there is no `**`", "write `^` for a power")
	}
	p.fail(pos, fmt.Sprintf("expected %s, found `%s`", wanted, t.text), hint)
}

func isNumber(text string) bool {
	_, _, err := quantity.Parse(text)
	return err == nil
}

// atDecimalComma reports whether the current token is a comma with digits close on both sides.
func (p *parser) atDecimalComma() bool {
	before, after := p.peek(-1), p.peek(1)
	return p.is(",") && !p.token().spaced && !after.spaced && digitAt(after.text, 0) &&
		before.kind == numberToken && strings.Trim(before.text, "0123456789") == ""
}

// descend bounds recursion. Its caller lowers depth again.
func (p *parser) descend() {
	if p.depth++; p.depth > diag.MaxNesting {
		p.fail(p.at().Pos, fmt.Sprintf("this is nested deeper than the limit of %d", diag.MaxNesting),
			"give the inner parts names of their own")
	}
}

// statement runs read, which parses one statement. After an error it skips to the next.
func (p *parser) statement(read func()) {
	first, depth := p.next, p.depth
	p.tokens[first].startsStatement = true
	defer func() {
		if failure := recover(); failure != nil {
			if _, ours := failure.(abandon); !ours {
				panic(failure)
			}
			p.brackets, p.depth = 0, depth
			p.skipStatement(first)
		}
	}()
	read()
	if p.more() {
		p.unexpected("the end of the line", "put an operator between values, and each statement on its own line")
	}
}

// skipStatement moves past the statement that starts at first and failed at the current token.
func (p *parser) skipStatement(first int) {
	failed, braces := p.next, 0
	for p.next = first; p.token().kind != endToken; p.advance() {
		t := p.token()
		if p.next > first && p.next >= failed {
			if p.atDeclaration() || braces == 0 && (p.is(";") || p.is("}") || p.atStatement()) {
				return
			}
		}
		if t.kind == nameToken && (p.next <= first+1 || p.peek(1).text == "=") {
			p.file.Doubtful = append(p.file.Doubtful, t.text)
		}
		if p.is("{") {
			braces++
		} else if p.is("}") && braces > 0 {
			braces--
		}
	}
}

// atStatement guesses whether a line starts a statement or goes on with an expression.
func (p *parser) atStatement() bool {
	t, after := p.token(), p.peek(1)
	if !t.newLine || t.kind != nameToken || t.text == "else" {
		return false
	}
	if after.text == "=" || after.kind == nameToken && !after.newLine {
		return true
	}
	before := p.peek(-1)
	return before.kind != markToken || strings.Contains(")]{}", before.text)
}

// atDeclaration reports whether a line starts with what can only stand at the top level.
func (p *parser) atDeclaration() bool {
	if t := p.token(); !t.newLine || t.column > 1 || p.peek(1).kind != nameToken || p.peek(1).newLine {
		return false
	}
	return p.is("event") || p.is("def") || p.is("snapshot") || p.is("bus") && (p.peek(2).text == "{" || p.peek(2).text == "into")
}

// block parses `{ statements }`, calling read for each.
func (p *parser) block(hint string, read func()) {
	open := p.at().Pos
	if !p.accept("{") {
		p.unexpected("`{`", hint)
	}
	p.descend()
	for !p.accept("}") && !p.problems.Full() {
		if p.token().kind == endToken || p.atDeclaration() {
			if !p.unclosed {
				p.problems.Add(open, "this `{` is never closed", "add the missing `}`")
			}
			p.unclosed = true
			break
		}
		if !p.accept(";") {
			p.statement(read)
		}
	}
	p.depth--
}

// doc returns the comments that belong to the declaration at the current token.
func (p *parser) doc() string {
	line := int(p.token().line)
	end, trailing := slices.BinarySearchFunc(p.comments, line, func(c Comment, line int) int { return cmp.Compare(c.Line, line) })
	if !p.token().newLine {
		return ""
	}
	from := end
	for from > 0 && p.comments[from-1].OwnLine && p.comments[from-1].Line == line-(end-from)-1 {
		from--
	}
	if from == end && trailing {
		end++
	}
	var lines []string
	for _, c := range p.comments[from:end] {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(c.Text, "/")))
	}
	return strings.Join(lines, "\n")
}
