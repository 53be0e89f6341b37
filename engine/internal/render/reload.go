package render

import (
	"cmp"
	"slices"

	"burble/engine/internal/program"
)

const (
	crossfadeSeconds = 0.02
	// warmingSteps is how many leaps bring a changed instance to its age: enough to pass through
	// each stage of an envelope.
	warmingSteps = 4
)

// reload goes over to another stage. What is unchanged keeps all its state. What has changed is
// crossfaded from a ghost, which plays the old program for a moment more.
func (r *Renderer) reload(next *Stage) {
	old := r.stage
	if r.renderAll(); old.project != nil {
		next.inherit(old, r)
	}
	r.stage = next
	r.aimListener()
	for i := len(next.buses) - 1; i >= 0; i-- {
		r.reloadBus(i, old.busNamed(next.buses[i].event.Name))
	}
	for _, bus := range old.buses {
		if bus.group != nil && bus.event.stage == old {
			r.cancelTimers(bus, true)
			if bus.bus.ghost = r.haunt(bus); bus.bus.ghost != nil {
				bus.bus.ghost.source = bus.bus.ghost // it keeps its ports
			}
			r.closeBus(bus)
		}
	}
	for _, in := range r.all {
		if in.parent == nil {
			r.reloadFamily(in)
		}
	}
	slices.SortStableFunc(r.hosts, func(a, b *instance) int { return cmp.Compare(a.hostOrder(), b.hostOrder()) })
	r.spreadPauses()
	r.restartEverys()
	r.measureReach()
	r.mayBench, r.rankDue = true, true
}

// inherit takes over the globals and snapshots that the game has set, by name.
func (s *Stage) inherit(old *Stage, r *Renderer) {
	for i := range s.project.Globals {
		declared := &s.project.Globals[i]
		j := old.project.Globals.Param(declared.Name)
		if j < 0 || !old.globals[j].given || !suits(declared, program.Value{IsText: old.project.Globals[j].Default.IsText, Text: old.globalTexts[j]}) {
			continue
		}
		s.globals[i], s.globalTexts[i] = old.globals[j].within(declared), old.globalTexts[j]
	}
	s.globalsUntil = max(old.globalsUntil, r.now+Block)
	for i, snapshot := range s.project.Snapshots {
		if j, known := old.snapshots[snapshot.Name]; known {
			s.intensities[i] = old.intensities[j]
		}
	}
}

func (c cell) within(declared *program.Cell) cell {
	if clamped := min(max(c.target, declared.Min), declared.Max); clamped != c.target {
		c.target, c.end = clamped, 0
	}
	return c
}

func (r *Renderer) reloadBus(index int, running *instance) {
	bus := r.stage.buses[index]
	var dest destination
	if bus.event.Bus != program.InheritBus {
		dest.host = r.stage.buses[bus.event.Bus]
	}
	if running != nil {
		copy(bus.bus.ducks, running.bus.ducks)
		if running.bus.ducks, running.bus.watched = bus.bus.ducks, bus.bus.watched; len(bus.bus.ducks) == 0 {
			running.bus.ducked = 1
		}
		r.stage.buses[index] = running
		if !r.renew(running, bus.event, dest) {
			r.fail(running, "there was no memory to reload the bus", "")
			r.closeBus(running)
		}
		return
	}
	r.serials++
	bus.dest, bus.serial, bus.born, bus.origin = dest, r.serials, r.now, r.now
	bus.seed = hashText(r.config.Seed, bus.event.Name)
	if bus.chance = bus.seed; !r.furnish(bus) || !r.takeLines(bus) || !r.enter(bus, dest, live) {
		r.closeBus(bus)
		return
	}
	r.addHost(bus)
	r.begin(bus)
}

// closeBus frees a bus. Whatever still feeds it goes to its ghost, and then to master.
func (r *Renderer) closeBus(bus *instance) {
	if bus.group != nil {
		r.cancelTimers(bus, true)
		r.vacate(bus.group, bus.lane)
	}
	r.unschedule(bus)
	r.removeHost(bus)
	r.unfurnish(bus)
	bus.group, bus.halted = nil, false
}

func (r *Renderer) reloadFamily(in *instance) {
	next := r.stage.byName[in.event.Name]
	switch {
	case in.dying || in.stopped: // it ends as it began
	case next == nil:
		r.kill(in, "removed")
	default:
		dest := in.dest
		if in.parent == nil || in.followsParent() {
			dest = r.destinationOf(&instance{event: next, family: in.family})
		}
		if next.cooledAt = in.event.cooledAt; !r.renew(in, next, dest) {
			r.kill(in, "memory")
		} else if r.recount(in); next.Oneshot {
			in.beginEnding()
		} else {
			in.ending, in.group.ending = false, in.group.ending&^(1<<in.lane)
		}
		r.reloadPiece(in)
	}
	for child := in.firstChild; child != nil; child = child.nextSibling {
		r.reloadFamily(child)
	}
}

func (in *instance) become(next *eventState, dest destination) {
	if in.bus == nil {
		in.event.uncount(in)
		next.count(in)
	}
	in.event, in.dest, in.assessedUntil = next, dest, 0
	in.inherit()
}

