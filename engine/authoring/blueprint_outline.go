package authoring

import (
	"io/fs"
	"slices"
	"strconv"

	"burble/engine/internal/check"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

// Outline is what an editor shows of a project, beyond the [burble/engine.Description] that a game needs.
type Outline struct {
	Events         []Declaration        // the project's in the order in which they are written, then the library's
	Buses          []Declaration        // each before those that it feeds
	Snapshots      map[string][]Setting // by name
	Right, Forward [3]float64           // the listener's axes until it is turned
}

// Declaration outlines an event or a bus.
type Declaration struct {
	Name      string
	Location  Location // of the name; it has no File for a master that is not declared
	Gain      float64  // the constant that `on start` gives it, or 1
	Near, Far float64  // of its `distance`, or 0
	Soundless bool     // it has no `out`, and only plays others
	Sends     []string // to these buses
	Ducks     []Duck
	Tracks    []Track
}

// Duck is a `duck` line. Gain is linear, and times are in seconds.
type Duck struct {
	Under   string  `json:"under"`
	Gain    float64 `json:"gain"`
	Attack  float64 `json:"attack"`
	Hold    float64 `json:"hold"`
	Release float64 `json:"release"`
}

// Setting is one line of a snapshot.
type Setting struct {
	Bus   string  `json:"bus"`
	Param string  `json:"param"`
	Value float64 `json:"value"`
}

// Track is a track of a piece of music. One with `nearest` has the rest.
type Track struct {
	Name  string   `json:"name"`
	Axes  []string `json:"axes,omitempty"` // each dimension of its mood, as it is written
	Stems []Stem   `json:"stems,omitempty"`
}

// Stem is one of the things that a track with `nearest` may play.
type Stem struct {
	Label string    `json:"label"` // as it is written
	Mood  []float64 `json:"mood"`
}

// Outline lists what the project declares.
func (b *Blueprint) Outline() Outline {
	p := b.checked
	o := Outline{Snapshots: map[string][]Setting{}, Right: p.Settings.Right, Forward: p.Settings.Forward}
	for _, event := range p.Events {
		if event.Public() {
			o.Events = append(o.Events, b.declaration(event))
		}
	}
	for _, bus := range p.Buses {
		o.Buses = append(o.Buses, b.declaration(bus))
	}
	for _, snapshot := range p.Snapshots {
		for _, s := range snapshot.Settings {
			bus := p.Buses[s.Bus]
			o.Snapshots[snapshot.Name] = append(o.Snapshots[snapshot.Name], Setting{bus.Name, bus.Cells[s.Cell].Name, s.Value})
		}
	}
	return o
}

func (b *Blueprint) declaration(e *check.Event) Declaration {
	d := Declaration{Name: e.Name, Location: b.locate(e.Pos), Gain: 1, Soundless: len(e.Out) == 0}
	for _, statement := range e.Handlers[program.CommandStart] {
		if s, ok := statement.(check.Assign); ok && s.Cell == program.CellGain && s.Value.Kind == check.Constant {
			d.Gain = s.Value.Value.Number
		}
	}
	if e.Distance != nil {
		d.Near, d.Far = e.Distance.Near, e.Distance.Far
	}
	for _, send := range e.Sends {
		d.Sends = append(d.Sends, b.checked.Buses[send.Bus].Name)
	}
	for _, duck := range e.Ducks {
		d.Ducks = append(d.Ducks, Duck{b.checked.Buses[duck.Under].Name, duck.Gain, duck.Attack, duck.Hold, duck.Release})
	}
	if e.Piece != nil {
		d.Tracks = b.tracks(e, d.Location)
	}
	return d
}

func (b *Blueprint) tracks(e *check.Event, at Location) (tracks []Track) {
	var block *syntax.Sketch
	for _, from := range e.Piece.Score.Tracks {
		track := Track{Name: from.Name}
		if len(from.Mood) > 0 {
			if block == nil {
				block = sketchNamed(syntax.NewOutline(b.textAt(at)).Statements, "event", e.Name)
			}
			written := sketchNamed(block.Body, "track", from.Name)
			track.Axes = moodAxes(written.Tokens, len(from.Mood))
			for i, stem := range from.Stems {
				label := "stem " + strconv.Itoa(i+1)
				if lines := slices.DeleteFunc(slices.Clone(written.Body), isSignalSketch); len(lines) == len(from.Stems) {
					label = spell(tokensBefore(lines[i].Tokens, "is"))
				}
				track.Stems = append(track.Stems, Stem{label, slices.Clone(stem.Mood)})
			}
		}
		tracks = append(tracks, track)
	}
	return tracks
}

func (b *Blueprint) textAt(at Location) string {
	if at.Builtin != "" {
		return at.Builtin
	}
	text, _ := fs.ReadFile(b.draft.FS(), at.File) // if it has gone, nothing is found in it
	return syntax.Decode(text)
}

// moodAxes gives the items of the list after `nearest`. A mood that is no written list has its dimensions numbered.
func moodAxes(track []syntax.Token, dimensions int) (axes []string) {
	rest := track[slices.IndexFunc(track, func(t syntax.Token) bool { return t.Index > 1 && t.Text == "nearest" })+1:]
	mood := spell(tokensBefore(rest, "at", "fade", "margin", "plays", "gain", "fixed"))
	for len(rest) > 0 && (rest[0].Text == "[" && axes == nil || rest[0].Text == ",") {
		item := tokensBefore(rest[1:], ",")
		if rest = rest[1+len(item):]; len(item) > 0 {
			axes = append(axes, spell(item))
		}
	}
	if len(axes) == dimensions {
		return axes
	} else if dimensions == 1 {
		return []string{mood}
	}
	axes = nil
	for i := range dimensions {
		axes = append(axes, "mood["+strconv.Itoa(i)+"]")
	}
	return axes
}
