package authoring

import (
	"slices"
	"strings"

	"burble/engine/internal/syntax"
)

// sketchNamed finds a statement by its first two words. One that is not there has no tokens.
func sketchNamed(statements []*syntax.Sketch, keyword, name string) *syntax.Sketch {
	for _, s := range statements {
		if s.Word(0) == keyword && s.Word(1) == name {
			return s
		}
	}
	return &syntax.Sketch{}
}

func isSignalSketch(s *syntax.Sketch) bool { return s.Word(1) == "=" }

// tokensBefore cuts tokens at the first of some words that stands outside all brackets, or where a
// bracket closes that was open before them.
func tokensBefore(tokens []syntax.Token, words ...string) []syntax.Token {
	depth := 0
	for i, t := range tokens {
		if isOpener(t) {
			depth++
		} else if isCloser(t) {
			depth--
		}
		if depth < 0 || depth == 0 && i > 0 && slices.Contains(words, t.Text) {
			return tokens[:i]
		}
	}
	return tokens
}

func isOpener(t syntax.Token) bool { return t.Text == "(" || t.Text == "[" || t.Text == "{" }
func isCloser(t syntax.Token) bool { return t.Text == ")" || t.Text == "]" || t.Text == "}" }

// itemsAt cuts what stands in the bracket at an index at its commas. The bracket need not be closed.
func itemsAt(tokens []syntax.Token, opener int) (items [][]syntax.Token) {
	from, depth := opener+1, 0
	for i := from; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case isOpener(t):
			depth++
		case isCloser(t) && depth == 0:
			return append(items, tokens[from:i])
		case isCloser(t):
			depth--
		case t.Text == "," && depth == 0:
			items, from = append(items, tokens[from:i]), i+1
		}
	}
	return append(items, tokens[from:])
}

// longestSignature is the bytes after which a declaration is cut short.
const longestSignature = 200

// spell writes tokens on one line.
func spell(tokens []syntax.Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if text.Len() > longestSignature {
			return text.String() + " ..."
		}
		if i > 0 && t.Spaced && t.Text != "." {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}
