package authoring

import (
	"path/filepath"
	"strings"
	"sync"

	"burble/engine"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/diag"
	"burble/engine/internal/syntax"
	"burble/patches"
)

// Problem is an error or a warning.
type Problem struct {
	File    string `json:"file"` // "" if it is the whole project's
	Range   Range  `json:"range"`
	Message string `json:"message"`
	Hint    string `json:"hint"` // how to mend it
	Warning bool   `json:"warning"`
}

// sounds keeps those of the last project that compiled, so that a keystroke decodes no sample and analyses no song again.
var sounds = sync.OnceValue(func() *audiofile.Store { return audiofile.NewStore(engine.DefaultRate, true) })

// Problems returns what `burble check` would report if all were saved, in the order of their places.
func (d Draft) Problems() []Problem {
	files := d.FS()
	if d.Files == nil && len(d.Unsaved) == 0 {
		files = nil
	}
	checked, found := check.Load(files, d.Only, patches.Library, "")
	if checked != nil {
		compiled, more := compile.Project(checked, engine.DefaultRate, sounds())
		if compiled != nil {
			sounds().Keep(compiled.Sounds)
		}
		found.Append(more...)
		found.Sort()
	}
	problems := make([]Problem, len(found))
	for i, p := range found {
		problems[i] = Problem{filepath.ToSlash(p.Pos.File), d.rangeAt(p.Pos), p.Message, p.Hint, p.Warning}
	}
	return problems
}

// rangeAt returns the range of the token that starts at a place, which is empty at the end of a line.
func (d Draft) rangeAt(pos diag.Pos) Range {
	if pos.Line == 0 {
		return Range{}
	}
	from := offsetOfRune(pos.Source, pos.Column-1)
	start := Position{pos.Line - 1, utf16Length(pos.Source[:from])}
	if start.Line == 0 && strings.HasPrefix(d.Unsaved[filepath.ToSlash(pos.File)], byteOrderMark) {
		start.Character++
	}
	return Range{start, Position{start.Line, start.Character + utf16Length(syntax.FirstToken(pos.Source[from:]))}}
}
