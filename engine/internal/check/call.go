package check

import (
	"fmt"
	"slices"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
)

// signature is the parameters of a unit, a def or a built-in function.
type signature struct {
	name   string
	params []parameter
}

type parameter struct {
	name     string
	optional bool
}

func (s signature) String() string {
	names := s.names()
	for i, p := range s.params {
		if p.optional {
			names[i] += ": ..."
		}
	}
	return s.name + "(" + strings.Join(names, ", ") + ")"
}

func (s signature) names() []string {
	names := make([]string, len(s.params))
	for i, p := range s.params {
		names[i] = p.name
	}
	return names
}

// argument is what a call gives for one parameter. One that was left out has no scope.
type argument struct {
	value
	site site
}

func (a argument) given() bool { return a.site.scope != nil }

func isFunction(l *layer, name string) bool {
	return find(l, defsOf, name) != nil || functionNamed(name) != nil || unit.Lookup(name) != nil
}

func (b *builder) call(s *scope, e *syntax.Call) value {
	written := make([]argument, len(e.Args))
	for i, arg := range e.Args {
		written[i] = argument{b.evaluate(s, arg.Value), s.at(arg.Value)}
	}
	before := len(b.problems)
	v := b.dispatch(site{s, e.Name.Pos}, e, written)
	if last := len(b.problems) - 1; e.DecimalComma > 0 && last >= before && !b.problems[last].Warning {
		b.problems[last].Hint = "if that is a decimal comma, write a point instead: 0.5, not 0,5"
		if b.problems[before].Warning { // it says the same
			b.problems = slices.Delete(b.problems, before, before+1)
		}
	}
	return v
}

func (b *builder) dispatch(at site, e *syntax.Call, written []argument) value {
	name := e.Name.Text
	if d := find(at.patch.layer, defsOf, name); d != nil {
		if args, ok := b.matchCall(at, d.signature(), e, written); ok {
			return b.callDef(at, d, args)
		}
	} else if b.doubtful[name] && !at.patch.layer.builtin {
		return broken
	} else if f := functionNamed(name); f != nil {
		if args, ok := b.match(at, signature{name, f.params}, e.Args, written); ok {
			return b.callFunction(at, name, args)
		}
	} else if u := unit.Lookup(name); u != nil {
		if args, ok := b.matchCall(at, unitSignature(u), e, written); ok {
			return b.callUnit(at, u, args)
		}
	} else {
		return b.unknown(at, "unit", name, func() string { return functionHint(at, name) })
	}
	return broken
}

func functionHint(at site, name string) string {
	layer := at.patch.layer
	if at.find(name) != nil {
		return "`" + name + "` is a value, so it takes no arguments; to multiply, write `*`"
	}
	if find(layer, eventsOf, name) != nil {
		return "it is an event; a handler starts it with `play " + name + "()`"
	}
	candidates := append(visible(layer, defsOf), unit.Names()...)
	for _, f := range Functions {
		candidates = append(candidates, f.Name)
	}
	return diag.Suggest(name, candidates, "docs/units.md lists the units; `def` makes your own")
}

// matchCall is match, with a warning for `lfo(0,5)`, which is legal only because the 5 fills an optional argument.
func (b *builder) matchCall(at site, sig signature, e *syntax.Call, written []argument) ([]argument, bool) {
	args, ok := b.match(at, sig, e.Args, written)
	if i := e.DecimalComma; ok && i > 0 && sig.params[i].optional && at.builtinCall() == nil {
		b.problems.Warn(written[i].site.pos, fmt.Sprintf("the number after this comma is the `%s` of `%s`", sig.params[i].name, sig.name),
			"for a fraction, write a point: 0.5, not 0,5; for two values, put a space after the comma")
	}
	return args, ok
}

// match puts a call's arguments in the order of the parameters.
func (b *builder) match(at site, sig signature, args []syntax.Arg, written []argument) ([]argument, bool) {
	b.spend(at, len(sig.params)*(1+len(args)/16))
	matched, ok, named := make([]argument, len(sig.params)), true, false
	refuse := func(where site, message, hint string) {
		b.fail(where, message, hint)
		ok = false
	}
	for i, arg := range args {
		where, name := written[i].site, arg.Name.Text
		if name != "" {
			where.pos, named = arg.Name.Pos, true
			slot := slices.IndexFunc(sig.params, func(p parameter) bool { return p.name == name })
			if slot < 0 {
				refuse(where, fmt.Sprintf("`%s` has no argument `%s`", sig.name, name), diag.Suggest(name, sig.names(), "write "+sig.String()))
			} else if matched[slot].given() {
				refuse(where, fmt.Sprintf("`%s` of `%s` is given twice", name, sig.name), "write "+sig.String())
			} else {
				matched[slot] = written[i]
			}
			continue
		}
		if named {
			refuse(where, "an argument with no name cannot follow a named one", "write "+sig.String())
			break
		}
		if i >= len(matched) {
			refuse(where, fmt.Sprintf("too many arguments for `%s`", sig.name), "write "+sig.String()+"; a value before the dot is the first argument")
			break
		}
		matched[i] = written[i]
	}
	for i, p := range sig.params {
		if ok && !p.optional && !matched[i].given() {
			refuse(at, fmt.Sprintf("`%s` needs its `%s`", sig.name, p.name), "write "+sig.String())
		}
	}
	return matched, ok
}
