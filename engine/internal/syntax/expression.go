package syntax

import (
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
)

// Levels of precedence, from the loosest. Signs and ^ bind tighter than all of these.
const (
	orLevel = iota + 1
	andLevel
	comparisonLevel
	sumLevel
	productLevel
)

// binaryLevel returns the precedence of an operator, or 0 for any other token.
func binaryLevel(text string) int {
	switch text {
	case "or", "||":
		return orLevel
	case "and", "&&":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return comparisonLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	}
	return 0
}

var operatorWords = map[string]string{"&&": "and", "||": "or", "!": "not"}

func (p *parser) operator() Name {
	operator := p.word()
	if word, ok := operatorWords[operator.Text]; ok {
		operator.Text = word
	}
	return operator
}

func (p *parser) expression() Expr { return p.binary(orLevel) }

func (p *parser) binary(loosest int) Expr {
	at, left, compared := p.at(), p.unary(), false
	for p.continues() {
		level := binaryLevel(p.token().text)
		if level < loosest {
			break
		}
		if level == comparisonLevel && compared {
			p.fail(p.at().Pos, "comparisons cannot be chained", "write `a < b and b < c`")
		}
		compared = level == comparisonLevel
		left = &Operation{At: at, Left: left, Operator: p.operator(), Right: p.binary(level + 1)}
	}
	return left
}

func (p *parser) unary() Expr {
	p.descend()
	var e Expr
	at := p.at()
	switch {
	case p.atKeyword("not"):
		e = &Operation{At: at, Operator: p.operator(), Right: p.binary(comparisonLevel)}
	case (p.is("-") || p.is("+") || p.is("!")) && !p.atSignedLiteral():
		p.tokens[p.next+1].joinsPrevious = true
		e = &Operation{At: at, Operator: p.operator(), Right: p.unary()}
	default:
		if e = p.postfix(); p.is("^") && p.continues() {
			e = &Operation{At: at, Left: e, Operator: p.operator(), Right: p.unary()}
		}
	}
	p.depth--
	return e
}

// atSignedLiteral reports whether a sign is part of a literal: -6dB is a half, not minus two.
func (p *parser) atSignedLiteral() bool {
	if p.is("!") || p.peek(1).kind != numberToken {
		return false
	}
	_, unit, _ := quantity.Parse(p.peek(1).text)
	return unit == quantity.Decibels || unit == quantity.Semitones
}

// atKeyword reports whether the current token is this word with an operand after it. With none it is a name.
func (p *parser) atKeyword(word string) bool {
	after := p.peek(1)
	if !p.is(word) || after.newLine && p.brackets == 0 {
		return false
	}
	return after.kind != markToken || strings.Contains("([-!", after.text)
}

func (p *parser) postfix() Expr {
	at, e := p.at(), p.operand()
	for {
		switch {
		case p.accept("."):
			if p.token().kind != nameToken || !p.continues() && p.peek(1).text != "(" {
				p.unexpected("a name", "a dot passes a value on to a unit: saw(110Hz).lowpass(1kHz)")
			}
			name := p.word()
			if !p.is("(") || !p.continues() {
				p.fail(name.Pos, "`"+name.Text+"` needs brackets after it", "write `."+name.Text+"()`")
			}
			e = p.call(at, name, []Arg{{Value: e}})
		case p.is("[") && p.continues():
			p.tokens[p.next].joinsPrevious = true
			e = &Index{at, e, p.enclosed("]")}
		default:
			return e
		}
	}
}

func (p *parser) operand() Expr {
	t, at := p.token(), p.at()
	switch {
	case t.newLine && t.kind == nameToken && p.peek(1).text == "=" && !p.peek(1).newLine && p.brackets == 0, p.atDeclaration():
		// The line above stopped short, and this one is a statement of its own.
	case t.kind == numberToken:
		return p.number(at, "")
	case p.is("-") || p.is("+"):
		p.advance()
		p.tokens[p.next].joinsPrevious = true
		return p.number(at, t.text)
	case t.kind == textToken:
		p.advance()
		return &Text{at, t.text[1 : len(t.text)-1]}
	case p.atKeyword("if"):
		return p.conditional()
	case t.kind == nameToken:
		name := p.word()
		if p.is("(") && p.continues() {
			return p.call(at, name, nil)
		}
		return &name
	case p.is("("):
		return p.enclosed(")")
	case p.is("["):
		return p.list()
	}
	p.unexpected("a value", "write a number, a name or a call, such as 0.5, pitch or sine(440Hz)")
	return nil
}

