package studio

import (
	"fmt"
	"io/fs"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"

	"burble/engine/authoring"
	"burble/patches"
)

// view is the project at one moment, for one goroutine. It turns the language service's lines and
// characters into the page's offsets.
type view struct {
	folder folder
	authoring.Draft
	known map[string]*lines
}

// span is a stretch of a file, in UTF-16 units.
type span struct {
	Path string `json:"path"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Line int    `json:"line"`
}

// lines holds the offset at which each line of a text starts, and that of its end.
type lines struct {
	starts []int
	end    int
}

func linesOf(text string) *lines {
	l := &lines{starts: []int{0}}
	for _, r := range text {
		if l.end += utf16.RuneLen(r); r == '\n' {
			l.starts = append(l.starts, l.end)
		}
	}
	return l
}

func (l *lines) offset(at authoring.Position) int {
	return min(l.starts[min(at.Line, len(l.starts)-1)]+at.Character, l.end)
}

func (l *lines) position(offset int) authoring.Position {
	offset = min(max(offset, 0), l.end)
	line := sort.SearchInts(l.starts, offset+1) - 1
	return authoring.Position{Line: line, Character: offset - l.starts[line]}
}

// builtins holds the texts of the built-in files that the language service has pointed to, by path.
var builtins sync.Map

// read returns a file of the project as it is on disk, or one that is built in.
func (v view) read(path string) (file, error) {
	name, builtin := strings.CutPrefix(path, libraryPrefix)
	if !builtin {
		return v.folder.read(path)
	}
	if text, known := builtins.Load(path); known {
		return fileOf(path, []byte(text.(string))), nil
	}
	data, err := fs.ReadFile(patches.Library, name)
	if err != nil {
		return file{}, fmt.Errorf("the library has no file %q", name)
	}
	return fileOf(path, data), nil
}

func (v view) lines(path string) *lines {
	if v.known[path] == nil {
		text, unsaved := v.Unsaved[path]
		if !unsaved {
			f, _ := v.read(path) // all places in a file that cannot be read are at its start
			text = f.Text
		}
		v.known[path] = linesOf(text)
	}
	return v.known[path]
}

func (v view) span(path string, r authoring.Range) span {
	l := v.lines(path)
	return span{path, l.offset(r.Start), l.offset(r.End), r.Start.Line + 1}
}

// locate returns nil for what was not written anywhere.
func (v view) locate(at authoring.Location) *span {
	path := at.File
	if path == "" {
		return nil
	}
	if at.Builtin != "" {
		path = libraryPrefix + strings.TrimPrefix(path, "library/")
		builtins.Store(path, at.Builtin)
	}
	return new(v.span(path, at.Range))
}
