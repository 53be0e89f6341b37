// Package watch loads a project again whenever its patches, samples or MIDI files are saved.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"burble/engine"
)

const (
	// quiet is how long the files must rest before a load. It spans the steps of one save.
	quiet = 30 * time.Millisecond
	// patience bounds the wait while something, such as a recorder, writes without rest.
	patience = time.Second
)

// Project watches the patch file or folder at path until ctx ends. After each save it calls loaded
// from its own goroutine, with the new project or with what is wrong. It returns once the watch is
// in place. The built-in library, "", needs none.
//
// Changes to the files named in ignore, such as a recording in progress, cause no load.
func Project(ctx context.Context, path string, loaded func(*engine.Project, error), ignore ...string) error {
	return Saves(ctx, path, func(err error) {
		if err != nil {
			loaded(nil, err)
		}
		loaded(engine.Load(path))
	}, ignore...)
}

// Saves is Project for a caller that does its own loading. An error says that some of the project
// is no longer watched.
func Saves(ctx context.Context, path string, saved func(error), ignore ...string) error {
	if path == "" {
		return nil
	}
	w, err := newWatcher(path, ignore)
	if err != nil {
		return fmt.Errorf("cannot watch %s for changes: %w", path, err)
	}
	go func() {
		defer w.events.Close()
		for w.awaitSave(ctx) {
			err := w.addFolders()
			if err != nil {
				err = fmt.Errorf("cannot watch all of %s for changes: %w", path, err)
			}
			saved(err)
		}
	}()
	return nil
}

type watcher struct {
	events  *fsnotify.Watcher
	root    string
	only    string // the patch, if the project is one file
	ignore  []string
	folders map[string]bool
}

func newWatcher(path string, ignore []string) (*watcher, error) {
	w := &watcher{root: resolve(path)}
	info, err := os.Stat(w.root)
	if err != nil {
		return nil, err
	}
	// Folders are watched, never files, so that a save by renaming is seen too.
	if !info.IsDir() {
		w.root, w.only = filepath.Dir(w.root), w.root
	}
	for _, name := range ignore {
		w.ignore = append(w.ignore, filepath.Join(resolve(filepath.Dir(name)), filepath.Base(name)))
	}
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return nil, err
	}
	if err := w.addFolders(); err != nil {
		w.events.Close()
		return nil, err
	}
	return w, nil
}

// resolve returns the name that events will carry for a path.
func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

// mostFolders bounds the walk, since a lone patch may lie in a home folder with thousands below it.
const mostFolders = 1000

func (w *watcher) addFolders() error {
	w.folders = map[string]bool{}
	return filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil // loading reports what cannot be read, if it matters
		case path != w.root && engine.IsHidden(entry.Name()):
			return filepath.SkipDir
		case w.only != "" && len(w.folders) == mostFolders:
			return filepath.SkipAll
		}
		w.folders[path] = true
		if err := w.events.Add(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	})
}

// awaitSave returns true once something has changed and come to rest, and false when ctx ends.
func (w *watcher) awaitSave(ctx context.Context) bool {
	var rested, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-rested:
			return true
		case <-overdue:
			return true
		case <-w.events.Errors: // events were lost, so anything may have changed
		case event := <-w.events.Events:
			if !w.matters(event) {
				continue
			}
		}
		rested = time.After(quiet)
		if overdue == nil {
			overdue = time.After(patience)
		}
	}
}

func (w *watcher) matters(event fsnotify.Event) bool {
	name := event.Name
	switch {
	case event.Op == fsnotify.Chmod || slices.Contains(w.ignore, name):
		return false
	case name == w.only:
		return true
	case engine.IsHidden(filepath.Base(name)):
		return false
	case w.folders[name]:
		return !event.Has(fsnotify.Write) // Windows reports a write to a folder for any file in it
	case engine.IsPatch(name):
		return w.only == ""
	case engine.IsAsset(name):
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
