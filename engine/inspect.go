package engine

import (
	"context"
	"slices"
	"strings"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

// Inspection is a Census in the depth that a mixer or a debugger needs.
type Inspection struct {
	Frame     int64
	Instances []InstanceDetail
	Buses     []BusDetail
	Pieces    []PieceDetail
	Loads     []EventLoad // since the last inspection that had instances

	Listener  [3]float64
	Globals   []Param
	Snapshots []Param // their intensities
}

// InstanceDetail describes an instance. A start that is waiting has neither a Serial nor Params.
type InstanceDetail struct {
	InstanceStatus
	Serial int64   // no other instance of the engine has the same
	Params []Param // gain and the event's own, as they were last set
}

// BusDetail describes a bus.
type BusDetail struct {
	BusStatus
	Params   []Param // gain and its own, as they were last set
	Duck     float64 // the gain that ducking leaves it
	Silenced bool    // by Monitor
}

// PieceDetail describes a piece of music.
type PieceDetail struct {
	PieceStatus
	Tracks  []TrackStatus
	Waiting []Wait
}

// TrackStatus describes a track of a piece.
type TrackStatus struct {
	Name  string    `json:"name"`
	Level float64   `json:"level"` // the peak of what plays into it, before its effects and gain
	Gain  float64   `json:"gain"`
	Mood  []float64 `json:"mood"` // that its `nearest` gives now
	Stem  int       `json:"stem"` // the index of the one that plays, or -1
}

// Wait is a message or a step of a handler that waits for a line of a piece's grid.
type Wait struct {
	What    string  `json:"what"` // a few words, such as "play laser"
	Seconds float64 `json:"seconds"`
}

// EventLoad is what an event or a bus costs.
type EventLoad struct {
	Event     string  `json:"event"` // or "bus.NAME"
	Instances int     `json:"instances"`
	Voices    int     `json:"voices"` // of those, that are being rendered
	Share     float64 `json:"load"`   // of one core
}

// Inspect waits for the next block, as Census does. Instances and Loads are left out unless instances
// is set. Tracks are metered and events are timed only for a few seconds after each call, so the
// first finds those at 0.
func (e *Engine) Inspect(ctx context.Context, instances bool) (Inspection, error) {
	e.censusMu.Lock()
	defer e.censusMu.Unlock()
	c, err := e.awaitCensus(ctx, func() { e.renderer.RequestInspection(e.inspected, instances) })
	if e.inspected = c; err != nil {
		return Inspection{}, err
	}
	plain := censusOf(c)
	found := Inspection{
		Frame: plain.Frame, Instances: make([]InstanceDetail, len(plain.Instances)),
		Listener: c.Listener, Globals: paramsOf(c.Globals), Snapshots: paramsOf(c.Snapshots),
	}
	for i, in := range plain.Instances {
		if found.Instances[i].InstanceStatus = in; i < len(c.Serials) {
			found.Instances[i].Serial, found.Instances[i].Params = int64(c.Serials[i]), paramsOf(c.InstanceParams[i])
		}
	}
	for i, bus := range c.BusDetails[:min(len(c.BusDetails), len(plain.Buses))] {
		found.Buses = append(found.Buses, BusDetail{plain.Buses[i], paramsOf(bus.Params), bus.Duck, bus.Silenced})
	}
	for i, piece := range plain.Pieces {
		found.Pieces = append(found.Pieces, pieceDetail(piece, c.PieceDetails[i]))
	}
	for _, load := range c.Loads {
		if load.IsBus {
			load.Name = "bus." + load.Name
		}
		found.Loads = append(found.Loads, EventLoad{load.Name, load.Instances, load.Voices, load.Share})
	}
	return found, nil
}

func paramsOf(settings []render.Setting) []Param {
	params := make([]Param, len(settings))
	for i, s := range settings {
		params[i] = Param{Name: s.Name, Value: control.ValueOf(s.Value)}
	}
	return params
}

func pieceDetail(status PieceStatus, from render.PieceDetail) PieceDetail {
	piece := PieceDetail{PieceStatus: status}
	for _, t := range from.Tracks {
		piece.Tracks = append(piece.Tracks, TrackStatus{t.Name, t.Level, t.Gain, slices.Clone(t.Mood), t.Stem})
	}
	for _, w := range from.Waits {
		words := []string{string(control.VerbOf(&render.Notice{Verb: w.Verb, ID: w.ID})), w.ID, w.Name}
		switch {
		case w.Step && w.Name != "":
			words = []string{"play", w.Name, "from", w.Event}
		case w.Step:
			words = []string{"a handler of", w.Event}
		case w.Verb == render.Start:
			words[2] = w.Event
		}
		piece.Waiting = append(piece.Waiting, Wait{strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "), w.Seconds})
	}
	return piece
}

// Monitor mutes and solos buses, as on a mixing desk, in place of those before. It changes only what
// is heard: params, ducking and the choice of voices stay as the game has them. A soloed bus is heard
// with all that feeds it, and through all that it feeds. Unknown names are passed over.
func (e *Engine) Monitor(muted, soloed []string) {
	e.renderer.Monitor(render.Monitoring{Muted: slices.Clone(muted), Soloed: slices.Clone(soloed)})
}

// Tap copies the sound of a bus, after its gain. One goroutine at a time may read it.
type Tap struct {
	engine *Engine
	tap    *render.Tap
}

// Tap starts to copy a bus, which is silent while the project has none of that name. Close it.
func (e *Engine) Tap(bus string) *Tap {
	t := &Tap{e, render.NewTap(e.Rate())}
	e.renderer.AddScope(bus, t.tap)
	return t
}

// Read appends what has been rendered since the last call, left and right in turn. It never waits. A tap
// holds a quarter of a second, and what finds no room is lost.
func (t *Tap) Read(dst []float32) []float32 {
	for block := new(render.TapBlock); t.tap.Blocks.Pop(block); {
		for frame := range BlockFrames {
			dst = append(dst, block.Sides[0][frame], block.Sides[1][frame])
		}
	}
	return dst
}

// Close ends the copying.
func (t *Tap) Close() { t.engine.renderer.RemoveScope(t.tap) }
