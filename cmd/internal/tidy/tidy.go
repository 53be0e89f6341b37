// Package tidy formats patch files in place.
package tidy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"burble/cmd/internal/atomicfile"
	"burble/engine"
)

// Paths formats the patch files that paths name, searching folders, and returns those that were not
// in form. With dryRun it writes none. A file that does not parse is left alone and named in the error.
func Paths(paths []string, dryRun bool) (changed []string, err error) {
	var faults []error
	for _, path := range paths {
		patches, err := patchesIn(path)
		faults = append(faults, err)
		for _, patch := range patches {
			differs, err := file(patch, dryRun)
			if differs && err == nil {
				changed = append(changed, patch)
			}
			faults = append(faults, err)
		}
	}
	return changed, errors.Join(faults...)
}

// patchesIn follows no link within a folder, so nothing outside it is rewritten.
func patchesIn(path string) (patches []string, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	case !info.IsDir() && !engine.IsPatch(path):
		return nil, fmt.Errorf("%s is not a patch: its name must end in .burble", path)
	case !info.IsDir():
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case engine.IsHidden(name):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && engine.IsPatch(name):
			patches = append(patches, filepath.Join(path, name))
		}
		return nil
	})
	return patches, err
}

func file(path string, dryRun bool) (differs bool, err error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	formatted, err := engine.Format(path, source)
	if err != nil || bytes.Equal(formatted, source) {
		return false, err
	}
	if dryRun {
		return true, nil
	}
	return true, atomicfile.Write(path, formatted)
}
