package render

import (
	"iter"
	"math"
	"math/bits"
	"sync/atomic"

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
	event  *eventState
	mode   mode
	rows   []kernel.Row
	outs   []signal // one for each of the event's mixes
	coasts *[kernel.Lanes]coast
	count  int // lanes from here on are unused; some before may be vacant until the block ends

	active   lanes
	restless lanes // their rows are rewritten on each block
	coasting lanes // but for their positions, they are not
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
	// What its instances need on every block is kept here, lane after lane, where it is near at hand.
	lines   []line
	players []player
	origins [kernel.Lanes]Frame
	claim   atomic.Uint64 // the last job in which a thread took it
	voices  [kernel.Lanes]*instance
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

// furnish gives a group its memory.
func (g *group) furnish(memory arena.Block) {
	next := memory.Data
	g.memory, g.rows, g.outs = memory, arena.Carve[kernel.Row](&next, len(g.event.Initial)), arena.Carve[signal](&next, len(g.event.Mixes))
	g.lines, g.players = arena.Carve[line](&next, kernel.Lanes*len(g.event.Lines)), arena.Carve[player](&next, kernel.Lanes*len(g.event.Players))
	g.coasts = (*[kernel.Lanes]coast)(next)
}

func (e *eventState) groupBytes() int {
	return arena.Size[kernel.Row](len(e.Initial)) + arena.Size[signal](len(e.Mixes)) +
		arena.Size[line](kernel.Lanes*len(e.Lines)) + arena.Size[player](kernel.Lanes*len(e.Players)) + arena.Size[coast](kernel.Lanes)
}

// seat puts an instance in a lane whose rows are already its own.
func (g *group) seat(in *instance, lane int) {
	in.group, in.lane, g.voices[lane] = g, lane, in
	in.lines, in.players = rehouse(in.lines, g.lines, lane), rehouse(in.players, g.players, lane)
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

// rehouse moves an instance's state to its lane's share of a group's.
func rehouse[T any](own, all []T, lane int) []T {
	share := all[lane*len(own):][:len(own)]
	copy(share, own)
	return share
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

func (g *group) copyLane(lane int, from *group, fromLane int) {
	for row := range g.rows {
		g.rows[row].Bits()[lane] = from.rows[row].Bits()[fromLane]
	}
	g.seat(from.voices[fromLane], lane)
	g.priming = g.priming&^(1<<lane) | from.priming>>fromLane&1<<lane
}

func (g *group) clearLane(lane int) {
	others := ^(lanes(1) << lane)
	g.active, g.restless, g.fading, g.muffled = g.active&others, g.restless&others, g.fading&others, g.muffled&others
	g.ending, g.draining, g.blown = g.ending&others, g.draining&others, g.blown&others
	g.placed, g.flying, g.coasting = g.placed&others, g.flying&others, g.coasting&others
	g.voices[lane], g.rows[program.RowMask][lane], g.jumped = nil, 0, g.jumped|afterLevel|always
}
