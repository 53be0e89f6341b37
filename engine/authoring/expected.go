package authoring

import (
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/syntax"
)

// expected returns the words that may stand at the cursor, the likeliest first. Completion offers
// them, and hover and definition look the word that does stand there up among them.
func (c *cursor) expected() []symbol {
	switch where := placeOf(c.statement); {
	case c.token.Index == 0:
		return c.firstWords(where)
	case c.word(-1) == "." && where == inSnapshot && c.token.Index == 2:
		bus, _ := named(ofKind(c.project(), "bus"), c.word(-2))
		bus.kind = "bus"
		return paramsOf(bus)
	case c.word(-1) == ".":
		return c.chainable()
	case c.keyword == "on" && c.token.Index == 1:
		return described("command", "start", "Runs at the start, once the starting params are in place.", "stop", "Runs at the stop.")
	case c.atNewName():
		return nil
	case c.keyword == "else" && c.token.Index == 1:
		return keywords(false, "if")
	case c.afterOperand && (c.keyword != "send" || c.token.Index != 2):
		return c.laterWords(where)
	case where == inSection && c.token.Index == 2 && c.word(-1) == ":":
		return materials()
	case where == inProject && c.keyword != "voices" && c.keyword != "units_per_metre":
		return plain("x", "y", "z")
	}
	if names, ok := c.clauseNames(); ok {
		return names
	}
	return c.operands()
}

// atNewName reports whether the cursor is a name that is being made up.
func (c *cursor) atNewName() bool {
	if c.token.Index == 1 {
		return c.keyword == "emit" || memberKinds[c.keyword] != "" || c.statement.Parent == nil
	}
	return (c.keyword == "def" || c.keyword == "on") && slices.Equal(c.open, []int{2}) && (c.word(-1) == "(" || c.word(-1) == ",")
}

var (
	busWords = []string{"param", "var", "on", "when", "every", "send", "duck"}
	busSteps = []string{"if", "emit", "after", "at"}
)

// firstWords returns what a statement may start with.
func (c *cursor) firstWords(where place) []symbol {
	var out []symbol
	if _, has := named(c.patch.declaredBy(c.siblings()), "out"); !has {
		out = []symbol{outSignal}
	}
	switch {
	case where == inHandler && c.word(1) == "=":
		return c.assignable()
	case c.word(1) == "=":
		return out
	case where == inSection && c.word(1) == ":":
		return ofKind(c.members(), "track")
	}
	switch where {
	case atTop:
		return keywords(true, syntax.DeclarationWords()...)
	case inEvent:
		words := slices.DeleteFunc(syntax.MemberWords(), func(word string) bool { return word == "duck" })
		if c.owner().Word(2) == "from" {
			return keywords(false, slices.DeleteFunc(words, func(word string) bool { return !check.Adaptable(word) })...)
		}
		return append(out, keywords(false, words...)...)
	case inBus:
		return append(out, keywords(false, busWords...)...)
	case inSnapshot:
		return ofKind(c.project(), "bus")
	case inProject:
		return keywords(false, syntax.ProjectWords()...)
	case inTrack:
		return slices.Concat(materials(), silence, out)
	case inSection:
		return append(asArguments(ofKind(c.members(), "track")), keywords(false, syntax.SectionWords()...)...)
	case inHandler:
		steps := syntax.StepWords()
		if c.owner().Word(0) == "bus" {
			steps = slices.Clone(busSteps)
		}
		if siblings := c.siblings(); followsIf(siblings[:slices.Index(siblings, c.statement)]) {
			steps = append(steps, "else")
		}
		return append(keywords(false, steps...), c.assignable()...)
	}
	return out
}

func (c *cursor) siblings() []*syntax.Sketch {
	if c.statement.Parent == nil {
		return nil
	}
	return c.statement.Parent.Body
}

func followsIf(before []*syntax.Sketch) bool {
	return len(before) > 0 && (before[len(before)-1].Word(0) == "if" || before[len(before)-1].Word(1) == "if")
}

