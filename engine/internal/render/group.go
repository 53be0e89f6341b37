package render

import (
	"iter"
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"burble/engine/internal/arena"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// mode says what is done for the lanes of a group.
type mode uint8

const (
	live    mode = iota // rendered
	virtual             // moved on in silence, now and then
	frozen              // paused
	modes
)

// lanes has a bit for each lane of a group.
type lanes uint32

func (l lanes) first() int { return bits.TrailingZeros32(uint32(l)) & (kernel.Lanes - 1) }

func (l lanes) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := l; rest != 0 && yield(rest.first()); rest &= rest - 1 {
		}
	}
}

// crowd is the instances of one event that have the same destination and mode. Between blocks all
// its groups but the last are full.
type crowd struct {
	event *eventState
	dest  destination
	mode  mode
	last  *group
	next  *crowd // of the same event
	holed bool   // a lane has been vacated
}

// group is up to kernel.Lanes instances that each op runs on together.
type group struct {
	event *eventState
	mode  mode
	rows  []kernel.Row
	outs  []signal // one for each of the event's mixes
	count int      // lanes from here on are unused; some before may be vacant until the block ends

	active   lanes
	restless lanes // their rows are rewritten on each block
	fading   lanes
	placed   lanes
	flying   lanes // they have a velocity
	muffled  lanes // by occlusion or air
	priming  lanes // they have only just become so, and their filters start from the signal
	ending   lanes // they end once they have finished
	draining lanes // they have finished, but for their tail
	blown    lanes // they gave a value that is not finite

	done      Frame  // rendered up to here
	ticked    Frame  // the per-block values are those of this frame
	jumped    stages // their inputs have jumped since then
	sloped    stages // they have run for this block, so their ramps may not be flat
	uneven    bool   // RowFrames is not one block in every lane
	triggered bool   // a command has come since it last skipped
	touchedAt Frame  // when it last skipped after a jump or a command

	crowd    *crowd
	previous *group
	index    int // in the renderer's groups
	memory   arena.Block
	claim    atomic.Uint64 // the last job in which a thread took it
	voices   [kernel.Lanes]*instance
}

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

func (g *group) fill(row program.Ref, value float32) { fill(&g.rows[row], value) }

func fill(row *kernel.Row, x float32) {
	four := [4]float32{x, x, x, x}
	for lane := 0; lane < kernel.Lanes; lane += len(four) {
		*(*[4]float32)(row[lane:]) = four
	}
}

// width is how many lanes a group may have. One with ports reads them along time, so it is alone.
func (e *eventState) width() int {
	if e.ports > 0 {
		return 1
	}
	return kernel.Lanes
}

func (e *eventState) groupBytes() int {
	return arena.Size[kernel.Row](len(e.Initial)) + arena.Size[signal](len(e.Mixes))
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
	g.memory, g.rows = memory, unsafe.Slice((*kernel.Row)(memory.Data), len(e.Initial))
	g.outs = unsafe.Slice((*signal)(unsafe.Add(memory.Data, arena.Size[kernel.Row](len(e.Initial)))), len(e.Mixes))
	g.index, r.groups[m] = len(r.groups[m]), append(r.groups[m], g)
	if g.done, g.ticked = r.now, r.now; m == live {
		g.ticked += r.restOfBlock()
	}
	return g
}

// restOfBlock is how far ahead of the present frame the per-block values of live groups are.
func (r *Renderer) restOfBlock() Frame { return -r.now & (Block - 1) }

// seat puts an instance in a lane whose rows are already its own.
func (g *group) seat(in *instance, lane int) {
	in.group, in.lane, g.voices[lane] = g, lane, in
	bit := lanes(1) << lane
	g.active, g.restless, g.fading = g.active|bit, g.restless|bit, g.fading|bit
	g.muffle(lane, g.rows[program.RowPole][lane])
	if in.ending {
		g.ending |= bit
	}
	if in.draining {
		g.draining |= bit
	}
	g.rows[program.RowMask].Bits()[lane] = math.MaxUint32
	g.notePose(lane)
	g.jumped, g.uneven = allStages, true
}

// notePose brings the masks in line with a lane's rows.
func (g *group) notePose(lane int) {
	rows, bit := g.rows, lanes(1)<<lane
	if g.placed, g.flying = g.placed&^bit, g.flying&^bit; rows[program.RowPlaced][lane] != 0 {
		g.placed |= bit
	}
	if rows[program.RowVX][lane] != 0 || rows[program.RowVY][lane] != 0 || rows[program.RowVZ][lane] != 0 {
		g.flying |= bit
	}
}

func (g *group) muffle(lane int, pole float32) {
	bit := lanes(1) << lane
	if g.rows[program.RowPole][lane] = pole; pole == 0 {
		g.muffled &^= bit
	} else {
		g.muffled, g.priming = g.muffled|bit, g.priming|bit&^g.muffled
	}
}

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
	*in.row(program.RowAge) = r.age(in, r.now)
}

func (r *Renderer) age(in *instance, frame Frame) float32 {
	return float32(float64(in.clock(frame)) / r.rate)
}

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

func (g *group) copyLane(lane int, from *group, fromLane int) {
	for row := range g.rows {
		g.rows[row].Bits()[lane] = from.rows[row].Bits()[fromLane]
	}
	g.seat(from.voices[fromLane], lane)
	g.priming = g.priming&^(1<<lane) | from.priming>>fromLane&1<<lane
}

// vacate empties a lane. The hole is filled between blocks.
func (r *Renderer) vacate(g *group, lane int) {
	r.catchUp(g)
	g.clearLane(lane)
	if c := g.crowd; !c.holed {
		c.holed, r.holed = true, append(r.holed, c)
	}
}

func (g *group) clearLane(lane int) {
	others := ^(lanes(1) << lane)
	g.active, g.restless, g.fading, g.muffled = g.active&others, g.restless&others, g.fading&others, g.muffled&others
	g.ending, g.draining, g.blown = g.ending&others, g.draining&others, g.blown&others
	g.placed, g.flying = g.placed&others, g.flying&others
	g.voices[lane], g.rows[program.RowMask][lane], g.jumped = nil, 0, g.jumped|afterLevel|always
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
