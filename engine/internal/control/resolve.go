package control

import (
	"fmt"
	"slices"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// mostAmendments is how many more params a start can be given while it waits.
const mostAmendments = 32

// resolve checks a message and fills in its order. It changes nothing else.
func (c *Client) resolve(order *render.Order, m *Message, frame render.Frame, room *parcel) error {
	if c.closed {
		return ErrClosed
	}
	if m.isPlainMove() {
		c.resolvePlainMove(order, m, room)
		return nil
	}
	g, err := grammarOf(m.Verb)
	if err == nil {
		err = g.checkCounts(m)
	}
	*order = render.Order{Client: c.number}
	if err == nil && m.At != nil {
		order.At, err = m.At.resolve(m.Verb)
		frame = someLine
	}
	switch {
	case err != nil:
	case m.Verb == Cue:
		order.Verb, order.Tag = render.Cue, canonicalID(m.Tag)
	case m.Verb == Cancel:
		order.Verb, order.Tag = render.Cancel, canonicalID(m.Tag)
	case m.Verb == Subscribe:
		err = c.resolveSubscription(order, m, room)
	case m.Verb == Unsubscribe:
		order.Verb, order.Tag = render.Subscribe, canonicalID(m.Tag)
	case m.Verb == Forecast:
		order.Verb = render.Foresee
		order.Foresight, err = m.Foresight.resolve()
	default:
		err = c.resolveAddressed(order, m, frame, room)
	}
	return err
}

func (c *Client) resolveAddressed(order *render.Order, m *Message, frame render.Frame, room *parcel) error {
	t, err := c.addressee(m, frame)
	if err != nil {
		return err
	}
	order.Target, order.ID, order.Event = t.kind, t.id, t.event
	switch m.Verb {
	case Start, Play:
		order.Verb, order.Settings = render.Start, room.take(len(m.Params))
		if m.Verb == Start && frame != render.Immediately {
			order.Settings = slices.Grow(order.Settings, min(len(t.cells), mostAmendments))
		}
		err = t.set(order.Settings, m.Params)
	case Set:
		order.Verb, order.Settings = render.Set, room.take(len(m.Params))
		err = t.set(order.Settings, m.Params)
	case Move:
		order.Verb, order.Settings = render.Set, room.take(len(m.Args))
		err = t.move(order.Settings, m.Args)
	case Send:
		order.Verb, order.Command = render.Send, m.Command
		order.Args, err = t.arguments(m.Command, m.Args)
	case Stop:
		order.Verb, order.Now = render.Stop, m.Now
		err = t.accepts(m.Verb, t.kind == render.Instance, "an instance")
	case Pause:
		order.Verb, err = render.Pause, t.acceptsAsEventDoes(m.Verb)
	case Resume:
		order.Verb, err = render.Resume, t.acceptsAsEventDoes(m.Verb)
	}
	return err
}

// addressee finds what a message is for: the instance that it starts, or whatever its ID names.
func (c *Client) addressee(m *Message, frame render.Frame) (target, error) {
	id := canonicalID(m.ID)
	switch {
	case m.Verb == Play:
		id = ""
	case m.Verb != Start:
		return c.target(id, frame)
	case isReserved(id):
		return target{}, fmt.Errorf("the ID %s is reserved, so pick another", show(id))
	}
	event, err := c.hub.catalog.event(m.Event)
	if err != nil {
		return target{}, err
	}
	return instanceOf(event, id), nil
}

func (c *Client) target(id string, frame render.Frame) (target, error) {
	if isReserved(id) {
		return c.hub.catalog.reservedTarget(id)
	}
	if event := c.hub.catalog.events[c.live.eventAt(id, frame)]; event != nil && !c.vouched {
		return instanceOf(event, id), nil
	}
	return target{kind: render.Instance, id: id, label: id}, nil
}

func (t *target) accepts(verb Verb, fits bool, needs string) error {
	if fits {
		return nil
	}
	return fmt.Errorf("%s needs %s, not %s", verb, needs, t.label)
}

func (t *target) acceptsAsEventDoes(verb Verb) error {
	return t.accepts(verb, t.kind == render.Instance || t.kind == render.Bus, "an instance or a bus")
}

func (t *target) set(settings []render.Setting, params []Param) error {
	for i, p := range params {
		index, cell := t.cells.Param(p.Name), &anyValue
		switch {
		case index >= 0:
			cell = &t.cells[index]
		case !t.unknown() || p.Name == "":
			return unknown("param", p.Name, t.label, paramNames(t.cells))
		}
		value, err := fit(p.Value, cell)
		if err != nil {
			return fmt.Errorf("%s of %s: %w", quoteIfNeeded(p.Name), t.label, err)
		}
		settings[i] = render.Setting{Name: p.Name, Cell: max(index, 0), Value: value}
	}
	return nil
}

var axes = builtinCells[program.CellX : program.CellZ+1]

// move sets the built-in position, even where an event's own param has taken one of its names.
func (t *target) move(settings []render.Setting, position []Value) error {
	if err := t.accepts(Move, t.kind == render.Instance || t.kind == render.Listener, "an instance or the listener"); err != nil {
		return err
	}
	for i, coordinate := range position {
		value, err := fit(coordinate, &axes[i])
		if err != nil {
			return fmt.Errorf("%s of %s: %w", axes[i].Name, t.label, err)
		}
		settings[i] = render.Setting{Cell: program.CellX + i, Value: value}
	}
	return nil
}

func (t *target) arguments(name string, args []Value) ([]program.Value, error) {
	cells, err := t.commandCells(name, len(args))
	if err != nil {
		return nil, err
	}
	values := make([]program.Value, len(args))
	for i, arg := range args {
		cell := &anyValue
		if cells != nil {
			cell = &cells[i]
		}
		if values[i], err = fit(arg, cell); err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i+1, signature(name, cells), err)
		}
	}
	return values, nil
}

// commandCells returns the arguments that a command declares, if count of them will do.
func (t *target) commandCells(name string, count int) (program.Cells, error) {
	if err := t.acceptsAsEventDoes(Send); err != nil {
		return nil, err
	}
	if Verb(name) == Start || Verb(name) == Stop {
		return nil, fmt.Errorf("%s is a message of its own, not a command to send", name)
	}
	if t.unknown() {
		if count > program.MaxArguments {
			return nil, fmt.Errorf("a command takes at most %d arguments, not %d", program.MaxArguments, count)
		}
		return nil, nil
	}
	index := t.event.Command(name)
	if index < 0 {
		return nil, unknown("command", name, t.label, commandNames(t.event))
	}
	cells := t.event.Commands[index].Args
	if count > len(cells) {
		return nil, fmt.Errorf("too many arguments for %s: got %d", signature(name, cells), count)
	}
	for _, cell := range cells[count:] {
		if cell.Required {
			return nil, fmt.Errorf("%s needs a value for %s", signature(name, cells), cell.Name)
		}
	}
	return cells, nil
}

func signature(command string, cells program.Cells) string {
	text := quoteIfNeeded(command) + "("
	for i, cell := range cells {
		if i > 0 {
			text += ", "
		}
		text += cell.Name
	}
	return text + ")"
}