// chainable returns the functions that may follow a dot, first those that work on a sound or a list.
func (c *cursor) chainable() []symbol {
	var likely, others []symbol
	for _, f := range ofKind(c.project(), "function") {
		switch {
		case len(f.arguments) == 0:
		case f.arguments[0].name == "in" || f.arguments[0].name == "list" || f.patch != nil && f.patch.builtin == "":
			likely = append(likely, f)
		default:
			others = append(others, f)
		}
	}
	return append(likely, others...)
}

// laterWords returns what may follow a value.
func (c *cursor) laterWords(where place) (words []symbol) {
	switch {
	case c.word(-1) == "}":
		words = keywords(false, "else")
	case c.word(-1) == "else":
		return keywords(false, "if")
	}
	switch {
	case len(c.open) > 0:
	case c.keyword != "":
		words = append(words, slices.DeleteFunc(optionsOf(c.keyword, c.form), func(s symbol) bool { return slices.Contains(c.used, s.name) })...)
	case where == inHandler && c.clause == "":
		words = append(words, keywords(false, "over")...)
	case where == inTrack && c.clause == "" && c.statement.Word(1) != "=":
		words = append(words, keywords(false, "is")...)
	}
	if slices.Contains([]string{"if", "when", "else"}, c.keyword) || c.token.Text == "and" || c.token.Text == "or" {
		words = append(words, keywords(false, "and", "or")...)
	}
	return words
}

// clauseNames returns the names that a clause takes, if it takes more than any expression would.
func (c *cursor) clauseNames() ([]symbol, bool) {
	clause := c.keyword + " " + c.clause
	switch clause {
	case "bus ", "bus into", "duck under":
		own := c.owner()
		return slices.DeleteFunc(ofKind(c.project(), "bus"), func(s symbol) bool { return s.declaration() == own }), true
	case "send ":
		return ofKind(c.project(), "bus"), c.token.Index == 1
	case "event from":
		return ofKind(builtinSymbols(), "event"), true
	case "limit steal":
		return plain(check.StealPolicies()...), true
	case "meter ":
		return plain("4/4", "3/4", "6/8"), true
	case "swing on":
		return notes, true
	case "every ":
		return slices.Concat(lines, c.operands()), c.token.Index == 1
	}
	if c.form.TakesGrid(c.clause) {
		return grids, true
	}
	if !c.atChoice() {
		return nil, false
	}
	pickers := slices.DeleteFunc(ofKind(builtinSymbols(), "function"), func(s symbol) bool { return s.name != "choose" && s.name != "shuffle" })
	pickers = append(pickers, keywords(false, "if")...)
	if c.word(1) == ":" {
		return nil, false
	}
	switch sections := ofKind(c.members(), "section"); {
	case c.playsEvents():
		return append(ofKind(c.project(), "event"), pickers...), true
	case clause == "section from" || clause == "section to":
		return sections, true
	case clause == "section then":
		return slices.Concat(sections, ending, pickers), true
	case clause == "goto ":
		return slices.Concat(sections, pickers, ofKind(c.values(), "argument", "param", "var", "signal")), true
	}
	return nil, false
}

// operands returns what an expression may go on with, and the names of arguments where one may start.
func (c *cursor) operands() []symbol {
	functions := ofKind(c.project(), "function")
	operands := slices.Concat(c.values(), functions, keywords(false, "if", "not"))
	if len(c.open) == 0 || c.word(-1) != "(" && c.word(-1) != "," {
		return operands
	}
	call, ok := c.callAt(len(c.open) - 1)
	if !ok {
		return operands
	}
	arguments := slices.DeleteFunc(slices.Clone(call.callee.arguments), func(s symbol) bool { return slices.Contains(call.given, s.name) })
	if c.word(1) == ":" {
		return arguments
	}
	if call.callee.kind == "event" {
		return asArguments(arguments)
	}
	if call.active >= 0 && len(call.given) == 0 && call.callee.arguments[0].signature == call.callee.arguments[0].name {
		return append(operands, asArguments(arguments)...) // the first is seldom named
	}
	return append(asArguments(arguments), operands...)
}
