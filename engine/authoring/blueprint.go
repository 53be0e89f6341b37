package authoring

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"burble/engine/internal/check"
	"burble/engine/internal/control"
	"burble/engine/internal/diag"
	"burble/patches"
)

// Blueprint is a project with no errors, laid open: what it declares and where, and the graph of each
// event. It never changes, and any goroutine may use it. Where a method takes an event's name, it
// also takes "bus.NAME".
type Blueprint struct {
	draft   Draft
	checked *check.Project
}

// ownFolder comes before the project's files in positions, to tell them from the library's.
const ownFolder = "project"

// Blueprint checks the draft. [Draft.Problems] says where its errors are.
func (d Draft) Blueprint() (*Blueprint, error) {
	checked, problems := check.Load(d.FS(), d.Only, patches.Library, ownFolder)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return &Blueprint{d, checked}, nil
}

func (b *Blueprint) find(name string) (event *check.Event, isBus bool, err error) {
	events := b.checked.Events
	if name, isBus = strings.CutPrefix(name, "bus."); isBus {
		events = b.checked.Buses
	}
	var names []string
	for _, event := range events {
		if event.Public() && event.Name == name {
			return event, isBus, nil
		} else if event.Public() {
			names = append(names, event.Name)
		}
	}
	if isBus {
		return nil, true, fmt.Errorf("there is no bus %q", name)
	}
	return nil, false, control.UnknownEvent(name, names)
}

// locate gives the token at a place. What the compiler made up has no File.
func (b *Blueprint) locate(pos diag.Pos) Location {
	file, own := strings.CutPrefix(filepath.ToSlash(pos.File), ownFolder+"/")
	if pos.File = file; pos.Line == 0 {
		return Location{}
	}
	at := Location{File: file, Range: b.draft.rangeAt(pos)}
	if !own {
		text, _ := fs.ReadFile(patches.Library, strings.TrimPrefix(file, "library/")) // a built-in def's nodes are placed at its call
		at.Builtin = string(text)
	}
	return at
}
