package authoring

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"burble/engine/internal/check"
	"burble/engine/internal/control"
	"burble/engine/internal/syntax"
	"burble/patches"
)

// CopyEvent returns a patch to start a new event from: that of one in the library, under a name of
// the caller's, with the private defs and events that it needs. Those are named after it, so that a
// project can hold several copies.
func CopyEvent(event, name string) (string, error) {
	passages, err := libraryPassages()
	if err != nil {
		return "", err
	}
	events := slices.DeleteFunc(slices.Sorted(maps.Keys(passages)), func(name string) bool {
		return passages[name].tokens[0].Text != "event" || strings.HasPrefix(name, "_")
	})
	if !slices.Contains(events, event) {
		return "", control.UnknownEvent(event, events)
	}
	if tokens := syntax.NewOutline(name).Tokens; len(tokens) != 1 || tokens[0].Text != name || !tokens[0].IsName() || strings.Contains(name, "#") {
		return "", fmt.Errorf("%q cannot be an event's name: use letters, digits and underscores, and start with a letter", name)
	}
	var texts []string
	for needed, i := []string{event}, 0; i < len(needed); i++ {
		texts = append(texts, passages[needed[i]].text(func(t syntax.Token) string {
			if i == 0 && t.Of != nil && t.Of.Parent == nil && t.Index == 1 {
				return name
			}
			if _, declared := passages[t.Text]; !declared || !strings.HasPrefix(t.Text, "_") {
				return t.Text
			}
			if !slices.Contains(needed, t.Text) {
				needed = append(needed, t.Text)
			}
			return "_" + name + strings.TrimPrefix(t.Text, "_"+event)
		}))
	}
	return strings.Join(texts, "\n"), nil
}

// passage is a declaration with the comments above it.
type passage struct {
	firstLine int
	lines     []string
	tokens    []syntax.Token
}

var libraryPassages = sync.OnceValues(func() (map[string]passage, error) {
	passages := map[string]passage{}
	err := fs.WalkDir(patches.Library, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !check.IsPatch(name) {
			return err
		}
		text, err := fs.ReadFile(patches.Library, name)
		outline := syntax.NewOutline(string(text))
		rest := outline.Tokens
		for _, s := range slices.Backward(outline.Statements) {
			from := slices.Index(rest, s.Tokens[0])
			first, last := s.Tokens[0].Line, rest[len(rest)-1].Line
			for first > 1 && strings.HasPrefix(outline.Lines[first-2], "//") {
				first--
			}
			passages[s.Word(1)], rest = passage{first, outline.Lines[first-1 : last], rest[from:]}, rest[:from]
		}
		return err
	})
	return passages, err
})

func (p passage) text(rename func(syntax.Token) string) string {
	lines := slices.Clone(p.lines)
	for _, t := range slices.Backward(p.tokens) {
		line := &lines[t.Line-p.firstLine]
		at := offsetOfRune(*line, t.Column-1)
		*line = (*line)[:at] + rename(t) + (*line)[at+len(t.Text):]
	}
	return strings.Join(lines, "\n") + "\n"
}
