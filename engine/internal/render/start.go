package render

import (
	"cmp"

	"burble/engine/internal/program"
)

// start carries out a Start order.
func (r *Renderer) start(o *Order) {
	e := r.stage.current(o.Event)
	if e == nil {
		r.drop(o.Client, o.ID, o.Event.Name, false, "removed")
		return
	}
	seed := hashText(r.config.Seed, o.ID)
	if o.ID == "" {
		if e.playedAt != r.now {
			e.playedAt, e.plays = r.now, 0
		}
		seed, e.plays = mix(hashText(seed, e.Name), e.plays), e.plays+1
	} else if old := r.find(o.Client, o.ID); old != nil && old.event.Name == e.Name {
		r.notify(&Notice{Kind: Merged, Client: o.Client, ID: o.ID, Event: e.Name})
		r.set(old, o)
		return
	} else if old != nil {
		r.kill(old, "replaced")
	}
	if in := r.conceive(e, nil, o.Client, o.ID, mix(seed, uint64(r.now))); in != nil {
		r.applySettings(in, o)
		if r.launch(in) && o.paused && !in.dying {
			r.pause(in, true)
		}
	}
}

// conceiveChild is conceive for a child, which takes its seed from its parent.
func (r *Renderer) conceiveChild(parent *instance, event *program.Event) *instance {
	e, seed, reason := r.stage.current(event), parent.draw(), ""
	if parent.played && !parent.stopped { // no message can reach it now, so what it plays must not keep it alive for ever
		parent.stopped, parent.stoppedAt = true, parent.clock(r.now)
	}
	if e != nil && r.overplayed(e, parent) {
		return nil
	}
	switch r.plays++; {
	case e == nil:
		reason = "removed"
	case parent.depth >= r.config.Limits.Depth:
		reason = "depth"
	case r.plays > r.config.Limits.Plays:
		reason = "rate"
	default:
		return r.conceive(e, parent, parent.client, parent.id, seed)
	}
	r.drop(parent.client, parent.id, event.Name, true, reason)
	return nil
}

// conceive makes an instance that is ready to be given its first values, and then launched. It
// returns nil after reporting a drop.
func (r *Renderer) conceive(e *eventState, parent *instance, client Client, id string, seed uint64) *instance {
	if r.now < e.cooledAt {
		r.drop(client, id, e.Name, parent != nil, "cooldown")
		return nil
	}
	in := r.instances.take()
	if in == nil {
		r.drop(client, id, e.Name, parent != nil, "instances")
		return nil
	}
	in.event, in.client, in.id, in.seed, in.chance = e, client, id, seed, seed
	if in.parent, in.born, in.origin = parent, r.now, r.now; parent != nil {
		in.depth = parent.depth + 1
	}
	if in.dest = r.destinationOf(in); !r.furnish(in) {
		r.abandon(in, "memory")
		return nil
	}
	return in
}

func (r *Renderer) destinationOf(in *instance) destination {
	switch {
	case in.event.Bus != program.InheritBus:
		return destination{host: in.event.stage.buses[in.event.Bus]}
	case in.parent != nil:
		return in.parent.dest
	}
	return destination{host: r.stage.master()}
}

// inherit takes what an instance has from its parent, unless its event says otherwise.
func (in *instance) inherit() {
	if in.rolloff = in.event.Distance; in.followsParent() {
		in.placed, in.rolloff = in.placed || in.parent.placed, cmp.Or(in.rolloff, in.parent.rolloff)
	}
	if host := in.dest.host; host != nil && host.bus == nil {
		in.rolloff = nil // it sounds through a track, whose owner has the distance
	}
	in.placed = in.placed || in.rolloff != nil
	in.essential = in.event.Piece != nil || in.parent != nil && in.parent.essential
}

func (r *Renderer) abandon(in *instance, reason string) {
	r.drop(in.client, in.id, in.event.Name, in.parent != nil, reason)
	r.unfurnish(in)
	r.instances.give(in)
}

// launch starts a conceived instance on the present frame, and reports whether it did.
func (r *Renderer) launch(in *instance) bool {
	if in.inherit(); r.lacksPiece(in) {
		r.abandon(in, "pieces")
		return false
	}
	victim, fits := r.makeRoom(in)
	if !fits {
		r.abandon(in, "limit")
		return false
	}
	r.audition(in)
	m := r.firstMode(in)
	if m != virtual && !r.takeLines(in) || !r.enter(in, in.dest, m) {
		r.abandon(in, "memory")
		return false
	}
	r.enlist(in)
	in.event.count(in)
	r.recount(in)
	if in.event.ports > 0 {
		r.addHost(in)
	}
	if in.parent != nil {
		in.parent.adopt(in)
		in.poseUntil, in.posed = max(in.poseUntil, in.parent.poseUntil), wholePose
	} else if in.id != "" {
		r.key(in)
	}
	if in.event.Oneshot {
		in.beginEnding()
	}
	in.event.cooledAt = r.now + r.frames(in.event.Cooldown)
	r.counts.Started++
	r.counts.Instances++
	r.report(in, Started, "")
	if victim != nil {
		r.counts.Stolen++
		r.kill(victim, "stolen")
	}
	r.begin(in)
	return true
}

// begin runs an instance's first handlers.
func (r *Renderer) begin(in *instance) {
	c := context{in: in, stage: in.event.stage, initial: true}
	r.startPiece(in, false)
	r.run(&c, in.event.Init)
	r.startPiece(in, true)
	r.startEverys(in)
	r.command(in, program.CommandStart, nil)
	r.reschedule(in)
}

// makeRoom finds the instance that must go, if the event is at its limit. A newcomer that would be
// the quietest or the farthest does not fit.
func (r *Renderer) makeRoom(newcomer *instance) (victim *instance, fits bool) {
	e := newcomer.event
	if e.alive < e.Limit {
		return nil, true
	}
	if e.Steal == program.StealNone || e.Steal == program.StealOldest {
		for victim = e.oldest; victim != nil && newcomer.spares(victim); {
			victim = victim.newer
		}
		return victim, e.Steal == program.StealOldest && victim != nil
	}
	worth := func(in *instance) float64 {
		if r.assess(in); e.Steal == program.StealFarthest {
			return -in.distance
		}
		return in.level * r.reach(in)
	}
	victim, least := newcomer, worth(newcomer)
	for in := e.newest; in != nil; in = in.older {
		if w := worth(in); w <= least && !newcomer.spares(in) {
			victim, least = in, w
		}
	}
	return victim, victim != newcomer
}

// count adds an instance to those that its event's limit covers.
func (e *eventState) count(in *instance) {
	if in.older, in.newer = e.newest, nil; e.newest != nil {
		e.newest.newer = in
	} else {
		e.oldest = in
	}
	e.newest, e.alive = in, e.alive+1
}

func (e *eventState) uncount(in *instance) {
	if in.older != nil {
		in.older.newer = in.newer
	} else {
		e.oldest = in.newer
	}
	if in.newer != nil {
		in.newer.older = in.older
	} else {
		e.newest = in.older
	}
	e.alive--
}
