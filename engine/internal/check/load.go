package check

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// Load reads and checks a project together with the built-in library; either may be nil. If only
// is not empty, it names the one patch of project to read. Positions show shownDir before the
// names of the project's files. The result is nil if the list holds an error.
// The library's files must never change, since they may be read only once.
//
// The project's events come first. A library event that is private, or whose name the project
// has taken, is called "library.NAME", and is there only if another library event plays it.
// The hidden events that play clips come last.
func Load(project fs.FS, only string, library fs.FS, shownDir string) (*Project, diag.List) {
	c := newChecker()
	var prelude, builtin *layer
	if known := builtinsOf(library); known != nil {
		prelude, builtin = known.layers(library)
	} else {
		prelude, builtin = c.readBuiltins(library)
	}
	own := c.readLayer(project, only, shownDir, builtin)
	if project != nil && len(own.patches) == 0 && len(c.problems) == 0 {
		c.problems.Warn(diag.Pos{File: shownDir}, "there are no patches here", "a patch is a file whose name ends in .burble")
	}
	c.check(prelude, builtin, own)
	c.listFiles(own)
	c.problems.Sort()
	if c.problems.Err() != nil {
		return nil, c.problems
	}
	return c.project, c.problems
}

// checker holds what is known of the whole project.
type checker struct {
	project  *Project
	problems diag.List
	buses    map[string]*entity
	doubtful map[string]bool // names that a statement with a syntax error may have declared
	// globalPatches says which patch declares each global, for the file names in it.
	globalPatches      []*patch
	work, nodes, notes int

	clips     map[string]*Event
	clipOrder []*Event
	midis     map[midiKey]midiFile
}

func newChecker() *checker {
	return &checker{
		project:  &Project{Settings: program.DefaultSettings()},
		buses:    map[string]*entity{},
		doubtful: map[string]bool{},
		clips:    map[string]*Event{},
		midis:    map[midiKey]midiFile{},
	}
}

func (c *checker) check(prelude, library, own *layer) {
	for _, l := range []*layer{prelude, library, own} {
		c.collect(l)
	}
	buses := c.routeBuses(own)
	c.checkDefs(own)
	c.declareGlobals(own)
	entities := slices.Concat(buses, own.eventOrder, library.unchecked())
	for _, e := range entities {
		c.declare(e)
	}
	for _, e := range entities {
		c.define(e)
	}
	c.declareSnapshots(own)
	c.declareSettings(own)

	for _, e := range slices.Concat(own.eventOrder, library.eventOrder) {
		if e.Library && (isPrivate(e.Name) || own.events[e.Name] != nil) {
			if !e.played {
				continue
			}
			e.Name, e.Unlisted = "library."+e.Name, true
		}
		e.Index = len(c.project.Events)
		c.project.Events = append(c.project.Events, e.Event)
	}
	for _, clip := range c.clipOrder {
		clip.Index, c.project.Events = len(c.project.Events), append(c.project.Events, clip)
	}
}

func (c *checker) listFiles(own *layer) {
	for _, p := range own.patches {
		c.project.Files = append(c.project.Files, p.path)
	}
	for key := range c.midis {
		if key.layer == own {
			c.project.Files = append(c.project.Files, key.path)
		}
	}
	slices.Sort(c.project.Files)
}

func (c *checker) readLayer(fsys fs.FS, only, shownDir string, below *layer) *layer {
	l := newLayer(fsys, below)
	if fsys == nil {
		return l
	}
	total, declared := 0, 0
	read := func(name string) error {
		shown := filepath.Join(shownDir, filepath.FromSlash(name))
		text, err := readPatch(fsys, name)
		if err != nil {
			c.problems.Add(diag.Pos{File: shown}, "cannot read this patch: "+cause(err), "check that it is a file which you may read")
			return nil
		}
		if total += len(text); total > diag.MaxProjectBytes {
			return fmt.Errorf("its patches are larger than the limit of %d MB", diag.MaxProjectBytes>>20)
		}
		file, problems := syntax.Parse(shown, text)
		if declared += len(file.Decls); declared > diag.MaxDeclarations {
			return fmt.Errorf("it has more declarations than the limit of %d", diag.MaxDeclarations)
		}
		c.problems.Append(problems...)
		for _, name := range file.Doubtful {
			c.doubtful[name] = true
		}
		l.patches = append(l.patches, &patch{File: file, path: name, layer: l})
		return nil
	}
	var err error
	if only != "" {
		err = read(only)
	} else {
		err = walk(fsys, ".", func(name string) error {
			if !IsPatch(name) {
				return nil
			}
			return read(name)
		})
	}
	if err != nil {
		c.problems.Add(diag.Pos{File: shownDir}, "cannot read this project: "+err.Error(), "name a folder that holds only the project")
		return newLayer(fsys, below) // a part of it would give errors that the whole does not have
	}
	return l
}

// readPatch reads at most one byte past the limit, which is enough for the parser to refuse it.
func readPatch(fsys fs.FS, name string) ([]byte, error) {
	if err := regularFile(fsys, name); err != nil {
		return nil, err
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, diag.MaxFileBytes+1))
}

// regularFile refuses a folder, and a pipe or device, which could block when opened.
func regularFile(fsys fs.FS, name string) error {
	info, err := fs.Stat(fsys, name)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	return err
}

// cause describes an error without the path, which the message already shows.
func cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	return err.Error()
}
