package render

import (
	"slices"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

// Stage is a project with the memory that the audio thread needs to play it. One renderer may go
// over to it, once.
type Stage struct {
	project   *program.Project
	events    []eventState
	buses     []*instance
	byName    map[string]*eventState
	busIndex  map[string]int
	snapshots map[string]int
	watched   program.Reads // by any event

	globals      []cell
	globalTexts  []string
	globalsUntil Frame // they glide until then
	intensities  []cell
	blends       [][]blend // for each bus
}

// eventState is an event or a bus, with what its instances share.
type eventState struct {
	*program.Event
	stage     *Stage
	ports     int
	watches   bool          // it has a `when`, or a row that a formula computes
	watched   program.Reads // what those read
	readsPose bool          // its signals read a built-in cell
	plain     bool          // it is a bus with no effects or sends
	running   stages        // the stage that runs on every block, if it has anything to do
	crowds    *crowd
	decks     []deck
	natives   *natives

	oldest, newest     *instance
	alive              int
	cooledAt, playedAt Frame
	plays              uint64     // on the frame playedAt
	asChild            blockCount // the `play`s of it by handlers and notes

	expense   expense
	standings [2]standing // of a bus, in each of the desk's states
}

// Prepare makes a stage, away from the audio thread.
func Prepare(p *program.Project) *Stage {
	s := &Stage{
		project: p, events: make([]eventState, len(p.Events)), byName: map[string]*eventState{},
		busIndex: map[string]int{}, snapshots: map[string]int{},
		intensities: make([]cell, len(p.Snapshots)), blends: make([][]blend, len(p.Buses)),
	}
	for i, event := range p.Events {
		s.events[i] = s.stateOf(event)
		s.byName[event.Name] = &s.events[i]
	}
	for i, event := range p.Buses {
		state := s.stateOf(event)
		state.ports, s.busIndex[event.Name] = 1, i
		s.buses = append(s.buses, &instance{event: &state, bus: &busState{reach: 1, ducked: 1, ducks: make([]duck, len(event.Ducks))}})
		for _, declared := range event.Ducks {
			s.buses[declared.Under].bus.watched = true
		}
	}
	for _, global := range p.Globals {
		s.globals, s.globalTexts = append(s.globals, cell{glide: glide{target: global.Default.Number}}), append(s.globalTexts, global.Default.Text)
	}
	for i, snapshot := range p.Snapshots {
		s.snapshots[snapshot.Name] = i
		for _, setting := range snapshot.Settings {
			pitch := p.Buses[setting.Bus].Cells[setting.Cell].Unit == quantity.Hertz
			s.blends[setting.Bus] = append(s.blends[setting.Bus], blend{i, setting.Cell, setting.Value, pitch})
		}
	}
	return s
}

func (s *Stage) stateOf(event *program.Event) eventState {
	e := eventState{Event: event, stage: s, ports: event.Ports, decks: make([]deck, len(event.Decks)), natives: new(natives)}
	e.watches = len(event.Whens)+len(event.Derived) > 0
	e.readsPose = slices.ContainsFunc(event.CellRows, func(s program.Source) bool { return s.Index < program.BuiltinCells })
	if e.plain = isPlain(event); len(event.Stages[program.StageRunning].Ops)+len(event.Stages[program.StageRunning].Ramps) > 0 {
		e.running = always
	}
	for _, when := range event.Whens {
		if e.watched |= when.Condition.Reads; when.Risen != 0 {
			e.watched |= program.ReadsSignals
		}
	}
	for _, derived := range event.Derived {
		e.watched |= derived.Formula.Reads
	}
	s.watched |= e.watched
	return e
}

func (s *Stage) master() *instance { return s.buses[len(s.buses)-1] }

// current returns the event that now goes by an event's name, or nil.
func (s *Stage) current(event *program.Event) *eventState {
	if event.Index < len(s.events) && s.events[event.Index].Event == event {
		return &s.events[event.Index]
	}
	return s.byName[event.Name]
}

// busNamed returns a bus that is running, or nil.
func (s *Stage) busNamed(name string) *instance {
	if index, known := s.busIndex[name]; known && s.buses[index].group != nil {
		return s.buses[index]
	}
	return nil
}
