package studio

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"burble/cmd/internal/atomicfile"
	"burble/engine"
	"burble/engine/authoring"
	"burble/patches"
)

const (
	libraryPrefix = "library:"
	mostFileBytes = 8 << 20
)

// folder is a project on disk. All that is read goes through its root, which no name or link can leave.
type folder struct {
	path string   // as it was given; "" for the library alone
	root *os.Root // nil for the library alone. It stays open for the files that stream, until it is collected.
	only string   // the patch, if the project is one file
}

// file is a patch as the page has it: with LF and no byte order mark.
type file struct {
	Path    string `json:"path"`
	Text    string `json:"text"`
	Version string `json:"version"` // "" if there is no such file

	// As they are on disk.
	encoding encoding.Encoding
	lineEnd  string
}

var (
	errReadOnly = errors.New("the library cannot be changed: copy it, or one of its events, into a project")
	lineFeeds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func openFolder(path string) (f folder, err error) {
	if f.path = path; path == "" {
		return f, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return f, fmt.Errorf("cannot read the project %s: %w", path, cause(err))
	}
	if !info.IsDir() {
		path, f.only = filepath.Dir(path), filepath.Base(path)
	}
	f.root, err = os.OpenRoot(path)
	return f, err
}

// cause leaves out the path that a message already holds.
func cause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}

func (f folder) draft(unsaved map[string]string) authoring.Draft {
	if f.root == nil {
		return authoring.Draft{}
	}
	return authoring.Draft{Files: f.root.FS(), Only: f.only, Unsaved: unsaved}
}

// admit refuses any name but that of a patch which the project has, or would have if it were saved.
func (f folder) admit(name string) error {
	_, err := filepath.Localize(name)
	switch {
	case f.root == nil || strings.HasPrefix(name, libraryPrefix):
		return errReadOnly
	case f.only != "" && name != f.only:
		return fmt.Errorf("this project is the one file %s: open its folder to have more", f.only)
	case f.only != "":
		return nil
	case err != nil:
		return fmt.Errorf("%q is not a path within the project", name)
	case !engine.IsPatch(name):
		return fmt.Errorf("%q is not a patch: its name must end in .burble", name)
	case engine.IsHidden(name):
		return fmt.Errorf("%q would be hidden from the project: start its name with a letter", name)
	}
	return nil
}

// paths lists the project's patches in the order in which they are loaded.
func (f folder) paths() []string {
	switch {
	case f.root == nil:
		return nil
	case f.only != "":
		return []string{f.only}
	}
	return slices.DeleteFunc(patchesIn(f.root.FS()), func(name string) bool { return f.admit(name) != nil })
}

func patchesIn(files fs.FS) (names []string) {
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".": // loading reports what cannot be read
		case entry.IsDir() && engine.IsHidden(name):
			return fs.SkipDir
		case !entry.IsDir() && engine.IsPatch(name):
			names = append(names, name)
		}
		return nil
	})
	return names
}

var libraryPaths = sync.OnceValue(func() []string { return patchesIn(patches.Library) })

// read gives a file that is not there with no version.
func (f folder) read(name string) (file, error) {
	if err := f.admit(name); err != nil {
		return file{}, err
	}
	info, err := f.root.Stat(name) // first, since opening a pipe would block
	var data []byte
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file{Path: name, encoding: unicode.UTF8, lineEnd: "\n"}, nil
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not an ordinary file")
	case info.Size() > mostFileBytes:
		err = fmt.Errorf("it has more than %d MB", mostFileBytes>>20)
	default:
		if data, err = f.root.ReadFile(name); err == nil && encodingOf(data) == nil {
			err = errors.New("it is not UTF-8: save it as that in another editor")
		}
	}
	if err != nil {
		return file{}, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	return fileOf(name, data), nil
}

// encodingOf returns nil for what is not Unicode, since a save would damage it.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		return nil
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		return unicode.UTF8BOM
	}
	return unicode.UTF8
}

func fileOf(name string, data []byte) file {
	sum := sha256.Sum256(data)
	f := file{Path: name, Version: hex.EncodeToString(sum[:12]), encoding: encodingOf(data), lineEnd: "\n"}
	data, _ = f.encoding.NewDecoder().Bytes(data) // these decoders never fail
	if first := bytes.IndexAny(data, "\r\n"); first >= 0 && bytes.HasPrefix(data[first:], []byte("\r\n")) {
		f.lineEnd = "\r\n"
	} else if first >= 0 {
		f.lineEnd = string(data[first])
	}
	f.Text = lineFeeds.Replace(string(data))
	return f
}

// save replaces a file if its version is base. It returns the file as it then is.
func (f folder) save(name, text, base string) (_ file, saved bool, err error) {
	old, err := f.read(name)
	if err != nil || old.Version != base {
		return old, false, err
	}
	data, _ := old.encoding.NewEncoder().Bytes([]byte(strings.ReplaceAll(lineFeeds.Replace(text), "\n", old.lineEnd)))
	if len(data) > mostFileBytes {
		return old, false, fmt.Errorf("cannot write %s: it has more than %d MB", name, mostFileBytes>>20)
	}
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return old, false, fmt.Errorf("cannot write %s: %w", name, cause(err))
	}
	next, err := atomicfile.New(filepath.Join(f.root.Name(), name))
	if err != nil {
		return old, false, err
	}
	defer next.Discard()
	if err := atomicfile.Write(next.Name, data); err != nil {
		return old, false, next.Explain(err)
	}
	// The disk is slow, and another editor may have saved meanwhile.
	if old, err = f.read(name); err != nil || old.Version != base {
		return old, false, err
	}
	err = next.Commit()
	return fileOf(name, data), err == nil, err
}
