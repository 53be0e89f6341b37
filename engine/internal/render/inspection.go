package render

import (
	"math/bits"
	"sync/atomic"
	"time"

	"burble/engine/internal/program"
)

const (
	// lookSeconds is how long tracks are metered and events are timed after an inspection.
	lookSeconds = 3
	// timedEvery is how many blocks there are to one that is timed. It shares no factor with slowBlocks.
	timedEvery = 7
)

// Details is what an inspection adds to a census. Its lists run beside those of the census.
type Details struct {
	Serials        []uint64    // of the instances that are not waiting
	InstanceParams [][]Setting // of those
	BusDetails     []BusDetail
	PieceDetails   []PieceDetail
	Loads          []Load

	Listener           [3]float64
	Globals, Snapshots []Setting

	// The lists inside lists are cut from these.
	settings []Setting
	tracks   []TrackDetail
	moods    []float64
	waits    []WaitDetail
}

// BusDetail is the state of a bus's controls.
type BusDetail struct {
	Params   []Setting
	Duck     float64
	Silenced bool
}

// PieceDetail is what a piece is playing, and about to do.
type PieceDetail struct {
	Tracks []TrackDetail
	Waits  []WaitDetail
}

// TrackDetail describes one track.
type TrackDetail struct {
	Name        string
	Level, Gain float64
	Mood        []float64
	Stem        int
}

// WaitDetail is something that waits for a line. The step of a handler has only an Event, and a Name if it plays one.
type WaitDetail struct {
	Step            bool
	Verb            Verb
	ID, Event, Name string
	Seconds         float64
}

// Load is what the instances of one event, or a bus, have cost since the last inspection.
type Load struct {
	Name              string
	IsBus             bool
	Instances, Voices int
	Share             float64 // of one core
}

// onlooker is what the renderer keeps up only while someone is looking.
type onlooker struct {
	meteredUntil, timedUntil Frame
	timed                    bool // this block is
	timedBlocks              int
	scopes                   scopes
}

// RequestInspection is RequestCensus with the Details, and with instances only if they are asked for.
// It takes over the memory of an earlier census, which may be empty.
func (r *Renderer) RequestInspection(c Census, instances bool) {
	const slack, usualParams = 1024, 4
	count, counters := 0, r.Counters()
	if instances {
		count = int(counters.Instances+min(counters.Waiting, r.starts.Load())) + slack
	}
	reserve(&c.Instances, count)
	reserve(&c.Serials, count)
	reserve(&c.InstanceParams, count)
	reserve(&c.Buses, slack)
	reserve(&c.BusDetails, slack)
	reserve(&c.Pieces, MaxPieces)
	reserve(&c.PieceDetails, MaxPieces)
	reserve(&c.Loads, slack)
	reserve(&c.settings, usualParams*count+slack)
	reserve(&c.tracks, slack)
	reserve(&c.moods, slack)
	reserve(&c.waits, MaxTimed)
	r.census.Store(&censusRequest{Census: c, detailed: true, noInstances: !instances})
}

// reserve empties a list, and gives it room for some items, or for more than it had if it was full.
func reserve[T any](list *[]T, size int) {
	if len(*list) == cap(*list) {
		size = max(size, 2*cap(*list))
	}
	if *list = (*list)[:0]; cap(*list) < size {
		*list = make([]T, 0, size+size/4)
	}
}

func (r *Renderer) takeDetails(c *censusRequest) {
	s, d := r.stage, &c.Details
	r.meteredUntil = r.now + r.frames(lookSeconds)
	for _, bus := range s.buses {
		if bus.group != nil {
			put(&d.BusDetails, BusDetail{r.paramsOf(bus, d), bus.bus.ducked, r.silences(bus)})
		}
	}
	for _, p := range r.pieces {
		if p.runs() {
			put(&d.PieceDetails, p.detail(d))
		}
	}
	from := len(d.settings)
	for i := range s.globals {
		declared := &s.project.Globals[i]
		put(&d.settings, Setting{Name: declared.Name, Value: program.Value{Number: s.globals[i].target, Text: s.globalTexts[i], IsText: declared.Default.IsText}})
	}
	d.Globals, from = d.settings[from:], len(d.settings)
	for i := range s.intensities {
		put(&d.settings, Setting{Name: s.project.Snapshots[i].Name, Value: program.Number(s.intensities[i].at(r.now))})
	}
	at := r.listener.vector(program.CellX, r.now)
	if d.Snapshots, d.Listener = d.settings[from:], [3]float64{at.x, at.y, at.z}; c.noInstances {
		return
	}
	for _, in := range r.all {
		put(&d.Serials, in.serial)
		put(&d.InstanceParams, r.paramsOf(in, d))
	}
	r.takeLoads(d)
}

