// Package starter lays out a new project, and copies library events into one for editing.
package starter

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"burble/engine"
	"burble/patches"
)

//go:embed project
var template embed.FS

// Create writes the starter project into dir, which it makes if need be, and returns the files'
// paths. If any of them exists it writes nothing.
func Create(dir string) ([]string, error) {
	entries, err := template.ReadDir("project")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if files[entry.Name()], err = template.ReadFile("project/" + entry.Name()); err != nil {
			return nil, err
		}
	}
	return writeNew(dir, files)
}

// Copy is like Create, but writes the library's files for some of its events. Each stands alone,
// and its events then shadow the library's own.
func Copy(dir string, events []string) ([]string, error) {
	library, err := engine.Load("")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range events {
		event, err := library.Event(name)
		if err != nil {
			return nil, err
		}
		if files[event.File], err = fs.ReadFile(patches.Library, event.File); err != nil {
			return nil, err
		}
	}
	return writeNew(dir, files)
}

func writeNew(dir string, files map[string][]byte) (written []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if err = createFile(path, files[name]); err != nil {
			for _, ours := range written {
				os.Remove(ours)
			}
			return nil, err
		}
		written = append(written, path)
	}
	return written, nil
}

func createFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is already there, so nothing was written", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
