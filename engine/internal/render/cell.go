package render

import "burble/engine/internal/program"

// glide is a value, and the line on which it is going there.
type glide struct {
	target, slope float64
	end           Frame // in its owner's time
}

// cell is a param or a var.
type cell struct {
	glide
	text  int32 // a text cell's slot in the population's texts
	shown bool  // handlers see the glide, not its target
	given bool  // a message or a handler has set it, so a reload keeps it
}

func (c *glide) at(time Frame) float64 {
	if time >= c.end {
		return c.target
	}
	return c.target - c.slope*float64(c.end-time)
}

// seen is the value that a handler reads.
func (c *cell) seen(time Frame) float64 {
	if c.shown {
		return c.at(time)
	}
	return c.target
}

func (c *glide) aim(to float64, now, frames Frame) {
	from := c.at(now)
	if c.target, c.end = to, now+frames; frames > 0 {
		c.slope = (to - from) / float64(frames)
	} else {
		c.end = 0
	}
}

// smoothly is the length of a glide that takes its param's own smoothing.
const smoothly Frame = -1

// change starts a cell toward a number, and returns how long it will take.
func (r *Renderer) change(c *cell, declared *program.Cell, to float64, now, frames Frame) Frame {
	to = min(max(to, declared.Min), declared.Max)
	if c.shown = frames != smoothly || declared.Smooth; frames == smoothly {
		if to == c.target && c.end > now {
			return c.end - now // a game that repeats itself on each frame must not draw the glide out
		}
		seconds := declared.Rise
		if to < c.at(now) {
			seconds = declared.Fall
		}
		frames = Frame(seconds*r.rate + 0.5)
	}
	c.aim(to, now, frames)
	return frames
}

// assign sets one of an instance's cells, over a number of frames or smoothly.
func (r *Renderer) assign(in *instance, index int, v program.Value, frames Frame) {
	c, declared := &in.cells[index], &in.event.Cells[index]
	if c.given = true; c.text != 0 {
		r.texts[c.text] = v.Text
		return
	}
	var posed poseCells
	if index < program.BuiltinCells {
		posed = 1 << index
	}
	isPlace := index >= program.CellX && index <= program.CellVZ
	if isPlace && !in.placed {
		in.place()
		posed = wholePose
	} else if v.Number == c.target && frames == smoothly {
		return
	}
	now := in.clock(r.now)
	if frames == smoothly && (in.born == r.now || in.group.mode == frozen) {
		frames = 0 // values given at the start never glide
	} else if frames > 0 {
		in.busyUntil = max(in.busyUntil, now+frames)
	}
	if g := in.group; g != nil && len(in.players) > 0 && posed == 0 {
		// A sample must find its start as it was, if it is yet to be cued, and its rate, if it has dozed.
		if frames == 0 || declared.Rise == 0 || g.mode == virtual && r.now-g.done > slowBlocks*Block {
			r.catchUp(g)
		}
		g.touchedAt = r.now
	}
	frames = r.change(c, declared, v.Number, now, frames)
	if in.group == nil {
		return
	}
	if frames == 0 {
		r.jump(in, index)
	}
	if posed != 0 {
		in.stirPose(r.now+frames, posed)
	}
	if posed == 0 || in.event.readsPose {
		in.stirCells(r.now + frames)
	}
}

func (in *instance) place() {
	in.placed = true
	for child := in.firstChild; child != nil; child = child.nextSibling {
		if child.followsParent() {
			child.place()
		}
	}
}

// stirCells has an instance's cells written to their rows on each block until a frame.
func (in *instance) stirCells(until Frame) {
	in.cellsUntil = max(in.cellsUntil, until+Block)
	in.group.restless |= 1 << in.lane
}

// stirPose does the same for its pose, and for that of all who follow it.
func (in *instance) stirPose(until Frame, cells poseCells) {
	in.poseUntil, in.posed = max(in.poseUntil, until+Block), in.posed|cells
	in.group.restless |= 1 << in.lane
	for child := in.firstChild; child != nil; child = child.nextSibling {
		if child.followsParent() {
			child.stirPose(until, wholePose)
		}
	}
}

// stir does both.
func (in *instance) stir(until Frame) {
	in.stirCells(until)
	in.stirPose(until, wholePose)
}

func (in *instance) restlessUntil() Frame { return max(in.cellsUntil, in.poseUntil) }

// touch readies an instance's group for its rows to be changed on the present frame.
func (r *Renderer) touch(in *instance) *group {
	r.catchUp(in.group)
	in.group.jumped, in.touchedAt = allStages, r.now
	return in.group
}

// jump shows a cell's new value to the signals at once.
func (r *Renderer) jump(in *instance, index int) {
	for _, source := range in.event.CellRows {
		if source.Index == index {
			r.touch(in).rows[source.Row][in.lane] = float32(r.heard(in, index, r.now))
		}
	}
	if index < program.BuiltinCells {
		r.replace(in)
	}
}

// replace moves a family to where it now stands, with no glide.
func (r *Renderer) replace(in *instance) {
	r.touch(in)
	r.writePose(in, r.now)
	for child := in.firstChild; child != nil; child = child.nextSibling {
		if child.followsParent() {
			r.replace(child)
		}
	}
}

// heard is the value that signals read on a frame.
func (r *Renderer) heard(in *instance, index int, frame Frame) float64 {
	value := in.cells[index].at(in.clock(frame))
	if in.bus != nil {
		return in.event.stage.blend(in.event.Index, index, value, frame)
	}
	return value
}

// writeCells fills a lane's rows for a frame, and reports whether any changed.
func (r *Renderer) writeCells(in *instance, frame Frame) (changed bool) {
	for _, source := range in.event.CellRows {
		changed = store(in.row(source.Row), r.heard(in, source.Index, frame)) || changed
	}
	for _, source := range in.event.GlobalRows {
		changed = store(in.row(source.Row), in.event.stage.globals[source.Index].at(frame)) || changed
	}
	return changed
}

func store(to *float32, value float64) (changed bool) {
	changed, *to = *to != float32(value), float32(value)
	return changed
}

func (r *Renderer) setGlobals(settings []Setting) {
	s := r.stage
	for i := range settings {
		index, v := s.project.Globals.Param(settings[i].Name), settings[i].Value
		if index < 0 || !suits(&s.project.Globals[index], v) {
			r.counts.UnknownIDs++ // a reload has changed it since the order was checked
			continue
		}
		frames := smoothly
		if r.now == 0 {
			frames = 0
		}
		s.globals[index].given, s.globalTexts[index] = true, v.Text
		frames = r.change(&s.globals[index], &s.project.Globals[index], v.Number, r.now, frames)
		s.globalsUntil = max(s.globalsUntil, r.now+frames+Block)
		if frames == 0 {
			r.jumpGlobal(index)
		}
	}
	r.nudgeAll()
	r.reactAll(program.ReadsGlobals)
}

func (r *Renderer) jumpGlobal(index int) {
	for _, groups := range r.groups {
		for _, g := range groups {
			for _, source := range g.event.GlobalRows {
				if source.Index == index && g.event.stage == r.stage {
					r.catchUp(g)
					g.jumped = allStages
					g.fill(source.Row, float32(r.stage.globals[index].target))
				}
			}
		}
	}
}
