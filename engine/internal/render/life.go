package render

import "burble/engine/internal/program"

const (
	longestRingOut = 10 // seconds after a stop
	longestTail    = 60 // seconds after a oneshot's envelopes and samples have finished
	silentLevel    = 3.1623e-5
)

// life is how far an instance is on its way out.
type life struct {
	older, newer *instance // among those of its event

	stopped  bool
	played   bool // its music has reached its end, and its ID is free
	muted    bool // stopped and faded, but its children or handlers go on
	ending   bool // it ends once it has finished
	draining bool // it has, but for its tail
	dying    bool // it is fading, and ends at endAt
	reason   string
	endAt    Frame

	// These are in its own time.
	stoppedAt, finishedAt, heardAt Frame
	busyUntil                      Frame // an `over` is gliding
	pending                        int   // things to come that it waits for, such as an `after`
}

// stop lets an instance ring out, or fades it if it cannot or must not.
func (r *Renderer) stop(in *instance, now bool) {
	r.unkey(in)
	if in.dying || in.stopped && !now {
		return
	}
	ringsOut := in.event.Reads&program.ReadsGate != 0
	if now = now || in.halted; !in.stopped {
		in.stopped, in.stoppedAt = true, in.clock(r.now)
		if ringsOut {
			r.touch(in)
			*in.row(program.RowGate) = 0
		}
		r.cancelTimers(in, !ringsOut)
		playsOn := r.stopPiece(in, now)
		for child := in.firstChild; child != nil; child = child.nextSibling {
			if !playsOn || child.voice.Strand == 0 {
				r.stop(child, now)
			}
		}
		r.command(in, program.CommandStop, nil) // after the children, so that what it plays goes on
	}
	// The notes of a piece ring through their tracks.
	ringsOut = ringsOut || in.piece != nil && (in.event.Piece.BowsOut || in.event.ports > 0 && in.event.DiesStopped)
	switch {
	case in.dying:
	case now || !ringsOut && in.pending == 0 && !in.hasLivingChild():
		r.kill(in, "stopped")
	case !ringsOut:
		in.muted = true
		r.fadeOver(in, -r.fade)
		r.recount(in)
		fallthrough
	default:
		in.beginEnding()
	}
}

func (in *instance) hasLivingChild() bool {
	child := in.firstChild
	for child != nil && child.dying {
		child = child.nextSibling
	}
	return child != nil
}

func (in *instance) beginEnding() {
	in.ending = true
	in.group.ending |= 1 << in.lane
}

// fadeOver starts an instance's own sound toward full level, or with a negative length toward silence.
func (r *Renderer) fadeOver(in *instance, frames Frame) {
	if in.group.mode == live {
		r.catchUp(in.group)
	}
	*in.row(program.RowFadeStep) = 1 / float32(frames)
	in.group.fading |= 1 << in.lane
}

// kill fades a family out, and then ends it.
func (r *Renderer) kill(in *instance, reason string) {
	if in.dying {
		return
	}
	in.dying, in.reason, in.endAt, in.switchAt = true, reason, r.now+r.fade, 0
	r.unkey(in)
	r.dropPiece(in)
	in.event.uncount(in)
	r.recount(in)
	r.cancelTimers(in, true)
	r.fadeOver(in, -r.fade)
	for child := in.firstChild; child != nil; child = child.nextSibling {
		r.kill(child, reason)
	}
}

// blowUp deals with a value that is not finite. A voice ends, and a bus starts again from silence.
func (r *Renderer) blowUp(in *instance) {
	if in.source != nil {
		r.end(in)
		return
	}
	if in.bus == nil {
		if !in.dying {
			r.counts.NotFinite++
		}
		r.kill(in, "not finite")
		return
	}
	if r.now >= in.bus.complainAt {
		r.counts.NotFinite++
		r.fail(in, "a value that is not finite silenced the bus, which has been cleared", "")
		in.bus.complainAt = r.now + r.frames(1)
	}
	r.touch(in)
	if in.group.blown = 0; len(in.lines) > 0 {
		in.emptyLines()
	}
	r.reset(in)
}

