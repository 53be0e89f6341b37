package engine

import (
	"maps"
	"math"
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/control"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// Description lists what a project offers to a game. Events are in the order of their names.
type Description struct {
	Events    []EventInfo    `json:"events"`
	Globals   []ParamInfo    `json:"globals"`
	Buses     []EventInfo    `json:"buses"`
	Snapshots []SnapshotInfo `json:"snapshots"`
}

// EventInfo describes an event or a bus. Params leaves out those that all have, such as gain.
type EventInfo struct {
	Name     string        `json:"name"`
	Doc      string        `json:"doc,omitempty"`
	File     string        `json:"file,omitempty"` // within the project, or the library
	Library  bool          `json:"library"`        // built in, not the project's own
	Oneshot  bool          `json:"oneshot"`
	Bus      string        `json:"bus,omitempty"` // where it sounds, if it says
	Params   []ParamInfo   `json:"params"`
	Commands []CommandInfo `json:"commands"`

	Piece    bool          `json:"piece,omitempty"` // it has a musical clock of its own
	Sections []SectionInfo `json:"sections,omitempty"`
	Tracks   []TrackInfo   `json:"tracks,omitempty"`
}

// SectionInfo describes a section of a piece of music.
type SectionInfo struct {
	Name        string  `json:"name"`
	Bars        float64 `json:"bars"`
	BeatsPerBar int     `json:"beats_per_bar"`
	BeatUnit    int     `json:"beat_unit"`
	Transition  bool    `json:"transition"` // it is played on the way between two others
	Ending      bool    `json:"ending"`
}

// TrackInfo describes a track of a piece of music.
type TrackInfo struct {
	Name string `json:"name"`
}

// ParamInfo describes a param, or an argument of a command. Numbers are in the base unit: a param
// written in kHz has the Unit Hz, and one written in dB, st or % holds a linear factor.
type ParamInfo struct {
	Name     string   `json:"name"`
	Doc      string   `json:"doc,omitempty"`
	Unit     string   `json:"unit,omitempty"` // Hz, s, dB, st, %, beats or bars
	Default  Value    `json:"default"`        // also tells whether it holds text
	Required bool     `json:"required,omitempty"`
	Min      *float64 `json:"min,omitempty"` // nil if there is no range
	Max      *float64 `json:"max,omitempty"`
	Choices  []string `json:"choices,omitempty"`
}

// CommandInfo describes a command that can be sent to an instance or a bus.
type CommandInfo struct {
	Name string      `json:"name"`
	Doc  string      `json:"doc,omitempty"`
	Args []ParamInfo `json:"args"`
}

// SnapshotInfo describes a snapshot.
type SnapshotInfo struct {
	Name string  `json:"name"`
	Doc  string  `json:"doc,omitempty"`
	Fade float64 `json:"fade"` // seconds
}

// Describe lists the project's events, with those of the library that it does not shadow.
func (p *Project) Describe() Description {
	d := Description{Events: []EventInfo{}, Globals: paramInfos(p.checked.Globals, true), Snapshots: []SnapshotInfo{}}
	byName := map[string]*check.Event{}
	for _, event := range p.checked.Events {
		if event.Public() && (byName[event.Name] == nil || !event.Library) {
			byName[event.Name] = event
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		d.Events = append(d.Events, p.eventInfo(byName[name]))
	}
	for _, bus := range p.checked.Buses {
		d.Buses = append(d.Buses, p.eventInfo(bus))
	}
	for _, s := range p.checked.Snapshots {
		d.Snapshots = append(d.Snapshots, SnapshotInfo{Name: s.Name, Doc: s.Doc, Fade: s.Fade})
	}
	return d
}

// Event describes one event. If there is none of that name, the error offers the nearest.
func (p *Project) Event(name string) (EventInfo, error) {
	var names []string
	for _, event := range p.Describe().Events {
		if event.Name == name {
			return event, nil
		}
		names = append(names, event.Name)
	}
	return EventInfo{}, control.UnknownEvent(name, names)
}

func (p *Project) eventInfo(d *check.Event) EventInfo {
	info := EventInfo{
		Name: d.Name, Doc: d.Doc, File: d.File, Library: d.Library, Oneshot: d.Oneshot,
		Params: paramInfos(d.Cells[program.BuiltinCells:], true), Commands: []CommandInfo{},
	}
	if d.Bus != program.InheritBus {
		info.Bus = p.checked.Buses[d.Bus].Name
	}
	for _, c := range d.Commands[program.BuiltinCommands:] {
		info.Commands = append(info.Commands, CommandInfo{Name: c.Name, Doc: c.Doc, Args: paramInfos(c.Args, false)})
	}
	if d.Piece != nil {
		info.addMusic(&d.Piece.Score)
	}
	return info
}

func (info *EventInfo) addMusic(score *music.Score) {
	info.Piece = true
	for _, s := range score.Sections {
		info.Sections = append(info.Sections, SectionInfo{
			Name: s.Name, Bars: float64(s.Length) / float64(s.Meter.Bar()), BeatsPerBar: s.Meter.Beats, BeatUnit: s.Meter.Unit,
			Transition: s.Transition, Ending: s.Ending,
		})
	}
	for _, track := range score.Tracks {
		info.Tracks = append(info.Tracks, TrackInfo{Name: track.Name})
	}
}

func paramInfos(cells program.Cells, paramsOnly bool) []ParamInfo {
	infos := []ParamInfo{}
	for _, c := range cells {
		if paramsOnly && !c.Param {
			continue
		}
		info := ParamInfo{
			Name: c.Name, Doc: c.Doc, Unit: c.Unit.String(), Default: control.ValueOf(c.Default),
			Required: c.Required, Choices: slices.Clone(c.Choices),
		}
		if !c.Default.IsText && c.Min < c.Max && !math.IsInf(c.Max-c.Min, 0) {
			info.Min, info.Max = &c.Min, &c.Max
		}
		infos = append(infos, info)
	}
	return infos
}
