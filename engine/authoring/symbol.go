package authoring

import (
	"slices"
	"strings"

	"burble/engine/internal/syntax"
)

// symbol is a word with its meaning.
type symbol struct {
	name, kind              string
	signature, doc, example string
	insert                  string   // what completion writes, if not the name
	arguments               []symbol // of a function

	patch *outlined    // that declares it; nil if none does
	token syntax.Token // its name there
}

func (s symbol) declaration() *syntax.Sketch { return s.token.Of }

// place says what a statement stands in.
type place uint8

const (
	atTop place = iota
	inEvent
	inBus
	inDef
	inSnapshot
	inProject
	inTrack
	inSection
	inHandler
)

var (
	topBodies    = map[string]place{"bus": inBus, "def": inDef, "snapshot": inSnapshot, "project": inProject}
	memberBodies = map[string]place{"track": inTrack, "section": inSection}
)

func placeOf(s *syntax.Sketch) place {
	if s.Parent == nil {
		return atTop
	}
	if s.Parent.Parent == nil {
		return max(inEvent, topBodies[s.Parent.Word(0)])
	}
	if body, ok := memberBodies[s.Parent.Word(0)]; ok {
		return body
	}
	return inHandler
}

// keywordOf returns the keyword that a statement starts with, or "" if it starts with a name.
func keywordOf(s *syntax.Sketch) string {
	if where := placeOf(s); s.Word(1) == "=" || s.Word(1) == ":" || where == inSnapshot || where == inTrack || where == inDef {
		return ""
	}
	return s.Word(0)
}

// The kinds of symbol that keywords declare.
var (
	topKinds    = map[string]string{"event": "event", "bus": "bus", "def": "function", "param": "param", "snapshot": "snapshot"}
	memberKinds = map[string]string{"param": "param", "var": "var", "on": "command", "track": "track", "section": "section"}
)

// declared returns what a statement declares.
func (p *outlined) declared(s *syntax.Sketch) (symbol, bool) {
	where, index := placeOf(s), 1
	var kind string
	switch {
	case where == atTop:
		kind = topKinds[keywordOf(s)]
	case where == inHandler || where == inSection || where == inSnapshot || where == inProject:
	case s.Word(1) == "=":
		kind, index = "signal", 0
	default:
		kind = memberKinds[keywordOf(s)]
	}
	if kind == "" || index >= len(s.Tokens) || !s.Tokens[index].IsName() {
		return symbol{}, false
	}
	found := symbol{name: s.Word(index), kind: kind, signature: spell(s.Tokens), patch: p, token: s.Tokens[index]}
	found.doc, found.example, _ = strings.Cut(s.Doc, "\nExample: ")
	found.doc = strings.Join(strings.Fields(found.doc), " ")
	if kind == "function" || kind == "command" {
		found.arguments = p.formals(s)
	}
	if kind == "function" {
		found.signature = signatureOf(found)
	}
	return found, true
}

// formals returns the arguments of a def or a command, written as a call would name them.
func (p *outlined) formals(s *syntax.Sketch) (formals []symbol) {
	if s.Word(2) != "(" {
		return nil
	}
	for _, item := range itemsAt(s.Tokens, 2) {
		if len(item) > 0 && item[0].IsName() {
			formal := symbol{name: item[0].Text, kind: "argument", signature: item[0].Text, patch: p, token: item[0]}
			if formal.doc = "An argument of `" + s.Word(1) + "`."; len(item) > 2 {
				formal.signature += ": " + spell(item[2:])
			}
			formals = append(formals, formal)
		}
	}
	return formals
}

func signatureOf(function symbol) string {
	return function.name + "(" + strings.Join(signaturesOf(function.arguments), ", ") + ")"
}

func signaturesOf(symbols []symbol) []string {
	signatures := make([]string, len(symbols))
	for i, s := range symbols {
		signatures[i] = s.signature
	}
	return signatures
}

// ofKind returns the symbols of some kinds.
func ofKind(symbols []symbol, kinds ...string) (found []symbol) {
	for _, s := range symbols {
		if slices.Contains(kinds, s.kind) {
			found = append(found, s)
		}
	}
	return found
}

// named returns the first symbol with a name, which hides any later ones.
func named(symbols []symbol, name string) (symbol, bool) {
	if i := slices.IndexFunc(symbols, func(s symbol) bool { return s.name == name }); i >= 0 {
		return symbols[i], true
	}
	return symbol{}, false
}

// asArguments returns symbols as completion writes them before a colon.
func asArguments(symbols []symbol) []symbol {
	symbols = slices.Clone(symbols)
	for i := range symbols {
		symbols[i].insert = symbols[i].name + ": "
	}
	return symbols
}
