// Package compile turns checked graphs into programs. It picks each signal's rate, fuses kernels,
// and gives out rows and wires as a compiler gives out registers.
package compile

import (
	"fmt"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// compiler holds what the events of a project share.
type compiler struct {
	project  *program.Project
	store    *audiofile.Store
	banks    map[bankKey]*program.Bank
	waves    map[wavesKey][][]float32
	steps    int // of all formulas
	problems diag.List
}

// overLimit is the panic that leaves a project which is too large.
type overLimit struct{}

// Project compiles a project for a sample rate, and loads its sounds. The result is nil if the list
// holds an error.
func Project(checked *check.Project, rate int, store *audiofile.Store) (project *program.Project, problems diag.List) {
	c := &compiler{store: store, banks: map[bankKey]*program.Bank{}, waves: map[wavesKey][][]float32{}}
	defer func() {
		if failure := recover(); failure == (overLimit{}) {
			problems = c.problems
		} else if failure != nil {
			panic(failure)
		}
	}()
	c.project = &program.Project{
		Rate: rate, Settings: checked.Settings, Globals: checked.Globals, Snapshots: checked.Snapshots,
		Events: declare(checked.Events, false), Buses: declare(checked.Buses, true),
	}
	for i, event := range checked.Events {
		if event.Original != nil {
			c.libraryEvent(event, c.project.Events[i])
		} else {
			c.event(event, c.project.Events[i])
		}
	}
	for i, bus := range checked.Buses {
		c.event(bus, c.project.Buses[i])
	}
	if c.problems.Sort(); c.problems.Err() != nil {
		return nil, c.problems
	}
	for i, event := range checked.Events {
		c.measureClips(event.Piece, c.project.Events[i].Piece)
	}
	return c.project, c.problems
}

// declare makes all the events first, so that a handler can point to any of them.
func declare(checked []*check.Event, buses bool) []*program.Event {
	events := make([]*program.Event, len(checked))
	for i, event := range checked {
		events[i] = &program.Event{Declaration: event.Declaration, Index: i, IsBus: buses}
	}
	return events
}

func (c *compiler) event(checked *check.Event, event *program.Event) {
	g := newGraph(c, checked, event)
	channels := make([]unit.Signal, len(checked.Out))
	for i, node := range checked.Out {
		channels[i] = g.signal(node)
	}
	outputs := g.mixes(channels)
	g.logic()
	g.piece()
	g.closeCycles()
	event.Dies, event.DiesStopped = g.dies(channels, false), g.dies(channels, true)
	g.emit(outputs)

	if event.Wires > program.MaxWires {
		c.problems.Add(checked.Pos, fmt.Sprintf("`%s` holds %d signals at once, and the limit is %d", event.Name, event.Wires, program.MaxWires),
			"use shorter lists, or part it into events that it plays")
	}
	if len(event.Initial) > program.MaxRows {
		c.problems.Add(checked.Pos, fmt.Sprintf("`%s` keeps %d values for each voice, and the limit is %d", event.Name, len(event.Initial), program.MaxRows),
			"use shorter lists, or part it into events that it plays")
	}
	g.checkDelayMemory()
	event.Layout = layoutOf(event)
}
