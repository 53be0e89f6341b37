package engine

import (
	"io/fs"

	"burble/engine/internal/check"
)

// Project is a set of patches that has been read and checked. It never changes, and any number of
// engines can play it.
type Project struct {
	checked  *check.Project
	warnings string
}

// Load reads a patch file or a project folder, or with "" the built-in library alone. The error
// lists every fault with its file, line and a hint. No name or link can lead out of the folder.
func Load(path string) (*Project, error) { return nil, errPending }

// LoadFS reads a project from a file system, such as one embedded in a game.
func LoadFS(fsys fs.FS) (*Project, error) { return nil, errPending }

// Warnings returns what is doubtful in the project, as text for its author, or "".
func (p *Project) Warnings() string { return p.warnings }

// Verify compiles the project for a sample rate and opens its samples, as New does.
func (p *Project) Verify(rate int) (warnings string, err error) { return "", errPending }
