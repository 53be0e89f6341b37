// Package authoring is what an editor needs to know about patches as they are typed: their errors,
// what may come next, what a word means and where it was declared.
//
// Files are named as in [io/fs], from the project's folder. Help texts and messages are plain text,
// with code between backticks.
package authoring

import (
	"io/fs"
	"strings"

	"burble/engine/internal/syntax"
)

// Draft is a project as it stands in an editor. Its methods read the files anew on each call, work
// on text that does not parse, and may be called from any goroutine.
type Draft struct {
	Files   fs.FS             // the project's folder, or nil if it has none
	Only    string            // if not "", the one patch that makes up the project
	Unsaved map[string]string // texts that replace or add to the files
}

// Position is a place in a text. Both numbers count from 0, and Character counts UTF-16 code units,
// as browsers and the Language Server Protocol do. A line ends in LF, CRLF or CR. A byte order mark
// counts as a character only in an unsaved text.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

const byteOrderMark = "\uFEFF"

// FS returns the project's folder with the unsaved texts laid over it, for [burble/engine.LoadFS].
func (d Draft) FS() fs.FS { return newOverlay(d) }

// Format returns a patch as `burble fmt` lays it out, but with the line ends and byte order mark
// that it has. It fails if the patch does not parse.
func (d Draft) Format(file string) (string, error) {
	source, err := fs.ReadFile(d.FS(), file)
	if err != nil {
		return "", err
	}
	formatted, err := syntax.Format(file, source)
	if err != nil {
		return "", err
	}
	before, after := string(source), string(formatted)
	if strings.Contains(before, "\r\n") {
		after = strings.ReplaceAll(after, "\n", "\r\n")
	}
	if strings.HasPrefix(before, byteOrderMark) {
		after = byteOrderMark + after
	}
	return after, nil
}
