package authoring

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"burble/engine"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/control"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
	"burble/engine/internal/unit"
)

// cast is a project cut down to one event or bus, its star, and the events that the star plays. The
// other buses only pass their sound on. It shares its nodes with the whole project, so changes none.
type cast struct {
	check.Project
	star  *check.Event
	isBus bool
	rate  int
}

// Names that no patch can declare.
const (
	starName  = "(star)"
	noiseName = "(noise)"
)

func (b *Blueprint) cast(name string, rate int) (*cast, error) {
	original, isBus, err := b.find(name)
	if err != nil {
		return nil, err
	}
	const lowestRate, highestRate = 8000, 384000
	if rate = cmp.Or(rate, engine.DefaultRate); rate < lowestRate || rate > highestRate {
		return nil, fmt.Errorf("a sample rate of %d Hz is not possible", rate)
	}
	c := &cast{Project: check.Project{Settings: b.checked.Settings, Globals: b.checked.Globals}, star: new(*original), isBus: isBus, rate: rate}
	c.Settings.Voices = program.MaxVoices
	played := map[int]bool{}
	findPlayed(original, played)
	for _, event := range b.checked.Events {
		if !played[event.Index] {
			event = extra(fmt.Sprintf("(%d)", event.Index), event.Index, program.InstanceCells())
		}
		c.Events = append(c.Events, event)
	}
	for _, bus := range b.checked.Buses {
		c.addBus(bus.Name)
	}
	c.star.Original, c.star.Ducks = nil, nil
	if isBus {
		c.star.Bus, c.Buses[original.Index] = program.InheritBus, c.star
	} else {
		c.star.Name, c.star.Index, c.star.Limit, c.star.Cooldown = starName, len(c.Events), program.DefaultLimit, 0
		c.Events = append(c.Events, c.star)
	}
	return c, nil
}

// extra makes an event that does nothing.
func extra(name string, index int, cells program.Cells) *check.Event {
	return &check.Event{Index: index, Handlers: make([][]check.Statement, program.BuiltinCommands), Declaration: program.Declaration{
		Name: name, Cells: cells, Commands: make([]program.Command, program.BuiltinCommands), Bus: program.InheritBus, Limit: 1,
	}}
}

func (c *cast) addBus(name string) int {
	bus := extra(name, len(c.Buses), program.BusCells())
	bus.Out = []*check.Node{{Kind: check.Input}, {Kind: check.Input, Index: 1}}
	c.Buses = append(c.Buses, bus)
	return bus.Index
}

// addNoise adds an event that plays into the star, which is a bus.
func (c *cast) addNoise() {
	noise := extra(noiseName, len(c.Events), program.InstanceCells())
	noise.Bus, noise.Out = c.star.Index, []*check.Node{applied("*", applied("noise"), constantNode(0.25))}
	c.Events = append(c.Events, noise)
}

func applied(name string, inputs ...*check.Node) *check.Node {
	return &check.Node{Kind: check.Apply, Unit: unit.Lookup(name), Inputs: inputs}
}

func constantNode(x float64) *check.Node {
	return &check.Node{Kind: check.Constant, Value: program.Number(x)}
}

// findPlayed marks the indexes of the events that one may start, at any remove.
func findPlayed(e *check.Event, played map[int]bool) {
	mark := func(child *check.Event) {
		if !played[child.Index] {
			played[child.Index] = true
			findPlayed(child, played)
		}
	}
	bodies := slices.Clone(e.Handlers)
	for _, watch := range slices.Concat(e.Whens, e.Everys) {
		bodies = append(bodies, watch.Body)
	}
	if e.Piece != nil {
		bodies = append(bodies, e.Piece.Instruments...)
		for _, clip := range e.Piece.Clips {
			mark(clip)
		}
	}
	for i := 0; i < len(bodies); i++ {
		for _, s := range bodies[i] {
			if play, ok := s.(check.Play); ok {
				mark(play.Event)
			}
			bodies = append(bodies, compile.Bodies(s)...)
		}
	}
}

// rehearsal plays a cast on a renderer of its own, as fast as it is asked to.
type rehearsal struct {
	*render.Renderer
	client *control.Client
	block  [2 * render.Block]float32
}

// rehearse compiles the cast, and gives play a way to begin it as often as it likes.
func (c *cast) rehearse(play func(begin func() (*rehearsal, error)) error) error {
	store := audiofile.NewStore(c.rate, true)
	defer store.Close()
	compiled, problems := compile.Project(&c.Project, c.rate, store)
	if err := problems.Err(); err != nil {
		return err
	}
	var last *rehearsal
	end := func() {
		if last != nil {
			last.Close()
		}
		last = nil
	}
	defer end()
	return play(func() (*rehearsal, error) {
		end()
		r := &rehearsal{}
		var err error
		if r.Renderer, err = render.New(compiled, render.Config{Threads: 1, Limits: rehearsalLimits(), Drain: r.dropNotices}); err != nil {
			return nil, err
		}
		r.client, last = control.NewHub(compiled, r.Submit, true).Shared(), r
		return r, nil
	})
}

// rehearsalLimits are smaller than a game's, so that a renderer is quick to make.
func rehearsalLimits() render.Limits {
	l := render.DefaultLimits()
	l.Instances, l.Groups, l.Texts, l.Timers, l.Arguments, l.Waiting, l.Starts, l.Notices = 2048, 1024, 4096, 4096, 512, 1024, 1024, 1024
	return l
}

func (r *rehearsal) dropNotices() {
	var notice render.Notice
	for r.Notice(&notice) {
	}
}

func (r *rehearsal) apply(frame render.Frame, messages ...engine.Message) error {
	return errors.Join(r.client.Apply(frame, messages)...)
}
