package engine

import (
	"io/fs"
	"os"
	"path/filepath"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/patches"
)

// Project is a set of patches that has been read and checked. It never changes, and any number of
// engines can play it.
type Project struct {
	checked  *check.Project
	warnings string
	files    fs.FS
}

// Load reads a patch file or a project folder, or with "" the built-in library alone. The error
// lists every fault with its file, line and a hint. No name or link can lead out of the folder.
func Load(path string) (*Project, error) {
	if path == "" {
		return load(nil, "", "")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	folder, only := path, ""
	if !info.IsDir() {
		folder, only = filepath.Dir(path), filepath.Base(path)
	}
	root, err := os.OpenRoot(folder) // it stays open for the files that stream, until it is collected
	if err != nil {
		return nil, err
	}
	return load(root.FS(), only, folder)
}

// LoadFS reads a project from a file system, such as one embedded in a game.
func LoadFS(fsys fs.FS) (*Project, error) { return load(fsys, "", "") }

func load(fsys fs.FS, only, shownFolder string) (*Project, error) {
	checked, problems := check.Load(fsys, only, patches.Library, shownFolder)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return &Project{checked, problems.Error(), fsys}, nil
}

// Warnings returns what is doubtful in the project, as text for its author, or "".
func (p *Project) Warnings() string { return p.warnings }

// Verify compiles the project for a sample rate and opens its samples, as New does.
func (p *Project) Verify(rate int) (warnings string, err error) {
	if err := checkRate(rate); err != nil {
		return "", err
	}
	store := audiofile.NewStore(rate, true)
	defer store.Close()
	_, problems := compile.Project(p.checked, rate, store)
	if err := problems.Err(); err != nil {
		return "", err
	}
	return problems.Error(), nil
}
