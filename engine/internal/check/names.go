package check

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// IsPatch reports whether a file's name is that of a patch.
func IsPatch(name string) bool { return strings.EqualFold(path.Ext(name), ".burble") }

// IsHidden reports whether a path within a project is, or lies under, something hidden or something
// that an editor keeps for itself: .name, ~name, name~ or #name#.
func IsHidden(name string) bool {
	for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
		if part == "" || part == "." || part == ".." {
			continue
		}
		if first, last := part[0], part[len(part)-1]; first == '.' || first == '~' || last == '~' || first == '#' && last == '#' {
			return true
		}
	}
	return false
}

// walk calls visit for each file under dir that is not hidden, until visit returns an error.
func walk(fsys fs.FS, dir string, visit func(name string) error) error {
	return fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
			return err
		case entry.IsDir() && IsHidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || IsHidden(entry.Name()):
			return nil
		}
		return visit(name)
	})
}

// speller finds files as Windows and macOS do, whatever the case of their letters and however their
// accents are composed, so that a project which was made there plays everywhere.
type speller struct {
	fsys    fs.FS
	folders map[string]map[string]string // the names in each by their folded form; "" if two share one
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// spell returns a path as the file system has it. A part that is missing or ambiguous stays as written.
func (s speller) spell(name string) string {
	if _, err := fs.Stat(s.fsys, name); err == nil {
		return name
	}
	spelled := "."
	for part := range strings.SplitSeq(name, "/") {
		if found := s.namesIn(spelled)[fold(part)]; found != "" {
			part = found
		}
		spelled = path.Join(spelled, part)
	}
	return spelled
}

func (s speller) namesIn(folder string) map[string]string {
	names, known := s.folders[folder]
	if !known {
		names = map[string]string{}
		if info, err := fs.Stat(s.fsys, folder); err == nil && info.IsDir() { // a pipe would block
			entries, _ := fs.ReadDir(s.fsys, folder)
			for _, entry := range entries {
				name, folded := entry.Name(), fold(entry.Name())
				if _, taken := names[folded]; taken {
					name = ""
				}
				names[folded] = name
			}
		}
		s.folders[folder] = names
	}
	return names
}
