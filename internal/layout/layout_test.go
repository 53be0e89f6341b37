// Package layout holds the table of which package may import which, and checks the table of limits.
package layout

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// mayImport lists every package of the module, and all that its code may
// import from the module. "~" stands for engine/internal, and the parts of the
// command line share the row "cmd/internal/*".
var mayImport = map[string]string{
	"patches":          "",
	"proto/burble/v1":  "",
	"internal/api":     "",
	"internal/dist":    "",
	"internal/testrig": "",
	"internal/measure": "engine",
	"engine/bench":     "",
	"patches/examples": "",
	"internal/access":  "",
	"sdk":              "proto/burble/v1 internal/access",

	"~/quantity":    "",
	"~/ring":        "",
	"~/arena":       "",
	"~/diag":        "",
	"~/kernel":      "",
	"~/kernel/form": "",
	"~/kernel/gen":  "~/kernel/form",
	"~/music":       "~/quantity",
	"~/audiofile":   "~/ring",
	"~/unit":        "~/kernel ~/arena ~/audiofile ~/music ~/quantity",
	"~/program":     "~/unit ~/kernel ~/arena ~/audiofile ~/music ~/quantity engine/analysis",
	"~/jit":         "~/program ~/kernel ~/kernel/form",
	"~/render":      "~/jit ~/program ~/unit ~/kernel ~/arena ~/audiofile ~/ring ~/music ~/quantity engine/analysis",
	"~/control":     "~/render ~/program ~/diag ~/music ~/quantity engine/analysis",
	"~/syntax":      "~/diag ~/music ~/quantity",
	"~/check":       "~/syntax ~/diag ~/program ~/unit ~/audiofile ~/music ~/quantity engine/analysis",
	"~/unit/gen":    "~/unit ~/check ~/syntax",
	"~/compile":     "~/check ~/syntax ~/diag ~/program ~/unit ~/kernel ~/audiofile ~/music ~/quantity engine/analysis",

	"engine":        "~/control ~/render ~/compile ~/check ~/syntax ~/diag ~/program ~/unit ~/audiofile ~/music ~/quantity patches engine/analysis",
	"engine/output": "~/audiofile",

	"engine/authoring": "engine ~/render ~/control ~/kernel ~/compile ~/check ~/syntax ~/diag ~/program ~/unit ~/audiofile ~/music ~/quantity patches",

	"engine/analysis":                    "~/audiofile ~/quantity engine/analysis/internal/form engine/analysis/internal/live engine/analysis/internal/rhythm engine/analysis/internal/spectral",
	"engine/analysis/internal/compose":   "",
	"engine/analysis/internal/lanes":     "",
	"engine/analysis/internal/lanes/gen": "",
	"engine/analysis/internal/live":      "",
	"engine/analysis/internal/spectral":  "engine/analysis/internal/lanes",
	"engine/analysis/internal/form":      "engine/analysis/internal/spectral",
	"engine/analysis/internal/rhythm":    "engine/analysis/internal/spectral engine/analysis/internal/lanes",
	"engine/analysis/internal/train":     "engine/analysis/internal/compose engine/analysis/internal/rhythm engine/analysis/internal/spectral engine/analysis/internal/lanes",

	"games/shmup":                 "sdk internal/access games/shmup/internal/level games/shmup/internal/screen games/shmup/internal/sound",
	"games/shmup/internal/level":  "",
	"games/shmup/internal/scores": "",
	"games/shmup/internal/rules":  "games/shmup/internal/level",
	"games/shmup/internal/art":    "games/shmup/internal/level games/shmup/internal/rules",
	"games/shmup/internal/sound":  "sdk games/shmup/internal/level games/shmup/internal/rules",
	"games/shmup/internal/screen": "sdk games/shmup/internal/art games/shmup/internal/level games/shmup/internal/rules games/shmup/internal/scores games/shmup/internal/sound",

	"cmd/burble": "internal/access engine engine/analysis engine/authoring engine/output patches proto/burble/v1 cmd/internal/*",
	// Go itself keeps these out of engine/internal, and from importing each other in a circle.
	"cmd/internal/*": "internal/access engine engine/analysis engine/authoring engine/output patches proto/burble/v1 cmd/internal/*",
}

func TestImportsFollowTheTable(t *testing.T) {
	for _, fault := range faults(t, os.DirFS("../..")) {
		t.Error(fault)
	}
}

func TestFaultsAreFound(t *testing.T) {
	source := func(imported string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "//go:build plan9\n\npackage p\n\nimport _ %q\n", imported)}
	}
	got := faults(t, fstest.MapFS{
		"cmd/burble/a.go":                  source("burble/internal/testrig"),
		"cmd/burble/a_test.go":             source("burble/internal/testrig"),
		"engine/internal/control/a.go":     source("burble/engine/internal/render"),
		"engine/internal/render/a.go":      source("burble/engine/internal/control"),
		"engine/internal/stranger/a.go":    source("fmt"),
		"engine/testdata/not_a_package.go": source("burble/sdk"),
	})
	want := []string{
		"cmd/burble/a.go may not import internal/testrig",
		"engine/internal/render/a.go may not import engine/internal/control",
		"engine/internal/stranger is missing from the table in internal/layout",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// faults reads the source itself, so that it sees the files of every system and build tag. Tests may import what they like.
func faults(t *testing.T, module fs.FS) (found []string) {
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "node_modules", ".git"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		allowed, listed := mayImport[short(path.Dir(name))]
		if !listed {
			found = append(found, path.Dir(name)+" is missing from the table in internal/layout")
			return nil
		}
		for _, imported := range importsOf(t, module, name) {
			if !slices.Contains(strings.Fields(allowed), short(imported)) {
				found = append(found, name+" may not import "+imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(found)
}

// short is a directory's name in the table.
func short(dir string) string {
	if strings.HasPrefix(dir, "cmd/internal/") {
		return "cmd/internal/*"
	}
	return strings.Replace(dir, "engine/internal", "~", 1)
}

// importsOf returns the directories of the module that a file imports.
func importsOf(t *testing.T, module fs.FS, name string) (dirs []string) {
	source, err := fs.ReadFile(module, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if dir, ours := strings.CutPrefix(imported, "burble/"); ours {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
