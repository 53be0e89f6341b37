package syntax

import (
	"maps"
	"slices"

	"burble/engine/internal/diag"
)

// shape is what follows a word of a setting.
type shape uint8

const (
	nothing shape = iota
	aName
	aValue
	aNameAndMaybeValue
	aRange
	aRangeAndMaybeValue
	aGrid
)

// form is the grammar of a setting: what follows its keyword, then options in any order.
type form struct {
	shape   shape
	options map[string]shape
	example string
}

var eventSettings = map[string]form{
	"oneshot":   {nothing, nil, "oneshot"},
	"bus":       {aName, nil, "bus sfx"},
	"limit":     {aValue, map[string]shape{"steal": aName, "cooldown": aValue}, "limit 32 steal oldest cooldown 20ms"},
	"cooldown":  {aValue, nil, "cooldown 20ms"},
	"priority":  {aValue, nil, "priority 1"},
	"distance":  {aRange, map[string]shape{"inverse": nothing, "linear": nothing}, "distance 2..60 inverse"},
	"cone":      {aRangeAndMaybeValue, nil, "cone 90..240 -12dB"},
	"doppler":   {aValue, nil, "doppler 0"},
	"air":       {aValue, nil, "air 1"},
	"send":      {aNameAndMaybeValue, nil, "send hall -18dB"},
	"tempo":     {aValue, nil, "tempo 120"},
	"meter":     {aGrid, nil, "meter 3/4"},
	"swing":     {aValue, map[string]shape{"on": aGrid}, "swing 60% on 1/16"},
	"key":       {aValue, nil, `key "A minor"`},
	"chords":    {aValue, nil, `chords "Am F | C G"`},
	"transpose": {aValue, nil, "transpose 2st"},
	"scale":     {aValue, nil, `scale "dorian"`},
	"song":      {aValue, map[string]shape{"offset": aValue, "bands": aValue}, `song "theme.ogg" offset 20ms`},
	"duck": {
		nothing, map[string]shape{"under": aName, "by": aValue, "attack": aValue, "hold": aValue, "release": aValue},
		"duck under dialogue by -12dB attack 80ms hold 400ms release 600ms",
	},
}

var projectSettings = map[string]form{
	"voices":          {aValue, nil, "voices 64"},
	"units_per_metre": {aValue, nil, "units_per_metre 32"},
	"right":           {aValue, nil, "right +x"},
	"up":              {aValue, nil, "up +y"},
	"forward":         {aValue, nil, "forward -z"},
}

func settingWords[T any](forms map[string]T) []string { return slices.Sorted(maps.Keys(forms)) }

func (p *parser) setting(f form) *Setting {
	return &Setting{At: p.at(), Clauses: append([]Clause{p.clause(f.shape, f.hint())}, p.options(f)...)}
}

func (f form) hint() string { return "write `" + f.example + "`" }

// options parses the clauses that stand before the end of the line, or a brace.
func (p *parser) options(f form) (clauses []Clause) {
	for p.more() && !p.is("{") {
		word := p.token().text
		option, ok := f.options[word]
		if !ok {
			p.unexpected("the end of the line", diag.Suggest(word, settingWords(f.options), f.hint()))
		}
		clauses = append(clauses, p.clause(option, f.hint()))
	}
	return clauses
}

func (p *parser) clause(s shape, example string) Clause {
	c := Clause{Word: p.word()}
	add := func(read func() Expr) {
		if !p.more() || p.is("=") || p.is(":") {
			p.unexpected("a value", example)
		}
		c.Values = append(c.Values, read())
	}
	switch s {
	case aName, aNameAndMaybeValue:
		c.Name = p.name(example)
	case aGrid:
		c.Name = p.grid(example)
	case aValue:
		add(p.expression)
	case aRange:
		add(p.expression)
		p.expect("..", example)
		add(p.expression)
	case aRangeAndMaybeValue:
		add(p.expression)
		p.expect("..", example)
		add(p.unary) // in `240 -12dB` the minus starts the next value
	}
	if (s == aNameAndMaybeValue || s == aRangeAndMaybeValue) && p.more() {
		add(p.expression)
	}
	return c
}
