package authoring

import (
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"burble/engine/internal/check"
)

// overlay is a Draft as a file system.
type overlay struct {
	below fs.FS
	above fstest.MapFS
	only  string
}

func newOverlay(d Draft) overlay {
	o := overlay{below: d.Files, above: fstest.MapFS{}, only: d.Only}
	if o.below == nil {
		o.below = fstest.MapFS{}
	}
	for name, text := range d.Unsaved {
		if fs.ValidPath(name) && name != "." {
			o.above[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
		}
	}
	return o
}

// holder returns the layer that has a file or folder.
func (o overlay) holder(name string) fs.FS {
	if o.above[name] != nil {
		return o.above
	}
	if _, err := o.above.Stat(name); err == nil { // a folder that an unsaved text is in
		if _, err := fs.Stat(o.below, name); err != nil && name != "." {
			return o.above
		}
	}
	return o.below
}

func (o overlay) Open(name string) (fs.File, error) { return o.holder(name).Open(name) }

// Stat does not open the file, which for a pipe would block.
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	saved, err := fs.ReadDir(o.holder(name), name)
	if err != nil {
		return nil, err
	}
	entries, _ := o.above.ReadDir(name)
	entries = append(entries, saved...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return o.only != "" && !e.IsDir() && check.IsPatch(e.Name()) && strings.TrimPrefix(name+"/"+e.Name(), "./") != o.only
	}), nil
}
