package syntax

var stepWords = []string{"if", "play", "emit", "stop", "after", "at", "goto", "finish"}

// steps parses the body of a handler.
func (p *parser) steps(hint string) (body []Statement) {
	p.block(hint, func() { body = append(body, p.step()) })
	return body
}

func (p *parser) step() Statement {
	if p.atAssignment() {
		a := p.assignment()
		if p.acceptOnLine("over") {
			a.Over = p.expression()
		}
		return a
	}
	at := p.at()
	switch word := p.token().text; word {
	case "if":
		return p.ifStep()
	case "play":
		if p.advance(); !p.more() {
			p.unexpected("an event", "write `play laser(pitch: 440Hz)`")
		}
		return p.timedPlay(&Play{at, p.expression()})
	case "at":
		timed := p.timing()
		timed.Body = p.steps("write `at bar { ... }`")
		return timed
	case "goto", "finish":
		return p.goTo()
	case "emit":
		p.advance()
		emit := &Emit{At: at, Name: p.name("write `emit landed(force)`")}
		if p.is("(") && p.continues() {
			emit.Args = p.call(at, emit.Name, nil).Args
		}
		return emit
	case "stop":
		p.advance()
		return &Stop{at, p.acceptOnLine("now")}
	case "after":
		p.advance()
		return &After{at, p.expression(), p.steps("write `after 2s { ... }`")}
	case "var", "param", "on", "when", "every", "track", "section":
		p.fail(at.Pos, "`"+word+"` cannot be inside a handler", "move it out, to stand directly in the event")
	case "for", "while", "loop", "repeat":
		p.fail(at.Pos, "handlers have no loops", "repeat with `every 100ms { ... }`, or play a list: `play note(freq: [C4, E4])`")
	}
	p.unknownStatement(stepWords, "a handler holds assignments, `if`, `play`, `emit`, `stop`, `after`, `at`, `goto` and `finish`")
	return nil
}

func (p *parser) ifStep() *If {
	const example = "write `if a > b { ... } else { ... }`"
	p.descend()
	step := &If{At: p.at()}
	p.advance()
	step.Condition = p.expression()
	step.Then = p.steps(example)
	if !p.atAssignment() && p.is("else") {
		p.tokens[p.next].startsStatement = true
		if p.advance(); p.is("if") {
			step.Else = []Statement{p.ifStep()}
		} else {
			step.Else = p.steps(example)
		}
	}
	p.depth--
	return step
}
