package syntax

import (
	"fmt"

	"burble/engine/internal/diag"
)

var declarationWords = []string{"event", "def", "bus", "snapshot", "param", "project"}

func (p *parser) declaration() Statement {
	t, pos := p.token(), p.at().Pos
	if t.kind == nameToken && p.peek(1).text == "=" {
		p.fail(pos, "a signal must be inside an event, a bus or a def",
			fmt.Sprintf("to share a value, write `param %s = ...` or `def %[1]s() = ...`", t.text))
	}
	switch t.text {
	case "event", "bus":
		return p.eventOrBus()
	case "def":
		return p.def()
	case "param":
		return p.param()
	case "snapshot":
		return p.snapshot()
	case "project":
		return p.project()
	case "}":
		p.fail(pos, "this `}` closes nothing", "remove it, or add the missing `{`")
	}
	p.unexpected("a declaration", diag.Suggest(t.text, declarationWords,
		"a file holds `event`, `def`, `bus`, `snapshot`, `param` and `project` declarations"))
	return nil
}

func (p *parser) eventOrBus() *Block {
	b := &Block{At: p.at(), Doc: p.doc(), IsBus: p.is("bus")}
	example := "write `" + p.word().Text + " name { ... }`"
	b.Name = p.name(example)
	if b.IsBus && p.acceptOnLine("into") {
		b.Into = p.name("write `bus steps into sfx`")
	}
	if !b.IsBus && p.acceptOnLine("from") {
		b.From = p.name("write `event taxi from car { bus sfx }`")
	}
	if !b.IsBus || p.is("{") {
		if p.is("(") {
			example = "declare what the game can set inside the braces: `param speed = 0`"
		}
		p.block(example, func() { b.Body = append(b.Body, p.member()) })
	}
	return b
}

// member parses one line of an event or a bus.
func (p *parser) member() Statement {
	t, at := p.token(), p.at()
	if p.atAssignment() {
		return p.signal()
	}
	switch t.text {
	case "param":
		return p.param()
	case "var":
		const example = "write `var count = 0`"
		v := &Var{At: at, Doc: p.doc()}
		p.advance()
		v.Name = p.name(example)
		p.expect("=", example)
		v.Value = p.expression()
		return v
	case "on":
		const example = "write `on hit(force = 1) { ... }`"
		on := &On{At: at, Doc: p.doc()}
		p.advance()
		on.Name, on.Params = p.name(example), p.formals()
		on.Body = p.steps(example)
		return on
	case "when", "every":
		p.advance()
		return &Watch{At: at, Every: t.text == "every", Value: p.expression(), Body: p.steps("put what should happen in braces")}
	case "track":
		return p.track()
	case "section":
		return p.section()
	case "play", "emit", "stop", "after", "if", "goto", "finish", "at":
		p.fail(at.Pos, "`"+t.text+"` must be inside a handler", "put it in `on start { ... }`, or in another `on`, `when` or `every`")
	case "def", "event", "snapshot":
		p.fail(at.Pos, "`"+t.text+"` must be at the top level of the file", "move it out of the braces")
	}
	if form, ok := eventSettings[t.text]; ok {
		return p.setting(form)
	}
	p.unknownStatement(MemberWords(), "give a signal a name, as in `out = sine(440Hz)`")
	return nil
}

func (p *parser) unknownStatement(words []string, hint string) {
	t := p.token()
	if t.kind == markToken && t.newLine && binaryLevel(t.text) > 0 {
		hint = "to go on with the line above, put the `" + t.text + "` at the end of that line"
	} else if t.kind == nameToken && p.peek(1).text != "(" {
		hint = diag.Suggest(t.text, words, hint)
	}
	p.unexpected("a statement", hint)
}

// atAssignment also holds for the slips `a == b` and `a += b`, so that they are named as such.
func (p *parser) atAssignment() bool {
	after := p.peek(1)
	return p.token().kind == nameToken && !after.newLine &&
		(after.text == "=" || after.text == "==" || binaryLevel(after.text) > comparisonLevel && p.peek(2).text == "=")
}

