package check

import (
	"io/fs"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
)

// BuiltinNames returns the values that need no declaration, apart from an instance's own params.
func BuiltinNames() []string { return slices.Concat(builtinNames, musicNames) }

// Materials returns what a track can play, each with its named arguments. The caller may not change it.
func Materials() map[string][]string { return materials }

// StealPolicies returns the words that may follow `steal`.
func StealPolicies() []string { return slices.Clone(stealPolicies) }

// EachPatch calls visit with each patch that Load would read, and passes over those that it could not.
func EachPatch(project fs.FS, only string, visit func(name string, text []byte)) {
	total := 0
	read := func(name string) error {
		if text, err := readPatch(project, name); err == nil && len(text) <= diag.MaxFileBytes {
			if total += len(text); total > diag.MaxProjectBytes {
				return fs.SkipAll
			}
			visit(name, text)
		}
		return nil
	}
	if only != "" {
		_ = read(only)
		return
	}
	_ = walk(project, ".", func(name string) error {
		if !IsPatch(name) {
			return nil
		}
		return read(name)
	})
}

// Adaptable reports whether an event with `from` may have the statement that starts with a word.
func Adaptable(word string) bool { return syntax.IsSetting(word) && !slices.Contains(musicWords, word) }
