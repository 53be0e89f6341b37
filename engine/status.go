package engine

import (
	"context"
	"time"

	"burble/engine/internal/render"
)

// Status holds the engine's counters. Those from Started on count from its creation.
type Status struct {
	Frame     int64 `json:"frame"`
	Rate      int   `json:"rate"`
	Sessions  int   `json:"sessions"`  // open, apart from the shared one
	Instances int64 `json:"instances"` // alive, children included
	Voices    int64 `json:"voices"`    // being rendered
	Virtual   int64 `json:"virtual"`   // keeping time in silence
	Waiting   int64 `json:"waiting"`   // messages whose frame has not come

	Started           int64 `json:"started"`
	Applied           int64 `json:"applied"` // messages that have landed
	Refused           int64 `json:"refused"`
	Late              int64 `json:"late"` // batches that came after their frame
	UnknownIDs        int64 `json:"unknown_ids"`
	Dropped           int64 `json:"dropped"` // starts that never sounded
	Stolen            int64 `json:"stolen"`
	NotFinite         int64 `json:"not_finite"` // voices ended because they blew up
	LostNotifications int64 `json:"lost_notifications"`
	Starved           int64 `json:"starved"` // blocks that a streamed file was not ready for
}

// Status returns the counters as of the last block. It never waits.
func (e *Engine) Status() Status {
	c := e.renderer.Counters()
	return Status{
		Frame: int64(c.Frame), Rate: e.options.Rate, Sessions: e.hub.Clients(),
		Instances: c.Instances, Voices: c.Voices, Virtual: c.Virtual, Waiting: c.Waiting,
		Started: c.Started, Applied: c.Applied, Refused: e.hub.Refused.Load(), Late: c.Late,
		UnknownIDs: c.UnknownIDs, Dropped: c.Dropped, Stolen: c.Stolen, NotFinite: c.NotFinite,
		LostNotifications: c.LostNotices + e.hub.Unread.Load(), Starved: e.store.Starved(),
	}
}

// CountRefusal adds to Status.Refused a message that could not be read, and so never reached Apply.
func (e *Engine) CountRefusal() { e.hub.Refused.Add(1) }

// Census is a look at every instance and bus, taken between two blocks.
type Census struct {
	Frame     int64            `json:"frame"`
	Instances []InstanceStatus `json:"instances"`
	Buses     []BusStatus      `json:"buses"`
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

// Census lists the instances and meters. It waits for the next block, so some other goroutine must
// be calling Render.
func (e *Engine) Census(ctx context.Context) (Census, error) {
	e.censusMu.Lock()
	defer e.censusMu.Unlock()
	e.renderer.Census() // one that an earlier caller gave up on would be stale
	e.renderer.RequestCensus()
	for {
		if census, ok := e.renderer.Census(); ok {
			return censusOf(census), nil
		}
		select {
		case <-ctx.Done():
			return Census{}, ctx.Err()
		case <-time.After(pollPeriod):
		}
	}
}

func censusOf(c render.Census) Census {
	census := Census{
		Frame:     int64(c.Frame),
		Instances: make([]InstanceStatus, len(c.Instances)),
		Buses:     make([]BusStatus, len(c.Buses)),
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
	return census
}
