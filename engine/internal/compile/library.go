package compile

import (
	"sync"

	"burble/engine/internal/check"
	"burble/engine/internal/program"
)

// libraryKey is all that the program of a library event depends on.
type libraryKey struct {
	original *check.Event
	rate     int
	settings program.Settings
}

// mostKept bounds the library's programs, which a process that tries many rates or settings would pile up.
const mostKept = 1024

var library = struct {
	sync.Mutex
	programs map[libraryKey]*program.Event
}{programs: map[libraryKey]*program.Event{}}

// libraryEvent compiles an event that is the same in every project, once for the process.
func (c *compiler) libraryEvent(checked *check.Event, event *program.Event) {
	library.Lock()
	defer library.Unlock()
	key := libraryKey{checked.Original, c.project.Rate, c.project.Settings}
	if known := library.programs[key]; known != nil {
		index := event.Index
		*event = *known
		event.Index, event.Name, event.Unlisted = index, checked.Name, checked.Unlisted
		return
	}
	problems := len(c.problems)
	if c.event(checked, event); len(c.problems) > problems || c.problems.Full() {
		return
	}
	if len(library.programs) == mostKept {
		clear(library.programs)
	}
	library.programs[key] = new(*event)
}
