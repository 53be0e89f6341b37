package syntax

import (
	"strings"

	"burble/engine/internal/diag"
)

// Outline is a patch as an editor sees it: statements as runs of tokens, nested by their braces.
// Unlike a [File], it leaves nothing out, however much is wrong or not yet written.
type Outline struct {
	Lines      []string
	Statements []*Sketch // those at the top level
	Tokens     []Token
}

// Sketch is a statement that has not been parsed.
type Sketch struct {
	Tokens []Token // up to the brace of its body, and never empty
	Doc    string
	Body   []*Sketch
	Parent *Sketch
}

// Token is a name, a number, a text with its quotes, or a mark.
type Token struct {
	Text         string
	Line, Column int // from 1, in characters
	Spaced       bool
	Of           *Sketch // nil for a `;` and the braces of a body
	Index        int     // in Of.Tokens
	kind         tokenKind
}

// IsName reports whether the token is a word.
func (t Token) IsName() bool { return t.kind == nameToken }

// IsNumber reports whether the token is a number, with any suffix.
func (t Token) IsNumber() bool { return t.kind == numberToken }

// IsText reports whether the token is a text, which may lack its closing quote.
func (t Token) IsText() bool { return strings.HasPrefix(t.Text, `"`) }

// IsOperator reports whether the token is a mark or a word that a value must follow.
func (t Token) IsOperator() bool {
	return t.kind == markToken && !strings.Contains(")]}", t.Text) || binaryLevel(t.Text) > 0 || t.Text == "not"
}

// Word returns the text of a statement's token, or "" if it has none at that index.
func (s *Sketch) Word(index int) string {
	if index < 0 || index >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[index].Text
}

// FirstToken returns the token that a line starts with, together with its sign, or "" if it starts with none.
func FirstToken(line string) string {
	if line == "" || strings.TrimSpace(line[:1]) == "" {
		return ""
	}
	_, size := measure(line)
	if line[0] == '-' && digitAt(line, 1) {
		size += numberLength(line[1:])
	}
	return line[:size]
}

type outliner struct {
	parser
	outline *Outline
	around  *Sketch   // the statement whose body this is
	outer   []*Sketch // what around was before each open body
	current *Sketch
	open    []string // the brackets of current
	ifs     int      // of current, which wait for their first brace
}

// NewOutline outlines a text that [Decode] has given.
func NewOutline(text string) *Outline {
	o := &outliner{parser: parser{source: scan("", text)}}
	o.outline = &Outline{Lines: o.lines, Tokens: make([]Token, len(o.tokens)-1)}
	for ; o.token().kind != endToken; o.advance() {
		t := o.token()
		o.outline.Tokens[o.next] = Token{Text: t.text, Line: int(t.line), Column: int(t.column), Spaced: t.spaced, kind: t.kind}
		if o.atDeclaration() {
			o.around, o.outer, o.current = nil, nil, nil
		} else if t.newLine && o.current != nil && !o.goesOn() {
			o.current = nil
		}
		o.take(t.text)
	}
	return o.outline
}

// goesOn guesses whether the line at the current token belongs to the statement above.
func (o *outliner) goesOn() bool {
	t, after, before := o.token(), o.peek(1), o.outline.Tokens[o.next-1]
	if t.kind == nameToken && !after.newLine && t.text != "if" && t.text != "else" && t.text != "not" {
		listsFormals := o.brackets > 0 && o.current.Word(2) == "(" && (o.current.Word(0) == "def" || o.current.Word(0) == "on")
		if after.text == "=" && !listsFormals || after.kind != markToken && binaryLevel(after.text) == 0 {
			return false
		}
	}
	return o.brackets > 0 || before.IsOperator() || t.text == "." || t.text == "{" || t.text == "else" && before.Text == "}"
}

func (o *outliner) take(text string) {
	inValue := o.current != nil && (o.ifs > 0 || o.next > 0 && o.peek(-1).text == "else" && len(o.current.Tokens) > 1)
	switch {
	case text == ";":
		o.current = nil
	case text == "{" && !inValue:
		if o.outer = append(o.outer, o.around); o.current != nil {
			o.around = o.current
		}
		o.current = nil
	case text == "}" && (o.current == nil || !o.closeTo("{")):
		if last := len(o.outer) - 1; last >= 0 {
			o.around, o.outer = o.outer[last], o.outer[:last]
		}
		o.current = nil
	default:
		o.extend(text)
	}
	o.brackets = len(o.open)
}

// closeTo closes the innermost bracket of a kind and all inside it, if one is open.
func (o *outliner) closeTo(opener string) bool {
	for i := len(o.open) - 1; i >= max(0, len(o.open)-diag.MaxNesting); i-- {
		if o.open[i] == opener {
			o.open = o.open[:i]
			return true
		}
	}
	return false
}

// extend adds the current token to the current statement, or starts one with it.
func (o *outliner) extend(text string) {
	if o.current == nil {
		o.current, o.open, o.ifs = &Sketch{Doc: o.doc(), Parent: o.around}, nil, 0
		siblings := &o.outline.Statements
		if o.around != nil {
			siblings = &o.around.Body
		}
		*siblings = append(*siblings, o.current)
	}
	index := len(o.current.Tokens)
	o.outline.Tokens[o.next].Of, o.outline.Tokens[o.next].Index = o.current, index
	o.current.Tokens = o.outline.Tokens[o.next-index : o.next+1]
	switch text {
	case "if":
		if index > 1 || index == 1 && o.current.Word(0) != "else" {
			o.ifs++
		}
	case "{":
		o.ifs = max(0, o.ifs-1)
		fallthrough
	case "(", "[":
		o.open = append(o.open, text)
	case ")":
		o.closeTo("(")
	case "]":
		o.closeTo("[")
	}
}
