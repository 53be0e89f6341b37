package render

import (
	"math"

	"burble/engine/internal/program"
)

const (
	// Air takes about 1.6e-9 dB for each metre and hertz squared (ISO 9613-1, at 20 °C and 50% humidity).
	// Two poles with their corner here do the same over one metre.
	airCorner = 73700 // hertz
	// A source that is wholly occluded loses 12 dB, and its highs from here up.
	occludedCorner = 800 // hertz
	occludedGain   = 0.25
)

// pose is an instance's gain and place, with those of the ancestors that it follows.
type pose struct {
	gain, occlusion            float64
	position, velocity, facing vector
}

func (r *Renderer) poseOf(in *instance, frame Frame) (p pose) {
	for p.gain = 1; ; in = in.parent {
		time := in.clock(frame)
		p.gain *= in.cells[program.CellGain].at(time)
		p.occlusion = max(p.occlusion, in.cells[program.CellOcclusion].at(time))
		if in.placed {
			p.position = p.position.plus(vectorAt(in.cells, program.CellX, time))
			p.velocity = p.velocity.plus(vectorAt(in.cells, program.CellVX, time))
			p.facing = p.facing.or(vectorAt(in.cells, program.CellFX, time))
		}
		if !in.followsParent() {
			return p
		}
	}
}

// rolloff is the Rolloff kernel for one instance, which ranking needs of those that are not rendered.
func rolloff(d *program.Distance, distance float64) float64 {
	switch {
	case d == nil || distance <= d.Near:
		return 1
	case distance >= d.Far:
		return 0
	}
	left := (d.Far - distance) / (d.Far - d.Near)
	if d.Linear {
		return left
	}
	ease := min(4*left, 1)
	return min(max(d.Near, d.Far/1000)/distance, 1) * ease * (2 - ease)
}

// coneGain is the gain of a source that faces one way, and lies toward another from the listener.
func coneGain(cone *program.Cone, facing, toward vector) float64 {
	if cone == nil {
		return 1
	}
	lengths := facing.length() * toward.length()
	if lengths == 0 {
		return 1
	}
	aperture := 2 * math.Acos(min(max(-facing.dot(toward)/lengths, -1), 1)) * 180 / math.Pi
	switch {
	case aperture <= cone.Inner:
		return 1
	case aperture >= cone.Outer:
		return cone.Gain
	}
	return 1 + (cone.Gain-1)*(aperture-cone.Inner)/(cone.Outer-cone.Inner)
}

// poseCells has a bit for each built-in cell.
type poseCells uint16

const (
	positionCells poseCells = 1<<program.CellX | 1<<program.CellY | 1<<program.CellZ
	wholePose     poseCells = 1<<program.BuiltinCells - 1
)

// glidePose writes the part of a pose that is gliding, and returns the stages that are then due.
func (r *Renderer) glidePose(in *instance, frame Frame) stages {
	if in.onlyMoves() {
		in.storeVector(program.RowX, vectorAt(in.cells, program.CellX, frame-in.origin))
		return afterMove
	}
	if r.writePose(in, frame); in.placed {
		return afterFlight
	}
	return afterLevel
}

func (in *instance) storeVector(first program.Ref, v vector) {
	rows := in.group.rows[first : first+3]
	rows[0][in.lane], rows[1][in.lane], rows[2][in.lane] = float32(v.x), float32(v.y), float32(v.z)
}

// writePose fills the rows from which the graph works out an instance's gain for each ear.
func (r *Renderer) writePose(in *instance, frame Frame) {
	if in.bus != nil {
		store(in.row(program.RowLevel), r.heard(in, program.CellGain, frame)*in.bus.ducked)
		return
	}
	e, p, curve := in.event, r.poseOf(in, frame), program.Distance{Near: math.Inf(1)}
	lag := 0.0 // (rate / 2π corner)², which adds up over filters
	if in.placed && (e.Cone != nil || e.Air != 0) {
		toward := p.position.minus(r.listener.position)
		p.gain *= coneGain(e.Cone, p.facing, toward)
		lag = e.Air * toward.length() / e.stage.project.Settings.UnitsPerMetre * square(r.rate/(2*math.Pi*airCorner))
	}
	if p.occlusion > 0 {
		p.gain *= math.Pow(occludedGain, p.occlusion)
		lag += math.Pow(1+square(r.rate/(2*math.Pi*occludedCorner)), p.occlusion) - 1
	}
	if lag > 0 {
		lag = 2 * lag / (2*lag + 1 + math.Sqrt(4*lag+1)) // solves pole / (1 - pole)² = lag
	}
	if in.rolloff != nil {
		curve = *in.rolloff
	}
	*in.row(program.RowLevel), *in.row(program.RowPlaced) = float32(p.gain), float32(number(in.placed))
	in.storeVector(program.RowX, p.position)
	in.storeVector(program.RowVX, p.velocity)
	in.storeVector(program.RowNear, vector{curve.Near, curve.Far, float64(number(curve.Linear))})
	in.group.notePose(in.lane)
	in.group.muffle(in.lane, float32(lag))
}

func square(x float64) float64 { return x * x }
