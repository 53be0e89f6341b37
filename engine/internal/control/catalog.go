package control

import (
	"slices"
	"strings"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// The reserved IDs.
const (
	listenerID     = "listener"
	globalID       = "global"
	busPrefix      = "bus."
	snapshotPrefix = "snapshot."
)

// target is what an ID names.
type target struct {
	kind  render.Target
	id    string         // as the renderer knows it
	label string         // as a refusal calls it
	event *program.Event // an event or a bus; nil for the rest, and for an unknown instance
	cells program.Cells
}

func (t *target) unknown() bool { return t.kind == render.Instance && t.event == nil }

// catalog indexes a project by the names that messages use.
type catalog struct {
	// The last event that was asked for in vain, since a game repeats its mistake on every frame.
	missingName string
	missing     error

	events      map[string]*program.Event
	reserved    map[string]target
	eventNames  []string
	reservedIDs []string
}

func newCatalog(p *program.Project) *catalog {
	c := &catalog{events: map[string]*program.Event{}, reserved: map[string]target{}}
	for _, event := range p.Events {
		if !event.Public() {
			continue
		}
		if other := c.events[event.Name]; other == nil {
			c.eventNames = append(c.eventNames, event.Name)
		} else if !other.Library {
			continue // the project's own names shadow the library's
		}
		c.events[event.Name] = event
	}
	slices.Sort(c.eventNames)

	reserve := func(id string, t target) {
		t.label = id
		c.reserved[id] = t
		c.reservedIDs = append(c.reservedIDs, id)
	}
	reserve(listenerID, target{kind: render.Listener, cells: program.ListenerCells()})
	reserve(globalID, target{kind: render.Globals, cells: p.Globals})
	for _, bus := range p.Buses {
		reserve(busPrefix+bus.Name, target{kind: render.Bus, id: bus.Name, event: bus, cells: bus.Cells})
	}
	intensity := program.Cells{program.NewParam("intensity", "", 0)}
	for _, snapshot := range p.Snapshots {
		reserve(snapshotPrefix+snapshot.Name, target{kind: render.Snapshot, id: snapshot.Name, cells: intensity})
	}
	return c
}

func isReserved(id string) bool {
	return id == listenerID || id == globalID || strings.HasPrefix(id, busPrefix) || strings.HasPrefix(id, snapshotPrefix)
}

func (c *catalog) event(name string) (*program.Event, error) {
	if event := c.events[name]; event != nil {
		return event, nil
	}
	if c.missing == nil || c.missingName != name {
		c.missingName, c.missing = name, UnknownEvent(name, c.eventNames)
	}
	return nil, c.missing
}

// UnknownEvent is the refusal of a name that is not among the known ones.
func UnknownEvent(name string, known []string) error { return unknown("event", name, "", known) }

func (c *catalog) reservedTarget(id string) (target, error) {
	if t, ok := c.reserved[id]; ok {
		return t, nil
	}
	kind, name, _ := strings.Cut(id, ".")
	var names []string
	for _, other := range c.reservedIDs {
		if name, ok := strings.CutPrefix(other, kind+"."); ok {
			names = append(names, name)
		}
	}
	return target{}, unknown(kind, name, "", names)
}

func instanceOf(event *program.Event, id string) target {
	return target{kind: render.Instance, id: id, label: event.Name, event: event, cells: event.Cells}
}

// paramNames lists the params that messages can set.
func paramNames(cells program.Cells) []string {
	var names []string
	for i, cell := range cells {
		if cells.Param(cell.Name) == i {
			names = append(names, cell.Name)
		}
	}
	return names
}

func commandNames(event *program.Event) []string {
	var names []string
	if event != nil {
		for _, command := range event.Commands[min(program.BuiltinCommands, len(event.Commands)):] {
			names = append(names, command.Name)
		}
	}
	return names
}