func (p *parser) assignment() *Assign {
	a := &Assign{At: p.at(), Name: p.word()}
	if binaryLevel(p.token().text) > comparisonLevel {
		p.advance()
		p.unexpected("a value", "write `name = value`")
	}
	p.expect("=", "write `name = value`")
	a.Value = p.expression()
	return a
}

func (p *parser) signal() *Assign {
	a := p.assignment()
	if p.is("over") && p.continues() {
		p.fail(p.at().Pos, "`over` works only in a handler", "declare a `var`, and assign to it in `on start { ... }`")
	}
	return a
}

func (p *parser) param() *Param {
	const example = "write `param speed = 0 in 0..10 smooth 50ms`"
	param := &Param{At: p.at(), Doc: p.doc()}
	p.advance()
	param.Name = p.name(example)
	p.expect("=", example)
	param.Default = p.expression()
	for {
		switch {
		case param.Low == nil && param.Choices == nil && p.acceptOnLine("in"):
			if p.is("[") {
				param.Choices = p.list()
				continue
			}
			param.Low = p.expression()
			p.expect("..", example)
			param.High = p.expression()
		case param.Rise == nil && p.acceptOnLine("smooth"):
			param.Rise = p.expression()
			if p.atDecimalComma() {
				p.unexpected("a space", example)
			}
			if p.acceptOnLine(",") {
				param.Fall = p.expression()
			}
		case p.more():
			p.unexpected("`in`, `smooth` or the end of the line", example)
		default:
			return param
		}
	}
}

func (p *parser) def() *Def {
	const example = "write `def name(a, b = 1) = a * b`, or a body in braces with its own `out`"
	d := &Def{At: p.at(), Doc: p.doc()}
	p.advance()
	d.Name, d.Params = p.name(example), p.formals()
	if p.acceptOnLine("=") {
		d.Body = []*Assign{{At: p.at(), Name: Name{p.at(), "out"}, Value: p.expression()}}
		return d
	}
	p.block(example, func() {
		if !p.atAssignment() {
			p.unknownStatement(nil, "a def holds only signals, such as `out = a * b`")
		}
		d.Body = append(d.Body, p.signal())
	})
	return d
}

// formals parses the parameters of a def or a command, if there are any.
func (p *parser) formals() (formals []Formal) {
	if !p.is("(") || !p.continues() {
		return nil
	}
	p.tokens[p.next].joinsPrevious = true
	p.bracketed(")", func() {
		formal := Formal{Name: p.name("list the parameters like this: (a, b = 1)")}
		if p.is(":") {
			p.fail(p.at().Pos, "a default is given with `=`", "write `"+formal.Name.Text+" = ...`")
		}
		if p.accept("=") {
			if formal.Default = p.expression(); p.atDecimalComma() {
				p.unexpected("a name", "")
			}
		}
		formals = append(formals, formal)
	})
	return formals
}

func (p *parser) snapshot() *Snapshot {
	const example = "write `snapshot quiet fade 300ms { music.gain = -6dB }`"
	s := &Snapshot{At: p.at(), Doc: p.doc()}
	p.advance()
	s.Name = p.name(example)
	if p.acceptOnLine("fade") {
		s.Fade = p.expression()
	}
	p.block(example, func() {
		if p.token().kind != nameToken {
			p.unexpected("the name of a bus", example)
		}
		target := Target{Bus: p.word()}
		p.expect(".", example)
		target.Param = p.name(example)
		p.expect("=", example)
		target.Value = p.expression()
		s.Targets = append(s.Targets, target)
	})
	return s
}

func (p *parser) project() *Project {
	project := &Project{At: p.at()}
	p.advance()
	p.block("write `project { voices 64 }`", func() {
		form, ok := projectSettings[p.token().text]
		if !ok {
			p.unknownStatement(settingWords(projectSettings), "a project sets `voices`, `units_per_metre`, `right`, `up` and `forward`")
		}
		project.Settings = append(project.Settings, p.setting(form))
	})
	return project
}
