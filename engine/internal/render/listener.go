package render

import (
	"math"
	"slices"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

type vector struct{ x, y, z float64 }

func vectorOf(v [3]float64) vector { return vector{v[0], v[1], v[2]} }

func (a vector) plus(b vector) vector   { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector  { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(k float64) vector { return vector{a.x * k, a.y * k, a.z * k} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }
func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

func (a vector) or(fallback vector) vector {
	if a == (vector{}) {
		return fallback
	}
	return a
}

// vectorAt reads three cells in a row.
func vectorAt(cells []cell, first int, time Frame) vector {
	v := cells[first : first+3]
	return vector{v[0].at(time), v[1].at(time), v[2].at(time)}
}

var listenerCells = program.ListenerCells()

// listener is the one pair of ears.
type listener struct {
	cells [program.CellUZ + 1]cell
	until Frame // it glides until then
	// Its pose at the end of the block.
	position vector
	flying   bool // it has a velocity, or has just had
	velocity vector
	// Where it was last asked to be.
	askedAt Frame
	asked   vector
	rows    *[program.EarRowCount]kernel.Row
}

func (l *listener) vector(first int, frame Frame) vector { return vectorAt(l.cells[:], first, frame) }

func (l *listener) positionAt(frame Frame) vector {
	if l.askedAt != frame {
		l.askedAt, l.asked = frame, l.vector(program.CellX, frame)
	}
	return l.asked
}

func (r *Renderer) setListener(settings []Setting) {
	l, frames := &r.listener, smoothly
	first := (l.until == 0 || l.until == r.now+1) && !slices.ContainsFunc(r.all, r.isHeardInPlace)
	if first { // it does not glide to where it first stands, unless a jump would be heard
		frames = 0
		r.renderAll() // while its rows still say where it was
	}
	for i := range settings {
		s := &settings[i]
		if c := &l.cells[s.Cell]; c.target != s.Value.Number {
			l.until = max(l.until, r.now+r.change(c, &listenerCells[s.Cell], s.Value.Number, r.now, frames)+Block*Frame(number(!first)))
		}
	}
	if l.askedAt = -1; first {
		l.until = r.now + 1
	}
	if first || r.now == r.block {
		r.aimListener()
	}
	for i := 0; first && i < len(r.all); i++ {
		if in := r.all[i]; in.placed {
			r.touch(in)
			r.writePose(in, r.now)
			r.rankDue = true
		}
	}
}

func (r *Renderer) isHeardInPlace(in *instance) bool {
	return in.placed && in.born < r.now && in.group.mode == live && len(in.event.Mixes) > 0
}

// listen moves the listener on to the end of the next block.
func (r *Renderer) listen() {
	if r.listener.until > r.block {
		r.aimListener()
	}
}

func (r *Renderer) aimListener() {
	l, axes, frame := &r.listener, &r.stage.project.Settings, r.block+Block
	velocity := l.vector(program.CellVX, frame)
	l.position, l.velocity, l.flying = l.vector(program.CellX, frame), velocity, velocity.or(l.velocity) != vector{}
	forward, up, right := vectorOf(axes.Forward), vectorOf(axes.Up), vectorOf(axes.Right)
	handedness := math.Copysign(1, forward.cross(up).dot(right))
	right = l.vector(program.CellFX, frame).or(forward).cross(l.vector(program.CellUX, frame).or(up)).times(handedness).or(right)
	l.spread(program.EarToOrigin, l.position.times(-1))
	l.spread(program.EarRight, right.times(1/right.length()))
	l.spread(program.EarVelocity, velocity)
}

// spread puts a vector in every lane of three rows.
func (l *listener) spread(first program.Ref, v vector) {
	for i, x := range [...]float32{float32(v.x), float32(v.y), float32(v.z)} {
		if row := &l.rows[int(first)+i]; row[0] != x {
			fill(row, x)
		}
	}
}
