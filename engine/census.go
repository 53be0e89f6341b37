package engine

import (
	"context"
	"time"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

// Census is a look at every instance, bus and piece of music, taken between two blocks.
type Census struct {
	Frame     int64            `json:"frame"`
	Instances []InstanceStatus `json:"instances"`
	Buses     []BusStatus      `json:"buses"`
	Pieces    []PieceStatus    `json:"pieces"`
}

// InstanceStatus describes one instance, or a start that is waiting.
type InstanceStatus struct {
	Session    int        `json:"session"`
	ID         string     `json:"id"`
	Child      bool       `json:"child"`
	Event      string     `json:"event"`
	Bus        string     `json:"bus"`
	Age        float64    `json:"age"` // seconds
	Position   [3]float64 `json:"position"`
	Distance   float64    `json:"distance"`
	Audibility float64    `json:"audibility"` // from its gain, distance and buses
	// Silent says why: too far, virtual, paused, bus muted, muted or waiting. It is empty if it sounds.
	Silent string `json:"silent"`
}

// BusStatus holds a bus's meters, left and right, after its gain.
type BusStatus struct {
	Name   string     `json:"name"`
	Peak   [2]float64 `json:"peak"`
	RMS    [2]float64 `json:"rms"`
	Gain   float64    `json:"gain"` // with snapshots and ducking
	Paused bool       `json:"paused"`
}

// PieceStatus says where a piece of music is.
type PieceStatus struct {
	Session int    `json:"session"`
	ID      string `json:"id"`
	Child   bool   `json:"child"`
	Event   string `json:"event"`
	MusicPosition
	Fraction float64 `json:"fraction"` // of the beat, that has passed
	Next     string  `json:"next"`     // the section that a waiting goto or a transition leads to
	Key      string  `json:"key"`      // as it sounds, such as "F# dorian"
	Paused   bool    `json:"paused"`
	Leads    bool    `json:"leads"` // it is the newest, which others follow
}

// Census lists the instances, meters and pieces. It waits for the next block, so some other
// goroutine must be calling Render.
func (e *Engine) Census(ctx context.Context) (Census, error) {
	return e.census(ctx, e.renderer.RequestCensus)
}

// Pieces is a Census of the pieces alone, which is cheap enough to take on every frame of a game.
func (e *Engine) Pieces(ctx context.Context) (frame int64, pieces []PieceStatus, err error) {
	census, err := e.census(ctx, e.renderer.RequestPieces)
	return census.Frame, census.Pieces, err
}

func (e *Engine) census(ctx context.Context, request func()) (Census, error) {
	e.censusMu.Lock()
	defer e.censusMu.Unlock()
	census, err := e.awaitCensus(ctx, request)
	return censusOf(census), err
}

func (e *Engine) awaitCensus(ctx context.Context, request func()) (render.Census, error) {
	e.renderer.Census() // one that an earlier caller gave up on would be stale
	request()
	for {
		if census, ok := e.renderer.Census(); ok {
			return census, nil
		}
		select {
		case <-ctx.Done():
			return render.Census{}, ctx.Err()
		case <-time.After(answerPeriod):
		}
	}
}

func censusOf(c render.Census) Census {
	census := Census{
		Frame:     int64(c.Frame),
		Instances: make([]InstanceStatus, len(c.Instances)),
		Buses:     make([]BusStatus, len(c.Buses)),
		Pieces:    make([]PieceStatus, len(c.Pieces)),
	}
	for i, in := range c.Instances {
		census.Instances[i] = InstanceStatus{
			Session: int(in.Client), ID: in.ID, Child: in.Child, Event: in.Event, Bus: in.Bus, Age: in.Age,
			Position: in.Position, Distance: in.Distance, Audibility: in.Audibility, Silent: in.Silent,
		}
	}
	for i, bus := range c.Buses {
		census.Buses[i] = BusStatus{Name: bus.Name, Peak: bus.Peak, RMS: bus.RMS, Gain: bus.Gain, Paused: bus.Paused}
	}
	for i, p := range c.Pieces {
		census.Pieces[i] = PieceStatus{
			Session: int(p.Owner), ID: p.ID, Child: p.Child, Event: p.Event, MusicPosition: control.PositionOf(p.Place),
			Fraction: p.Fraction, Next: p.Next, Key: p.Key.String(), Paused: p.Paused, Leads: p.Leads,
		}
	}
	return census
}
