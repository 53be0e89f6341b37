// Package atomicfile replaces a file only by a whole new one.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Draft is a file in the making. Write to Name, then call Commit. Always call Discard too.
type Draft struct {
	// Name is a hidden file beside the target, or the target itself if that is a device, a pipe or
	// standard output.
	Name   string
	target string
}

// New creates an empty draft of the file at path, with the permissions of any that is there. If
// path is a link, the file that it leads to is the one replaced.
func New(path string) (*Draft, error) {
	old, err := os.Stat(path)
	exists := err == nil
	switch {
	case exists && old.IsDir():
		return nil, fmt.Errorf("cannot write %s: it is a folder", path)
	case exists && (!old.Mode().IsRegular() || isStandardOutput(old)):
		return &Draft{Name: path, target: path}, nil
	case exists && old.Mode().Perm()&0o200 == 0:
		return nil, fmt.Errorf("cannot write %s: it is read-only", path)
	}
	d := &Draft{target: path}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		d.target = real
	}
	d.Name = filepath.Join(filepath.Dir(d.target), ".burble-"+rand.Text()+".tmp")
	err = os.WriteFile(d.Name, nil, 0o666)
	if err == nil && exists {
		err = os.Chmod(d.Name, old.Mode().Perm())
	}
	if err != nil {
		d.Discard()
		return nil, d.Explain(err)
	}
	return d, nil
}

// isStandardOutput finds /dev/stdout when the shell has sent that to a file, which it still holds open.
func isStandardOutput(file fs.FileInfo) bool {
	out, err := os.Stdout.Stat()
	return err == nil && os.SameFile(file, out)
}

// Explain rewords an error about the draft as one about the file that the user named.
func (d *Draft) Explain(err error) error {
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("cannot write %s: %w", d.target, err)
}

// Commit puts the draft in the target's place.
func (d *Draft) Commit() error {
	if d.Name == d.target {
		return nil
	}
	return d.Explain(os.Rename(d.Name, d.target))
}

// Discard removes the draft, unless it has been committed.
func (d *Draft) Discard() {
	if d.Name != d.target {
		os.Remove(d.Name)
	}
}

// Write replaces the file at path with data, which is on the disk before the old contents go.
func Write(path string, data []byte) error {
	d, err := New(path)
	if err != nil {
		return err
	}
	defer d.Discard()
	file, err := os.OpenFile(d.Name, os.O_WRONLY, 0)
	if err != nil {
		return d.Explain(err)
	}
	_, err = file.Write(data)
	if err == nil && d.Name != d.target {
		err = file.Sync()
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return d.Explain(err)
	}
	return d.Commit()
}
