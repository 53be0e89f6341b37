package render

import (
	"slices"
	"sync/atomic"

	"burble/engine/internal/program"
)

// Monitoring is the mutes and solos of a mixing desk, by the names of buses. It only cuts the wires
// into buses, so meters, ducking and the ranking of voices go on as the game would have them.
type Monitoring struct{ Muted, Soloed []string }

// desk fades from one monitoring to the next.
type desk struct {
	asked     atomic.Pointer[Monitoring]
	active    bool           // some wire may be cut
	states    [2]*Monitoring // before and now; nil for none
	changedAt Frame
	routed    *Stage // whose events know their standing
	faded     signal
}

// standing is what a monitoring makes of a bus.
type standing struct {
	muted  bool
	soloed bool // or inside a bus that is
	feeds  bool // a bus that is soloed
	fed    bool // by one
}

// Monitor replaces the mutes and solos. Any goroutine may call it. The lists must not change afterwards.
func (r *Renderer) Monitor(m Monitoring) {
	if len(m.Muted)+len(m.Soloed) == 0 {
		r.desk.asked.Store(nil)
	} else {
		r.desk.asked.Store(&m)
	}
}

// tendDesk takes up a new monitoring once the last fade is over.
func (r *Renderer) tendDesk() {
	d := &r.desk
	if asked := d.asked.Load(); (asked != nil || d.active) && r.now >= d.changedAt+r.fade {
		if d.active = asked != nil || d.states[1] != nil; asked != d.states[1] {
			d.states, d.changedAt, d.routed = [2]*Monitoring{d.states[1], asked}, r.now, nil
		}
	}
}

// eachOutput visits the buses that a bus feeds.
func (s *Stage) eachOutput(bus *eventState, visit func(to *eventState, isOwn bool)) {
	for _, mix := range bus.Mixes {
		if mix.Bus != program.OwnBus {
			visit(s.buses[mix.Bus].event, false)
		} else if bus.Bus != program.InheritBus {
			visit(s.buses[bus.Bus].event, true)
		}
	}
}

func (d *desk) route(s *Stage) {
	if d.routed == s {
		return
	}
	d.routed = s
	for when, m := range d.states {
		for _, bus := range slices.Backward(s.buses) {
			own := &bus.event.standings[when]
			*own = standing{muted: m != nil && slices.Contains(m.Muted, bus.event.Name), soloed: m != nil && slices.Contains(m.Soloed, bus.event.Name)}
			s.eachOutput(bus.event, func(to *eventState, isOwn bool) {
				theirs := to.standings[when]
				own.soloed, own.feeds = own.soloed || isOwn && theirs.soloed, own.feeds || theirs.soloed || theirs.feeds
			})
		}
		for _, bus := range s.buses {
			if own := bus.event.standings[when]; own.soloed || own.fed {
				s.eachOutput(bus.event, func(to *eventState, _ bool) { to.standings[when].fed = true })
			}
		}
	}
}

// carries reports whether a wire into a bus is whole. A bus that a soloed one feeds takes nothing else.
// The rest keep their inputs, since what they make is cut further on.
func carries(from, to standing, fromBus bool) bool {
	return !(fromBus && from.muted) && (!to.fed || to.soloed || to.feeds || from.soloed || fromBus && from.fed)
}

// silences reports whether none of a bus is heard.
func (r *Renderer) silences(bus *instance) bool {
	if !r.desk.active {
		return false
	}
	r.desk.route(r.stage)
	own, master := bus.event.standings[1], r.stage.master().event.standings[1]
	return own.muted || master.fed && !own.soloed && !own.feeds && !own.fed
}

// standingsOf gives none to the output, or to a host that has ended in this block.
func standingsOf(host *instance) [2]standing {
	if host == nil || host.event == nil {
		return [2]standing{}
	}
	return host.event.standings
}

// pourMonitored is pourAll with the desk's cuts.
func (r *Renderer) pourMonitored(g *group) {
	r.desk.route(r.stage)
	from := g.event.standings
	for host := g.crowd.dest.host; !g.event.IsBus && host != nil; host = host.dest.host {
		if from = standingsOf(host); host.bus != nil { // an event stands as its bus does
			break
		}
	}
	for i := range g.outs {
		dest := g.crowd.dest
		if bus := g.event.Mixes[i].Bus; bus != program.OwnBus {
			dest = destination{host: g.event.stage.buses[bus]}
		}
		var levels [2]float32
		for when, to := range standingsOf(dest.host) {
			levels[when] = float32(number(carries(from[when], to, g.event.IsBus)))
		}
		if levels[0] != levels[1] && r.poured < r.desk.changedAt+r.fade {
			r.pourFading(&g.outs[i], dest, levels)
		} else if levels[1] != 0 {
			r.pour(&g.outs[i], dest)
		}
	}
}

func (r *Renderer) pourFading(sound *signal, dest destination, levels [2]float32) {
	d := &r.desk
	d.faded.peak = sound.peak
	for frame := range Block {
		level := levels[0] + (levels[1]-levels[0])*min(float32(r.block+Frame(frame)-d.changedAt)/float32(r.fade), 1)
		d.faded.port[0][frame], d.faded.port[1][frame] = sound.port[0][frame]*level, sound.port[1][frame]*level
	}
	if into := r.inletOf(dest); into != nil && into.sound == nil { // or pour would keep the pointer
		into.sum, into.sound = signal{}, &into.sum
	}
	r.pour(&d.faded, dest)
}
