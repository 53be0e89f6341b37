package wrappers

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"burble/engine"
)

const goPrelude = `package %s

import "burble/sdk"

// A Starter is an *sdk.Client, or what its At returns.
type Starter interface {
	Start(event string, params ...sdk.Param) *sdk.Instance
	Play(event string, params ...sdk.Param)
}

// Handle has what the instances of all events have.
type Handle struct{ *sdk.Instance }

// AnyParam is a param that every event takes.
type AnyParam struct{ param sdk.Param }

func (p AnyParam) value() sdk.Param { return p.param }

// Params converts typed params for the SDK.
func Params[P interface{ value() sdk.Param }](params ...P) []sdk.Param {
	values := make([]sdk.Param, len(params))
	for i, p := range params {
		values[i] = p.value()
	}
	return values
}

// Args converts the arguments of a command for the SDK.
func Args[T any](first []any, rest []T) []any {
	for _, arg := range rest {
		first = append(first, arg)
	}
	return first
}
`

type goWriter struct {
	bytes.Buffer
	names scope
}

func (w *goWriter) printf(format string, args ...any) { fmt.Fprintf(w, "\n"+format+"\n", args...) }

// Go returns a Go package with that name, for the SDK in burble/sdk.
func Go(d engine.Description, packageName string) ([]byte, error) {
	if !token.IsIdentifier(packageName) || packageName == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package; try one such as sounds", packageName)
	}
	w := &goWriter{names: newScope("Starter Handle AnyParam Params Args")}
	fmt.Fprintf(w, banner+goPrelude, packageName)
	for _, p := range common {
		name := w.names.take(pascal(p.Name))
		w.printf("// %s gives any event its %s. %s\nfunc %[1]s(value float64) AnyParam { return AnyParam{sdk.Number(%[2]q, value)} }", name, p.Name, p.Doc)
		w.printf("// Set%s sets %s.\nfunc (h Handle) Set%[1]s(value float64) { h.Instance.Set(%[2]q, value) }", name, p.Name)
	}
	all := subjects(d)
	types := make([]string, len(all))
	// What a game writes most has the first pick, so an event start_menu leaves StartMenu to menu.
	starters := make([]string, len(all))
	for i, s := range all {
		if s.isEvent() {
			starters[i] = strings.TrimPrefix(w.names.take("Start"+s.wish()), "Start")
			w.names.take("Play" + starters[i])
		}
	}
	for i, s := range all {
		types[i] = w.names.take(s.wish())
	}
	for i, s := range all {
		w.subject(s, types[i], starters[i])
	}
	return format.Source(w.Bytes())
}

func (w *goWriter) subject(s subject, typ, starter string) {
	takes := ""
	if s.isEvent() {
		takes = w.event(s, typ, starter)
	} else {
		name := ""
		if s.kind != "Global" {
			name = fmt.Sprintf("%q", s.Name)
		}
		w.printf("// %s is %s\ntype %[1]s struct{ *sdk.Instance }", typ, s.summary())
		w.printf("// %s returns the client's %s.\nfunc %[1]s(client *sdk.Client) %[2]s { return %[2]s{client.%s(%s)} }", w.names.take(typ+"Of"), typ, s.kind, name)
	}
	methods := newScope("Set SetText Send")
	for _, p := range s.Params {
		w.param(s, p, typ, takes, methods)
	}
	for _, command := range s.Commands {
		w.command(command, typ, methods)
	}
}

