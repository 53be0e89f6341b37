package render

import (
	"math"
	"sync/atomic"

	"burble/engine/internal/program"
)

// censusRequest brings the audio thread the memory for its answer.
type censusRequest struct {
	Census
	onlyPieces, noInstances, detailed bool
	taken                             atomic.Bool
}

// RequestCensus asks for a census after the next block. One caller at a time may ask.
func (r *Renderer) RequestCensus() {
	const slack = 1024 // for what starts in the meantime, and for buses
	c := r.Counters()
	r.census.Store(&censusRequest{Census: Census{
		Instances: make([]InstanceStatus, 0, c.Instances+min(c.Waiting, r.starts.Load())+slack),
		Buses:     make([]BusStatus, 0, slack), Pieces: make([]PieceStatus, 0, MaxPieces),
	}})
}

// RequestPieces is RequestCensus for the Frame and the Pieces alone, which is quicker.
func (r *Renderer) RequestPieces() {
	r.census.Store(&censusRequest{Census: Census{Pieces: make([]PieceStatus, 0, MaxPieces)}, onlyPieces: true})
}

// Census returns the one that was asked for, once it has been taken.
func (r *Renderer) Census() (Census, bool) {
	request := r.census.Load()
	if request == nil || !request.taken.Load() {
		return Census{}, false
	}
	r.census.Store(nil)
	return request.Census, true
}

// put appends without ever allocating.
func put[T any](list *[]T, item T) {
	if len(*list) < cap(*list) {
		*list = append(*list, item)
	}
}

func (r *Renderer) takeCensus() {
	c := r.census.Load()
	if c == nil || c.taken.Load() {
		return
	}
	c.Frame = r.now
	for _, p := range r.pieces {
		if p.runs() {
			put(&c.Pieces, p.status())
		}
	}
	if c.onlyPieces {
		c.taken.Store(true)
		return
	}
	// A look must change nothing that the ranking goes by, or a replay would differ.
	for _, bus := range r.stage.buses {
		if bus.group != nil {
			bus.bus.keptReach = bus.bus.reach
		}
	}
	r.measureReach()
	if !c.noInstances {
		r.listInstances(c)
	}
	for _, bus := range r.stage.buses {
		if state := bus.bus; bus.group != nil {
			state.reach = state.keptReach
			rms := [2]float64{math.Sqrt(state.meanSquare[0]), math.Sqrt(state.meanSquare[1])}
			put(&c.Buses, BusStatus{Name: bus.event.Name, Peak: state.peak, RMS: rms, Gain: r.busGain(bus), Paused: bus.halted})
		}
	}
	if c.detailed {
		r.takeDetails(c)
	}
	c.taken.Store(true)
}

func (r *Renderer) listInstances(c *censusRequest) {
	for _, in := range r.all {
		put(&c.Instances, r.statusOf(in))
	}
	for _, waiting := range r.waiting.entries {
		for i := range waiting.item.Orders {
			if o := &waiting.item.Orders[i]; o.Verb == Start {
				put(&c.Instances, InstanceStatus{Client: o.Client, ID: o.ID, Event: o.Event.Name, Silent: "waiting"})
			}
		}
	}
	for _, w := range r.waits {
		if o := w.order; o != nil && o.Verb == Start {
			put(&c.Instances, InstanceStatus{Client: o.Client, ID: o.ID, Event: o.Event.Name, Silent: "waiting"})
		}
	}
}

func (r *Renderer) statusOf(in *instance) InstanceStatus {
	kept := in.audibility
	r.assess(in)
	position, reach, bus := r.poseOf(in, r.now).position, r.reach(in), in.dest.host
	for bus.bus == nil && bus.dest.host != nil {
		bus = bus.dest.host
	}
	s := InstanceStatus{
		Client: in.client, ID: in.id, Child: in.parent != nil, Event: in.event.Name, Bus: bus.event.Name,
		Age: float64(in.clock(r.now)) / r.rate, Position: [3]float64{position.x, position.y, position.z},
		Distance: in.distance, Audibility: in.level * reach,
	}
	switch {
	case in.halted:
		s.Silent = "paused"
	case in.tooFar:
		s.Silent = "too far"
	case reach == 0:
		s.Silent = "bus muted"
	case in.level == 0 || in.cells[program.CellGain].target == 0:
		s.Silent = "muted"
	case in.benched:
		s.Silent = "virtual"
	}
	in.audibility = kept
	return s
}