func (p *parser) number(at At, sign string) *Number {
	value, unit, err := quantity.Parse(sign + p.token().text)
	if err != nil {
		message, hint, found := strings.Cut(err.Error(), ": ")
		if !found {
			hint = "use a smaller number"
		}
		p.fail(at.Pos, message, hint)
	}
	p.advance()
	return &Number{at, value, unit}
}

func (p *parser) conditional() Expr {
	const example = "write `if a > b { a } else { b }`"
	branch := func() Expr {
		if !p.is("{") {
			p.unexpected("`{`", example)
		}
		p.tokens[p.next+1].startsStatement = true
		return p.enclosed("}")
	}
	p.descend()
	c := &Conditional{At: p.at()}
	p.advance()
	c.Condition = p.expression()
	c.Then = branch()
	if !p.accept("else") {
		p.fail(c.Pos, "this `if` gives a value, so it needs an `else`", example)
	}
	if p.is("if") {
		c.Else = p.conditional()
	} else {
		c.Else = branch()
	}
	p.depth--
	return c
}

func (p *parser) list() *List {
	list := &List{At: p.at()}
	var tight diag.Pos // a comma between digits, which is doubtful if another has a space after it
	spaced := false
	p.bracketed("]", func() {
		if list.Items = append(list.Items, p.expression()); p.atDecimalComma() {
			tight = p.at().Pos
		} else if next := p.peek(1); p.is(",") && next.spaced && !next.newLine && next.text != "]" {
			spaced = true
		}
	})
	if spaced && tight.Line > 0 {
		p.problems.Warn(tight, "this looks like a decimal comma, but it parts two items of the list",
			"for a fraction, write a point: 0.5, not 0,5; for two values, put a space after the comma")
	}
	return list
}

func (p *parser) call(at At, name Name, args []Arg) *Call {
	call := &Call{At: at, Name: name, Args: args}
	p.tokens[p.next].joinsPrevious = true
	p.bracketed(")", func() {
		var arg Arg
		if p.token().kind == nameToken && p.peek(1).text == "=" {
			p.advance()
			p.fail(p.at().Pos, "an argument is named with `:`", "write `"+p.peek(-1).text+": ...`, or `==` to compare")
		}
		if p.token().kind == nameToken && p.peek(1).text == ":" {
			arg.Name = p.word()
			p.advance()
		}
		arg.Value = p.expression()
		if call.Args = append(call.Args, arg); p.atDecimalComma() {
			call.DecimalComma = len(call.Args)
		}
	})
	return call
}

// enclosed parses one expression between the current token and closer.
func (p *parser) enclosed(closer string) Expr {
	open := p.word()
	p.brackets++
	e := p.expression()
	p.close(open, closer, "`"+closer+"`")
	return e
}

// bracketed calls read for each item between the current token and closer.
func (p *parser) bracketed(closer string, read func()) {
	open := p.word()
	p.brackets++
	for !p.is(closer) {
		if read(); !p.accept(",") {
			break
		}
	}
	p.close(open, closer, "`,` or `"+closer+"`")
}

func (p *parser) close(open Name, closer, wanted string) {
	if !p.is(closer) {
		if t := p.token(); t.kind == endToken || p.is("}") || p.is(";") ||
			t.newLine && t.kind == nameToken && (p.peek(1).text == "=" || p.peek(1).kind == nameToken) {
			p.fail(open.Pos, "this `"+open.Text+"` is never closed", "add the missing `"+closer+"`")
		}
		hint := "put a comma or an operator between values"
		if p.is("..") {
			hint = "a range stands only in a declaration; here write two values, as in random(1, 2)"
		}
		p.unexpected(wanted, hint)
	}
	p.advance()
	p.brackets--
}