// event returns the type of the params that it starts with.
func (w *goWriter) event(s subject, typ, starter string) string {
	takes, param := w.names.take(typ+"Param"), "paramOf"+typ
	w.printf("// %s is an instance of %s\ntype %[1]s struct{ Handle }", typ, s.summary())
	w.printf("// %s is a param that %s can start with.\ntype %[1]s interface { value() sdk.Param; fits%[2]s() }", takes, typ)
	w.printf("func (AnyParam) fits%s() {}", typ)
	if len(s.Params) > 0 {
		w.printf("type %s struct{ param sdk.Param }\n\nfunc (p %[1]s) value() sdk.Param { return p.param }\nfunc (%[1]s) fits%s() {}", param, typ)
	}
	w.printf("// %s starts %s\nfunc %[1]s(on Starter, params ...%[3]s) %[4]s { return %[4]s{Handle{on.Start(%[5]q, Params(params...)...)}} }",
		"Start"+starter, s.summary(), takes, typ, s.Name)
	w.printf("// %s plays %s with no handle.\nfunc %[1]s(on Starter, params ...%[3]s) { on.Play(%q, Params(params...)...) }",
		"Play"+starter, typ, takes, s.Name)
	return takes
}

func (w *goWriter) param(s subject, p engine.ParamInfo, typ, takes string, methods scope) {
	name := ""
	if s.isEvent() {
		name = w.names.take(typ + pascal(p.Name))
	}
	valueType, value := typeOf(p, "float64", "string", ""), "value"
	if choices := s.choices(p); len(choices) > 0 {
		// A struct, because any string constant would pass for a named string type.
		valueType, value = w.names.take(typ+pascal(p.Name)+"Choice"), "value.text"
		w.printf("// %s is a value of the param %s.\ntype %[1]s struct{ text string }\n\n// The values of %[1]s.\nvar (", valueType, oneLine(p.Name))
		for _, choice := range choices {
			fmt.Fprintf(w, "%s = %s{%q}\n", w.names.take(typ+pascal(p.Name)+pascal(choice)), valueType, choice)
		}
		w.printf(")")
	}
	maker, setter := "Text", "SetText"
	if valueType == "float64" {
		maker, setter = "Number", "Set"
	}
	if s.isEvent() {
		w.printf("// %s gives %s at the start. %s\nfunc %[1]s(value %[4]s) %[5]s { return paramOf%[6]s{sdk.%[7]s(%[8]q, %[9]s)} }",
			name, oneLine(p.Name), paramDoc(p), valueType, takes, typ, maker, p.Name, value)
	}
	w.printf("// %s sets %s. %s\nfunc (h %s) %[1]s(value %[5]s) { h.Instance.%s(%q, %s) }",
		methods.take("Set"+pascal(p.Name)), oneLine(p.Name), paramDoc(p), typ, valueType, setter, p.Name, value)
}

// command makes the arguments that have defaults variadic, so that the patch keeps the last word on those.
func (w *goWriter) command(command engine.CommandInfo, typ string, methods scope) {
	locals := newScope("h when optional any float64 string sdk nil")
	var declared, passed, optional []string
	for i, arg := range command.Args {
		argType := typeOf(arg, "float64", "string", "any")
		if i >= required(command) {
			optional = append(optional, argType)
			continue
		}
		name := camel(arg.Name)
		if token.IsKeyword(name) {
			name += "_"
		}
		passed = append(passed, locals.take(name))
		declared = append(declared, passed[i]+" "+argType)
	}
	args := strings.Join(passed, ", ")
	if optional = slices.Compact(optional); len(optional) > 0 {
		if len(optional) > 1 {
			optional[0] = "any"
		}
		declared, args = append(declared, "optional ..."+optional[0]), "Args([]any{"+args+"}, optional)..."
	}
	name, list := methods.take("Send"+pascal(command.Name)), strings.Join(declared, ", ")
	w.printf("// %s runs %s\nfunc (h %s) %[1]s(%[4]s) { h.Instance.Send(%q, %s) }", name, signature(command), typ, list, command.Name, args)
	w.printf("// %s is %s on a grid line.\nfunc (h %s) %[1]s(when sdk.Timed, %[4]s) { when.Send(h.Instance, %q, %s) }",
		methods.take(name+"At"), name, typ, list, command.Name, args)
}
