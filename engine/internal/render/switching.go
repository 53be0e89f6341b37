package render

import "burble/engine/internal/program"

// switching is why an instance might not be rendered. A pause and a resume both take hold one fade
// after their message, so the sound goes on from the same sample, later by just the time between them.
type switching struct {
	paused   bool  // by a message of its own
	halted   bool  // by that, or with its parent or its bus
	switchAt Frame // when its mode next follows what is wanted, or 0
	thawedAt Frame
}

func (in *instance) wantedMode() mode {
	switch {
	case in.halted:
		return frozen
	case in.benched:
		return virtual
	}
	return live
}

// governors are those whose pause is an instance's too.
func (in *instance) governors() [2]*instance { return [2]*instance{in.parent, in.dest.host} }

// firstMode puts a new instance in step with a governor that is paused, or on its way in or out of that.
func (r *Renderer) firstMode(in *instance) mode {
	isFrozen := false
	for _, governor := range in.governors() {
		if governor == nil || governor.group == nil || !governor.halted && governor.group.mode != frozen {
			continue
		}
		in.halted, isFrozen = in.halted || governor.halted, isFrozen || governor.group.mode == frozen
		in.switchAt = max(in.switchAt, governor.switchAt)
	}
	switch {
	case isFrozen:
		return frozen
	case in.benched:
		return virtual
	}
	return live
}

func (r *Renderer) pause(in *instance, paused bool) {
	if in.paused = paused; in.bus == nil {
		r.spreadPause(in)
	} else {
		r.spreadPauses()
	}
}

// spreadPauses works out who is halted, from master down to the last child.
func (r *Renderer) spreadPauses() {
	for i := len(r.stage.buses) - 1; i >= 0; i-- {
		if bus := r.stage.buses[i]; bus.group != nil {
			r.spreadPause(bus)
		}
	}
	for _, in := range r.all {
		if in.parent == nil {
			r.spreadPause(in)
		}
	}
}

func (r *Renderer) spreadPause(in *instance) {
	halted := in.paused
	for _, governor := range in.governors() {
		halted = halted || governor != nil && governor.halted
	}
	if halted != in.halted {
		in.halted, in.switchAt, r.rankDue = halted, 0, true
		r.recount(in)
		r.steer(in)
	}
	for child := in.firstChild; child != nil; child = child.nextSibling {
		r.spreadPause(child)
	}
}

// fadesWithHost reports whether all of an instance's sound goes through its host, which can fade it.
func (in *instance) fadesWithHost() bool { return in.dest.host != nil && len(in.event.Mixes) == 1 }

// steer sets an instance on its way to the mode that is wanted.
func (r *Renderer) steer(in *instance) {
	m, wanted := in.group.mode, in.wantedMode()
	switch {
	case in.dying:
	case m == wanted:
		if in.switchAt = 0; m == live && !in.muted {
			r.fadeOver(in, r.fade)
		}
	case m == virtual && wanted == live, in.born == r.now && m != frozen && wanted != frozen:
		r.switchMode(in)
	default:
		if m == live && !(wanted == frozen && in.fadesWithHost() && in.dest.host.halted) {
			r.fadeOver(in, -r.fade)
		}
		if in.switchAt == 0 {
			in.switchAt = r.now + r.fade
		}
	}
	r.reschedule(in)
}

func (r *Renderer) switchMode(in *instance) {
	from, to, time := in.group.mode, in.wantedMode(), in.clock(r.now)
	if in.switchAt = 0; from == to {
		return
	}
	if to == live && !r.takeLines(in) || !r.transfer(in, to) {
		if in.bus == nil {
			r.kill(in, "memory")
		}
		return
	}
	if from == frozen {
		paused := r.now - time - in.origin
		in.cellsUntil, in.poseUntil, in.posed = in.cellsUntil+paused, in.poseUntil+paused, wholePose
		in.origin, in.thawedAt = r.now-time, r.now
	}
	r.repace(in)
	if in.frozenAt = time; to == virtual {
		r.arena.Give(&in.lineMemory)
	}
	if to != live {
		return
	}
	r.rewrite(in)
	host := in.dest.host
	switch hostFades := from == frozen && in.fadesWithHost() && (host.thawedAt == r.now || host.switchAt == r.now); {
	case in.muted:
		*in.row(program.RowFade) = 0
	case time == 0 || hostFades:
		*in.row(program.RowFade), *in.row(program.RowFadeStep) = 1, 0
	default:
		*in.row(program.RowFade) = 0
		r.fadeOver(in, r.fade)
	}
}
