package syntax

// The music of an event.
type (
	// Track is `track name plays x gain y nearest z { }`.
	Track struct {
		At
		Name    Name
		Clauses []Clause
		Signals []*Assign
		Stems   []Stem
	}

	// Section is `section name length then next { }`.
	Section struct {
		At
		Name     Name
		Length   Expr
		Clauses  []Clause
		Settings []*Setting
		Parts    []Part
	}

	// Timed is `at grid within time { }`, or a `play` that has an `at`.
	Timed struct {
		At
		Clauses []Clause
		Body    []Statement
	}

	// Goto is `goto section at grid fade time`, or with no Section a `finish`.
	Goto struct {
		At
		Section Expr
		Clauses []Clause
	}
)

// Stem is `material is mood`. Mood may be nil.
type Stem struct{ Material, Mood Expr }

// Part is `track: material`.
type Part struct {
	Track    Name
	Material Expr
}

// sectionSettings are those that a section can have as well as an event.
var sectionSettings = []string{"tempo", "meter", "key", "chords"}

var (
	trackForm = form{
		options: map[string]shape{
			"plays": aValue, "gain": aValue, "fixed": nothing, "nearest": aValue, "at": aGrid, "fade": aValue, "margin": aValue,
		},
		example: "track lead plays chip gain 0.5",
	}
	sectionForm = form{
		options: map[string]shape{"then": aValue, "from": aValue, "to": aValue, "ending": nothing},
		example: "section calm 4bars then combat { ... }",
	}
	timedForm = form{
		options: map[string]shape{"within": aValue, "priority": aValue},
		example: "at beat within 1.5s priority 1",
	}
	gotoForm = form{
		options: map[string]shape{"at": aGrid, "fade": aValue, "bar": aValue},
		example: "goto combat at bar fade 1beat",
	}
	finishForm = form{
		options: map[string]shape{"at": aGrid, "within": aValue, "fade": aValue},
		example: "finish within 8s",
	}
)

// grid reads a word, a length or a fraction such as 1/8, as one name.
func (p *parser) grid(hint string) Name {
	if kind := p.token().kind; !p.more() || kind != nameToken && kind != numberToken {
		p.unexpected("a value", hint)
	}
	name := p.word()
	if p.is("/") && p.peek(1).kind == numberToken && p.continues() {
		p.tokens[p.next].joinsPrevious, p.tokens[p.next+1].joinsPrevious = true, true
		p.advance()
		name.Text += "/" + p.word().Text
	}
	return name
}

func (p *parser) track() *Track {
	t := &Track{At: p.at()}
	p.advance()
	t.Name, t.Clauses = p.name(trackForm.hint()), p.options(trackForm)
	if !p.is("{") {
		return t
	}
	p.block("", func() {
		if p.atAssignment() {
			t.Signals = append(t.Signals, p.signal())
			return
		}
		stem := Stem{Material: p.expression()}
		if p.acceptOnLine("is") {
			stem.Mood = p.expression()
		}
		t.Stems = append(t.Stems, stem)
	})
	return t
}

func (p *parser) section() *Section {
	s := &Section{At: p.at()}
	p.advance()
	if s.Name = p.name(sectionForm.hint()); p.token().kind != numberToken || !p.continues() {
		p.unexpected("the section's length", sectionForm.hint())
	}
	if s.Length = p.expression(); p.token().kind == nameToken && isNumber(p.peek(-1).text+p.token().text) {
		p.unexpected("`{`", sectionForm.hint())
	}
	if s.Clauses = p.options(sectionForm); !p.is("{") {
		return s
	}
	const example = "write `lead: notes(\"C4 E4 G4 ~\")` or `drums: clip(\"drums.wav\")`"
	p.block(example, func() {
		word := p.token()
		if word.kind == nameToken && p.peek(1).text == ":" {
			track := p.word()
			p.advance()
			s.Parts = append(s.Parts, Part{track, p.expression()})
			return
		}
		if p.atAssignment() {
			p.fail(p.at().Pos, "a section gives a track its material with `:`", "write `"+word.text+": ...`")
		}
		for _, setting := range sectionSettings {
			if word.text == setting {
				s.Settings = append(s.Settings, p.setting(eventSettings[setting]))
				return
			}
		}
		p.unknownStatement(sectionSettings, example)
	})
	return s
}

// timing parses from the word `at` up to what it times.
func (p *parser) timing() *Timed {
	return &Timed{At: p.at(), Clauses: append([]Clause{p.clause(aGrid, timedForm.hint())}, p.options(timedForm)...)}
}

// timedPlay wraps a `play` in the `at` that follows it, if one does.
func (p *parser) timedPlay(play *Play) Statement {
	if p.continues() && (p.is("within") || p.is("priority")) {
		p.unexpected("`at`", "write `play hit() "+timedForm.example+"`")
	}
	if !p.continues() || !p.is("at") {
		return play
	}
	timed := p.timing()
	timed.Body = []Statement{play}
	return timed
}

func (p *parser) goTo() *Goto {
	g := &Goto{At: p.at()}
	if p.word().Text == "finish" {
		g.Clauses = p.options(finishForm)
		return g
	}
	if !p.more() {
		p.unexpected("a section", gotoForm.hint())
	}
	g.Section, g.Clauses = p.expression(), p.options(gotoForm)
	return g
}