// paramsOf lists gain and the event's own params, each as it was last set.
func (r *Renderer) paramsOf(in *instance, d *Details) []Setting {
	from := len(d.settings)
	for i := range in.cells {
		if c, declared := &in.cells[i], &in.event.Cells[i]; i == program.CellGain || i >= program.BuiltinCells && declared.Param {
			put(&d.settings, Setting{Name: declared.Name, Value: program.Value{Number: c.target, Text: r.texts[c.text], IsText: c.text != 0}})
		}
	}
	return d.settings[from:]
}

func (p *piece) detail(d *Details) PieceDetail {
	r, declared := p.r, p.event.Piece
	firstTrack, firstWait := len(d.tracks), len(d.waits)
	for i := range declared.Score.Tracks {
		from, firstMood := &declared.Score.Tracks[i], len(d.moods)
		track := TrackDetail{Name: from.Name, Level: float64(p.levels[i]), Gain: 1, Stem: p.player.Stem(i)}
		if len(declared.Gains[i].Results) > 0 {
			track.Gain = p.glance(declared.Gains[i])
		}
		for _, e := range from.Mood {
			put(&d.moods, p.glance(declared.Values[e-1]))
		}
		track.Mood = d.moods[firstMood:]
		put(&d.tracks, track)
	}
	for _, w := range r.waits {
		switch seconds := float64(w.due-r.now) / r.rate; {
		case w.piece != p || w.repeats || w.due == never:
		case w.order == nil:
			put(&d.waits, WaitDetail{Step: true, Event: w.in.event.Name, Name: w.step.Name, Seconds: seconds})
		default:
			n := w.notice(Scheduled)
			if n.Name == "" {
				n.Name = n.Tag
			}
			put(&d.waits, WaitDetail{Verb: n.Verb, ID: n.ID, Event: n.Event, Name: n.Name, Seconds: seconds})
		}
	}
	return PieceDetail{d.tracks[firstTrack:], d.waits[firstWait:]}
}

// glance works out a formula on the signals as they were last rendered, so that looking changes nothing.
func (p *piece) glance(f program.Formula) float64 {
	if p.in.event != p.event {
		return 0
	}
	f.Reads &^= program.ReadsSignals
	p.r.evaluate(&context{in: p.in, stage: p.event.stage}, &f)
	return p.r.result(&f, 0).Number
}

// look does what is wanted after each block by those who are looking.
func (r *Renderer) look() {
	r.feedScopes()
	if r.timed = r.now < r.timedUntil && r.now/Block%timedEvery == 0; r.timed {
		r.timedBlocks++
	}
	if r.now >= r.meteredUntil {
		return
	}
	fallback := float32(1 - Block/r.rate/meterFallback)
	for _, p := range r.pieces {
		for i := 0; p.runs() && i < len(p.in.ports); i++ {
			if p.levels[i] *= fallback; p.in.ports[i].heard().peak > p.levels[i] {
				p.levels[i] = max(p.levels[i], r.worker.peak(&p.in.ports[i].heard().port))
			}
		}
	}
}

// expense is an event's account. Any thread that renders it may add to spent.
type expense struct {
	spent             int64 // nanoseconds
	instances, voices int
}

// charge counts no more than a block's length at 48 kHz, since the thread may have lost its processor.
func (e *expense) charge(since time.Time) {
	atomic.AddInt64(&e.spent, int64(min(time.Since(since), time.Second*Block/48000)))
}

func (r *Renderer) takeLoads(d *Details) {
	for m, groups := range r.groups {
		for _, g := range groups {
			if e, count := g.event, bits.OnesCount32(uint32(g.active)); e.stage == r.stage {
				e.expense.instances += count
				e.expense.voices += count * int(number(mode(m) == live))
			}
		}
	}
	seconds := float64(max(r.timedBlocks, 1)) * Block / r.rate
	settle := func(e *eventState) {
		if x := e.expense; x != (expense{}) {
			put(&d.Loads, Load{e.Name, e.IsBus, x.instances, x.voices, time.Duration(x.spent).Seconds() / seconds})
			e.expense = expense{}
		}
	}
	for i := range r.stage.events {
		settle(&r.stage.events[i])
	}
	for _, bus := range r.stage.buses {
		settle(bus.event)
	}
	r.timedBlocks, r.timedUntil = int(number(r.timed)), r.now+r.frames(lookSeconds)
}