// end frees an instance whose sound is over.
func (r *Renderer) end(in *instance) {
	for in.firstChild != nil {
		r.kill(in.firstChild, in.reason)
		r.end(in.firstChild)
	}
	r.vacate(in.group, in.lane)
	r.unschedule(in)
	if in.event.ports > 0 {
		r.removeHost(in)
	}
	if in.source == nil {
		r.report(in, Ended, in.reason)
		in.leaveFamily()
		r.delist(in)
		r.counts.Instances--
	}
	r.unfurnish(in)
	r.instances.give(in)
}

// poll looks at the lanes of a group between two blocks.
func (r *Renderer) poll(g *group) {
	for lane := range g.blown.each() {
		in := g.voices[lane]
		if r.blowUp(in); in.dying && in.firstChild == nil {
			r.end(in) // it is silent already
		}
	}
	if g.event.watches {
		for lane := range g.active.each() {
			if in := g.voices[lane]; in != nil && r.mayHaveChanged(in) {
				r.react(in)
			}
		}
	}
	due := g.ending
	if g.mode == live && r.now/Block%slowBlocks != 0 {
		due = g.withoutSounding(due&^g.draining) | due&g.draining
	}
	for lane := range due.each() {
		if in := g.voices[lane]; in != nil && !in.dying && in.touchedAt != r.now {
			r.endIfOver(in)
		}
	}
}

// withoutSounding leaves out the lanes with an envelope that has not finished, without a look at their instances.
func (g *group) withoutSounding(among lanes) lanes {
	for _, rest := range g.event.Rests {
		for lane := range among.each() {
			if sizeOf(g.rows[rest.Row][lane]) > rest.Limit {
				among &^= 1 << lane
			}
		}
	}
	return among
}

func (r *Renderer) endIfOver(in *instance) {
	e, g, now := in.event, in.group, in.clock(r.now)
	reason, dies := "finished", e.Dies
	if in.stopped {
		reason, dies = "stopped", e.DiesStopped
	}
	wasDraining, peak := in.draining, *in.row(program.RowPeak)
	in.draining, *in.row(program.RowPeak) = false, 0
	g.draining &^= 1 << in.lane

	silent := in.muted && now >= in.stoppedAt+r.fade || len(e.Mixes) == 0 || g.mode == virtual
	switch {
	case in.stopped && now >= in.stoppedAt+r.frames(longestRingOut)-r.fade-slowBlocks*Block:
	case in.firstChild != nil || in.pending > 0 || in.muted && !silent || !in.muted && !r.hasFinished(in, now):
		return
	case silent || !dies:
	case wasDraining && now > in.finishedAt+r.frames(longestTail):
	default:
		scale := max(abs(*in.row(e.Scale[0])), abs(*in.row(e.Scale[1])))
		if !wasDraining {
			in.finishedAt, in.heardAt = now, now
		} else if peak*scale > silentLevel {
			in.heardAt = now
		}
		if silent = now > in.heardAt+in.delays(); !silent {
			in.draining = true
			g.draining |= 1 << in.lane
			return
		}
	}
	if r.kill(in, reason); silent && in.firstChild == nil {
		r.end(in)
	}
}

func abs(x float32) float32 { return max(x, -x) }

// delays is the longest that a sound can be on its way through an instance's lines.
func (in *instance) delays() (frames Frame) {
	for i := range in.lines {
		frames += Frame(in.lines[i].delay)
	}
	return frames
}

// hasFinished reports whether the envelopes, samples and glides have.
func (r *Renderer) hasFinished(in *instance, now Frame) bool {
	e := in.event
	for _, rest := range e.Rests {
		if sizeOf(*in.row(rest.Row)) > rest.Limit {
			return false
		}
	}
	for i := range in.players {
		if e.Players[i].Endless && len(e.Rests) == 0 && !in.stopped || !e.Players[i].Endless && !in.players[i].done {
			return false
		}
	}
	return now >= in.busyUntil && (in.stopped || e.ShortestLife == 0 || now > r.frames(e.ShortestLife)+Block)
}
