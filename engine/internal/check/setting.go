package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// mostInstances is the highest `limit`.
const mostInstances = 1_000_000

var (
	limitSpan    = span{plain, 1, mostInstances, "write a whole number from 1 to 1000000"}
	prioritySpan = span{plain, -1e6, 1e6, "write a number from -1000000 to 1000000"}
	distanceSpan = span{plain, 0, math.MaxFloat32, "a distance is 0 or more"}
	angleSpan    = span{plain, 0, 360, "write an angle in degrees, from 0 to 360"}
	cutSpan      = span{plain, 0, 1, "write a gain of 0dB or less, such as -12dB"}
	amountSpan   = span{plain, 0, 100, "write a number from 0 to 100: 0 is off, and 1 is as in nature"}
	voicesSpan   = span{plain, 1, program.MaxVoices, fmt.Sprintf("write a whole number from 1 to %d", program.MaxVoices)}
	scaleSpan    = span{plain, 1e-9, 1e9, "write a number above 0"}
)

var stealPolicies = []string{
	program.StealOldest: "oldest", program.StealQuietest: "quietest", program.StealFarthest: "farthest", program.StealNone: "none",
}

// defaultConeGain is -12 dB.
var defaultConeGain = math.Pow(10, -12.0/20)

// once reports whether a word is used for the first time, and is an error if it is not.
func (b *builder) once(word syntax.Name, key string, seen map[string]diag.Pos) bool {
	if first, again := seen[key]; again {
		b.fail(b.top.at(word), fmt.Sprintf("`%s` is already set at %s", key, first), "remove one of them")
		return false
	}
	seen[key] = word.Pos
	return true
}

func (b *builder) clauseNumber(c syntax.Clause, i int, within span) float64 {
	return b.fixedNumber(b.top, c.Values[i], within, "`"+c.Word.Text+"`")
}

func (b *builder) wholeNumber(c syntax.Clause, within span) int {
	x := b.clauseNumber(c, 0, within)
	if x != math.Floor(x) {
		b.fail(b.top.at(c.Values[0]), "`"+c.Word.Text+"` must be a whole number", within.hint)
	}
	return int(x)
}

func (b *builder) setting(s *syntax.Setting, seen map[string]diag.Pos) {
	first, isBus := s.Clauses[0], b.event.block.IsBus
	switch keyword := first.Word.Text; {
	case keyword == "send": // its level is a signal, so it is built with those
		b.once(first.Word, "send "+first.Name.Text, seen)
	case keyword == "duck" && isBus:
		b.duck(s)
	case keyword == "duck":
		b.fail(b.top.at(s), "only a bus can `duck`", "put the event on a bus, and duck that")
	case keyword == "bus" && isBus:
		b.fail(b.top.at(s), "a bus cannot have a `bus` line", "write `bus "+b.event.Name+" into "+first.Name.Text+"`")
	case isBus:
		b.fail(b.top.at(s), "a bus cannot have `"+keyword+"`", "set it on the events that play into the bus")
	default:
		for _, c := range s.Clauses {
			key := c.Word.Text
			if key == "inverse" || key == "linear" {
				key = "distance curve"
			}
			if !b.once(c.Word, key, seen) {
				return
			}
			b.eventClause(c)
		}
	}
}

func (b *builder) eventClause(c syntax.Clause) {
	e := b.event
	switch c.Word.Text {
	case "oneshot":
		e.Oneshot = true
	case "bus":
		if bus := b.bus(c.Name); bus != nil {
			e.Bus = bus.Index
		}
	case "limit":
		e.Limit = b.wholeNumber(c, limitSpan)
	case "steal":
		policy := slices.Index(stealPolicies, c.Name.Text)
		if e.Steal = program.Steal(max(0, policy)); policy < 0 {
			b.fail(b.top.at(c.Name), "unknown way to steal `"+c.Name.Text+"`",
				diag.Suggest(c.Name.Text, stealPolicies, "write oldest, quietest, farthest or none"))
		}
	case "cooldown":
		e.Cooldown = b.clauseNumber(c, 0, timeSpan)
	case "priority":
		e.Priority = b.clauseNumber(c, 0, prioritySpan)
	case "distance":
		before := len(b.problems)
		e.Distance = &program.Distance{Near: b.clauseNumber(c, 0, distanceSpan), Far: b.clauseNumber(c, 1, distanceSpan)}
		if e.Distance.Near >= e.Distance.Far && len(b.problems) == before {
			b.fail(b.top.at(c.Values[0]), "the near distance must be less than the far one", "write `distance 2..60`")
		}
	case "linear":
		e.Distance.Linear = true
	case "cone":
		before := len(b.problems)
		e.Cone = &program.Cone{Inner: b.clauseNumber(c, 0, angleSpan), Outer: b.clauseNumber(c, 1, angleSpan), Gain: defaultConeGain}
		if e.Cone.Inner > e.Cone.Outer && len(b.problems) == before {
			b.fail(b.top.at(c.Values[0]), "the inner angle cannot be wider than the outer one", "write `cone 90..240 -12dB`")
		}
		if len(c.Values) > 2 {
			e.Cone.Gain = b.clauseNumber(c, 2, cutSpan)
		}
	case "doppler":
		e.Doppler = b.clauseNumber(c, 0, amountSpan)
	case "air":
		e.Air = b.clauseNumber(c, 0, amountSpan)
	}
}

// declareSettings reads the `project { }` block.
func (c *checker) declareSettings(l *layer) {
	var first *syntax.Project
	for p, decl := range declarations[*syntax.Project](l) {
		if first != nil {
			duplicate(&c.problems, syntax.Name{At: decl.At, Text: "project"}, first.Pos)
			continue
		}
		first = decl
		c.build(scratchEntity(p), func(b *builder) { b.projectSettings(decl) })
	}
}

func (b *builder) projectSettings(decl *syntax.Project) {
	settings, seen := &b.project.Settings, map[string]diag.Pos{}
	axes := map[string]*[3]float64{"right": &settings.Right, "up": &settings.Up, "forward": &settings.Forward}
	for _, s := range decl.Settings {
		switch c := s.Clauses[0]; {
		case !b.once(c.Word, c.Word.Text, seen):
		case c.Word.Text == "voices":
			settings.Voices = b.wholeNumber(c, voicesSpan)
		case c.Word.Text == "units_per_metre":
			settings.UnitsPerMetre = b.clauseNumber(c, 0, scaleSpan)
		default:
			*axes[c.Word.Text] = b.axis(c.Values[0])
		}
	}
	for i := range 3 {
		if len(b.problems) == 0 && math.Abs(settings.Right[i])+math.Abs(settings.Up[i])+math.Abs(settings.Forward[i]) > 1 {
			b.fail(b.top.at(decl), fmt.Sprintf("two of `right`, `up` and `forward` lie along %c", "xyz"[i]),
				"give each its own axis; those left out are right +x, up +y and forward -z")
		}
	}
}

func (b *builder) axis(e syntax.Expr) (direction [3]float64) {
	sign, letter := 1.0, e
	if signed, ok := e.(*syntax.Operation); ok && signed.Left == nil && signed.Operator.Text != "not" {
		if letter = signed.Right; signed.Operator.Text == "-" {
			sign = -1
		}
	}
	if name, ok := letter.(*syntax.Name); ok {
		if i := slices.Index([]string{"x", "y", "z"}, name.Text); i >= 0 {
			direction[i] = sign
			return direction
		}
	}
	b.fail(b.top.at(e), "this is not an axis", "write +x, -x, +y, -y, +z or -z")
	return direction
}
