package authoring

import (
	"io/fs"
	"slices"
	"sync"
	"unicode/utf8"

	"burble/engine/internal/check"
	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
)

// cursor is a token, with what the tokens before it say of its place in the statement.
type cursor struct {
	files   fs.FS
	patch   *outlined
	project func() []symbol // the top-level names

	token     syntax.Token
	statement *syntax.Sketch
	keyword   string // that the statement starts with, or ""
	form      syntax.Form

	clause       string   // the option that the token belongs to, or "" for the keyword's own part
	clauseStart  int      // the index of that word
	used         []string // the options before the token
	open         []int    // the indexes of the brackets around it, the innermost last
	afterOperand bool     // so it is an option or an operator
}

// read returns the text of a patch, or "" if it cannot be read.
func (d Draft) read(file string) (text string) {
	check.EachPatch(d.FS(), file, func(name string, saved []byte) {
		if name == file {
			text = d.textOf(name, saved)
		}
	})
	return text
}

// cursorOn returns the word, number or text that a position is in or just after, or nil if there is none.
func (d Draft) cursorOn(file string, at Position) *cursor { return d.cursorIn(file, d.read(file), at) }

// placeholder is a letter, so it is a name, or else a part of the token before it.
const placeholder = "x"

// cursorTyping returns the token that typing a letter at a position would make or add to, with
// that letter in it, and the text of it that comes before the position.
func (d Draft) cursorTyping(file string, at Position) (c *cursor, typed string) {
	text := d.read(file)
	lineStart, offset, ok := offsetOf(text, at)
	if !ok {
		return nil, ""
	}
	at.Character = utf16Length(text[lineStart:offset])
	if c = d.cursorIn(file, text[:offset]+placeholder+text[offset:], at); c == nil {
		return nil, ""
	}
	before := text[lineStart:offset]
	return c, before[offsetOfRune(before, c.token.Column-1):]
}

func (d Draft) cursorIn(file, text string, at Position) *cursor {
	p := &outlined{Outline: syntax.NewOutline(text), name: file}
	if at.Line < 0 || at.Line >= len(p.Lines) {
		return nil
	}
	line := p.Lines[at.Line]
	column := 1 + utf8.RuneCountInString(line[:offsetOfUnit(line, at.Character)])
	var found *syntax.Token
	for i, t := range p.Tokens {
		touches := t.Line == at.Line+1 && t.Column <= column && column <= t.Column+utf8.RuneCountInString(t.Text)
		if touches && (t.IsName() || t.IsNumber() || t.IsText()) {
			found = &p.Tokens[i]
		}
	}
	if found == nil {
		return nil
	}
	c := &cursor{files: d.FS(), patch: p, token: *found, statement: found.Of, keyword: keywordOf(found.Of)}
	c.project = sync.OnceValue(func() []symbol { return d.symbols(p) })
	c.form = syntax.FormOf(c.keyword, c.statement.Parent == nil)
	if c.readUpToToken(); len(c.open) > diag.MaxNesting {
		return nil // the parser refuses it too, and each bracket would cost a pass over the rest
	}
	return c
}

func (c *cursor) readUpToToken() {
	for i, t := range c.statement.Tokens[:c.token.Index] {
		switch {
		case i == 0 && c.keyword != "":
			c.afterOperand = c.form.StandsAlone("")
		case isOpener(t):
			c.open, c.afterOperand = append(c.open, i), false
		case isCloser(t):
			c.open, c.afterOperand = c.open[:max(0, len(c.open)-1)], true
		case c.afterOperand && len(c.open) == 0 && slices.Contains(c.form.Options, t.Text):
			c.clause, c.clauseStart, c.used = t.Text, i, append(c.used, t.Text)
			c.afterOperand = c.form.StandsAlone(t.Text)
		case c.afterOperand && c.keyword == "" && (t.Text == "over" || t.Text == "is"):
			c.clause, c.afterOperand = t.Text, false
		default:
			c.afterOperand = !t.IsOperator() && t.Text != "if"
		}
	}
}

// word returns the text of a token that is some way after the cursor's, or before it.
func (c *cursor) word(offset int) string { return c.statement.Word(c.token.Index + offset) }

// calleeAt returns the name before a bracket, if that is the bracket of a call.
func (c *cursor) calleeAt(opener int) string {
	if c.statement.Word(opener) != "(" || opener == 0 {
		return ""
	}
	name := c.statement.Tokens[opener-1]
	if !name.IsName() || name.IsOperator() || name.Text == "if" || c.keyword != "" && name.Index == c.clauseStart {
		return ""
	}
	return name.Text
}

// picks reports whether some brackets only choose among what stands in them, as those of `shuffle([a, b])` do.
func (c *cursor) picks(open []int) bool {
	return !slices.ContainsFunc(open, func(opener int) bool {
		if c.statement.Word(opener) == "[" {
			return c.statement.Word(opener-1) == "]" || c.statement.Word(opener-1) == ":" && c.statement.Word(opener-2) == "weights"
		}
		callee := c.calleeAt(opener)
		return callee != "" && callee != "choose" && callee != "shuffle"
	})
}

// atChoice reports whether the cursor is one of the things that its clause chooses among.
func (c *cursor) atChoice() bool {
	return c.picks(c.open) && (c.token.Index == c.clauseStart+1 || slices.Contains([]string{"(", "[", "{", ","}, c.word(-1)))
}

func (c *cursor) playsEvents() bool {
	return c.keyword == "play" && c.clause == "" || c.clause == "plays"
}