// renew moves an instance to the new version of its event. Without the memory for that, it changes nothing.
func (r *Renderer) renew(in *instance, next *eventState, dest destination) bool {
	if next.Layout != in.event.Layout || next.ports != in.event.ports {
		return r.rebuild(in, next, dest)
	}
	if !r.hasRoomFor(next) {
		return false
	}
	r.carryTimers(in, next)
	in.become(next, dest)
	r.transfer(in, in.group.mode)
	for i := range next.Cells {
		if c, declared := &in.cells[i], &next.Cells[i]; declared.Param && !c.given {
			r.assign(in, i, declared.Default, smoothly)
			c.given = false
		} else if c.text == 0 {
			*c = c.within(declared)
		}
	}
	in.stir(r.now + r.frames(crossfadeSeconds))
	r.derive(in)
	return true
}

func (r *Renderer) rebuild(in *instance, next *eventState, dest destination) bool {
	fresh := instance{event: next}
	if !r.furnish(&fresh) || in.group.mode != virtual && !r.takeLines(&fresh) || !r.hasRoomFor(next) {
		r.unfurnish(&fresh)
		return false
	}
	r.copyCells(&fresh, in)
	m, time := in.group.mode, in.clock(r.now)
	var players [8]player // so many keep their place, even after a seek
	kept := 0
	if len(in.players) == len(fresh.players) {
		kept = copy(players[:], in.players)
	}
	r.carryTimers(in, next)
	r.removeHost(in)
	if r.haunt(in); in.group != nil {
		r.vacate(in.group, in.lane)
	}
	r.unfurnish(in)
	in.become(next, dest)
	in.holdings, in.cells, in.origin, in.chance, in.draining = fresh.holdings, fresh.cells, r.now-time, in.seed, false

	r.enter(in, destination{port: -1}, virtual)
	c := context{in: in, stage: r.stage, initial: true}
	r.run(&c, next.Init)
	r.derive(in)
	r.trigger(in, program.CommandStart)
	for step := Frame(0); step < warmingSteps && time > 0; step++ {
		if frames := min(time*(step+1)/warmingSteps-time*step/warmingSteps, 1<<30); frames > 0 {
			r.worker.skip(in.group, frames)
		}
	}
	for i, p := range players[:kept] {
		if p.file == in.players[i].file && p.begun && !p.done && !in.players[i].done {
			in.players[i].position = p.position
		}
	}
	r.transfer(in, m)
	r.rewrite(in)
	if next.ports > 0 {
		r.addHost(in)
	}
	if *in.row(program.RowFade) = 0; in.switchAt == 0 {
		r.fadeOver(in, r.frames(crossfadeSeconds))
	}
	for i := range next.Whens {
		r.hasRisen(in, i) // what holds already has not just risen
	}
	r.reschedule(in)
	return true
}

// hasRoomFor reports whether an instance of an event is sure to find the two groups that rebuild needs.
func (r *Renderer) hasRoomFor(e *eventState) bool {
	first, firstFits := r.arena.Take(e.groupBytes())
	second, secondFits := r.arena.Take(e.groupBytes())
	r.arena.Give(&first)
	r.arena.Give(&second)
	return firstFits && secondFits && len(r.groupPool.free)+len(r.groupPool.unused) >= 2
}

// copyCells carries over what has been set: by name, and for the unnamed in their order.
func (r *Renderer) copyCells(to, from *instance) {
	used := program.BuiltinCells
	for i := range to.cells {
		declared, j := &to.event.Cells[i], i
		if i >= program.BuiltinCells && declared.Name != "" {
			j = slices.IndexFunc(from.event.Cells[program.BuiltinCells:], func(c program.Cell) bool { return c.Name == declared.Name })
			if j >= 0 {
				j += program.BuiltinCells
			}
		} else if i >= program.BuiltinCells {
			for j = -1; j < 0 && used < len(from.cells); used++ {
				if from.event.Cells[used].Name == "" {
					j = used
				}
			}
		}
		if j < 0 || !from.cells[j].given {
			continue
		}
		c := from.cells[j]
		if text := to.cells[i].text; suits(declared, program.Value{IsText: c.text != 0, Text: r.texts[c.text]}) {
			r.texts[text], to.cells[i] = r.texts[c.text], c.within(declared)
			to.cells[i].text = text
		}
	}
}

// haunt hands a live instance's lane and memory to a ghost that fades out.
func (r *Renderer) haunt(in *instance) *instance {
	if in.group.mode != live {
		return nil
	}
	ghost := r.instances.take()
	if ghost == nil {
		return nil
	}
	r.serials++
	ghost.event, ghost.dest, ghost.origin, ghost.serial, ghost.source = in.event, in.dest, in.origin, r.serials, in
	ghost.depth, ghost.song = in.depth, in.song
	ghost.holdings, ghost.cells, in.holdings, in.cells = in.holdings, in.cells, holdings{}, nil
	ghost.group, ghost.lane, in.group.voices[in.lane], in.group = in.group, in.lane, ghost, nil
	ghost.dying, ghost.endAt = true, r.now+r.frames(crossfadeSeconds)
	r.fadeOver(ghost, -r.frames(crossfadeSeconds))
	if r.reschedule(ghost); in.event.ports > 0 {
		r.addHost(ghost)
	}
	return ghost
}
