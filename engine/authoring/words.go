package authoring

import (
	"slices"

	"burble/engine/internal/syntax"
)

// Vocabulary is the words of the language, for a highlighter. No word is reserved, so each is a
// keyword only in its place, and some are in two lists.
type Vocabulary struct {
	Declarations []string `json:"declarations"` // start a statement at the top level: event
	Statements   []string `json:"statements"`   // start a statement inside braces: oneshot, play
	Options      []string `json:"options"`      // stand later in a statement: smooth, steal
	Operators    []string `json:"operators"`    // stand in an expression: and, if
	Builtins     []string `json:"builtins"`     // values that need no declaration: gate, pi
	Functions    []string `json:"functions"`    // are called: lowpass, random, notes
	Suffixes     []string `json:"suffixes"`     // end a number, in any case: Hz, %
}

// Words returns the vocabulary, with each list sorted.
func Words() Vocabulary {
	v := Vocabulary{
		Declarations: syntax.DeclarationWords(),
		Statements:   slices.Concat(syntax.MemberWords(), syntax.StepWords(), syntax.ProjectWords()),
		Options:      []string{"over", "is"},
		Operators:    []string{"and", "or", "not", "if", "else"},
		Builtins:     namesOf(builtinValues()),
		Functions:    namesOf(append(ofKind(builtinSymbols(), "function"), materials()...)),
		Suffixes:     namesOf(suffixes),
	}
	for _, word := range v.Declarations {
		v.Options = append(v.Options, syntax.FormOf(word, true).Options...)
	}
	for _, word := range v.Statements {
		v.Options = append(v.Options, syntax.FormOf(word, false).Options...)
	}
	for _, list := range []*[]string{&v.Declarations, &v.Statements, &v.Options, &v.Operators, &v.Builtins, &v.Functions, &v.Suffixes} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return v
}

func namesOf(symbols []symbol) []string {
	names := make([]string, len(symbols))
	for i, s := range symbols {
		names[i] = s.name
	}
	return names
}
