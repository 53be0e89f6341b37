package render

import (
	"math/bits"

	"burble/engine/internal/program"
)

// seating holds the groups.
type seating struct {
	groups    [modes][]*group
	holed     []*crowd
	groupPool pool[group]
	crowdPool pool[crowd]
}

func newSeating(l Limits) seating {
	s := seating{holed: make([]*crowd, 0, l.Groups), groupPool: newPool[group](l.Groups), crowdPool: newPool[crowd](l.Groups)}
	for mode := range s.groups {
		s.groups[mode] = make([]*group, 0, l.Groups)
	}
	return s
}

// room returns a group with a lane to spare, rendered up to the present frame, or nil.
func (r *Renderer) room(e *eventState, dest destination, m mode) *group {
	c := e.crowds
	for c != nil && (c.dest != dest || c.mode != m) {
		c = c.next
	}
	if c != nil && c.last.count < e.width() {
		r.catchUp(c.last)
		return c.last
	}
	memory, ok := r.arena.TakeZeroed(e.groupBytes())
	if !ok {
		return nil
	}
	g := r.groupPool.take()
	if g == nil {
		r.arena.Give(&memory)
		return nil
	}
	if c == nil { // there are as many crowds as groups
		c = r.crowdPool.take()
		*c, e.crowds = crowd{event: e, dest: dest, mode: m, next: e.crowds}, c
	}
	g.event, g.mode, g.crowd, g.previous, c.last = e, m, c, c.last, g
	g.furnish(memory)
	g.index, r.groups[m] = len(r.groups[m]), append(r.groups[m], g)
	if g.done, g.ticked = r.now, r.now; m == live {
		g.ticked += r.restOfBlock()
	}
	return g
}

// restOfBlock is how far ahead of the present frame the per-block values of live groups are.
func (r *Renderer) restOfBlock() Frame { return -r.now & (Block - 1) }

// enter gives a new instance a lane in its first state.
func (r *Renderer) enter(in *instance, dest destination, m mode) bool {
	g := r.room(in.event, dest, m)
	if g == nil {
		return false
	}
	in.group, in.lane, g.count = g, g.count, g.count+1
	r.reset(in)
	return true
}

// reset puts an instance's lane in its first state.
func (r *Renderer) reset(in *instance) {
	g, lane := in.group, in.lane
	for row, initial := range in.event.Initial {
		g.rows[row].Bits()[lane] = initial
	}
	for i, row := range in.event.Seeds {
		g.rows[row].Bits()[lane] = uint32(mix(in.seed, uint64(i)))
	}
	g.seat(in, lane)
	*in.row(program.RowGate), *in.row(program.RowFade), *in.row(program.RowFrames) = 1, 1, Block
	if g.mode == live {
		*in.row(program.RowFrames) += float32(r.restOfBlock())
	}
	r.rewrite(in)
	r.derive(in)
}

// rewrite brings all of a lane's rows up to the present frame.
func (r *Renderer) rewrite(in *instance) {
	r.touch(in)
	r.writeCells(in, r.now)
	r.writePose(in, r.now)
	*in.row(program.RowAge) = r.seconds(in.clock(r.now))
}

func (r *Renderer) seconds(frames Frame) float32 { return float32(float64(frames) / r.rate) }

// transfer moves an instance's lane to the group of its present event and destination, in a mode.
func (r *Renderer) transfer(in *instance, m mode) bool {
	from, lane := in.group, in.lane
	r.catchUp(from)
	to := r.room(in.event, in.dest, m)
	if to == nil {
		return false
	}
	to.count++
	to.copyLane(to.count-1, from, lane)
	r.vacate(from, lane)
	// The next block moves the lane on from where its per-block values stand.
	switch frames := in.row(program.RowFrames); from.mode {
	case live:
		*frames -= float32(r.restOfBlock())
	case virtual:
		*frames = Block
	}
	if m == live {
		*in.row(program.RowFrames) += float32(r.restOfBlock())
	}
	return true
}

// vacate empties a lane. The hole is filled between blocks.
func (r *Renderer) vacate(g *group, lane int) {
	r.catchUp(g)
	g.clearLane(lane)
	if c := g.crowd; !c.holed {
		c.holed, r.holed = true, append(r.holed, c)
	}
}

// pack fills each hole with the last lane of its crowd.
func (r *Renderer) pack() {
	for _, c := range r.holed {
		r.trim(c)
		for g := c.last; g != nil; {
			previous := g.previous
			for hole := bits.TrailingZeros32(uint32(^g.active)); hole < g.count; hole = bits.TrailingZeros32(uint32(^g.active)) {
				last := c.last
				if c.mode == virtual {
					r.catchUp(g)
					r.catchUp(last)
				}
				g.done, g.ticked = last.done, min(g.ticked, last.ticked)
				g.copyLane(hole, last, last.count-1)
				last.clearLane(last.count - 1)
				r.trim(c)
			}
			g = previous
		}
		if c.holed = false; c.last == nil {
			link := &c.event.crowds
			for *link != c {
				link = &(*link).next
			}
			*link = c.next
			r.crowdPool.give(c)
		}
	}
	r.holed = r.holed[:0]
}

// trim drops the vacant lanes and empty groups at the end of a crowd.
func (r *Renderer) trim(c *crowd) {
	for g := c.last; g != nil; g = c.last {
		if g.count = bits.Len32(uint32(g.active)); g.count > 0 {
			return
		}
		groups := r.groups[g.mode]
		moved := groups[len(groups)-1]
		groups[g.index], moved.index, r.groups[g.mode] = moved, g.index, groups[:len(groups)-1]
		c.last = g.previous
		r.arena.Give(&g.memory)
		r.groupPool.give(g)
	}
}
