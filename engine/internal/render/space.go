package render

import (
	"math"

	"burble/engine/internal/program"
)

const (
	speedOfSound = 343 // metres a second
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

// rolloff is the gain at a distance. The inverse law is eased to 0 over the last quarter of the range.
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

// writePlace fills the rows that follow from an instance's gain and place. It reports whether one
// has changed that more than the levels depend on.
func (r *Renderer) writePlace(in *instance, frame Frame) (retune bool) {
	e, p := in.event, r.poseOf(in, frame)
	if in.bus != nil {
		p.gain = r.heard(in, program.CellGain, frame) * in.bus.ducked
	}
	side, distance, doppler, lag := 0.0, 0.0, 1.0, 0.0 // lag is (rate / 2π corner)², which adds up over filters
	if in.placed {
		ear, metre := &r.listener, r.stage.project.Settings.UnitsPerMetre
		toward := p.position.minus(ear.position)
		distance = toward.length()
		p.gain *= rolloff(in.rolloff, distance) * coneGain(e.Cone, p.facing, toward)
		// Within a metre the direction fades, so that a source can pass through the head smoothly.
		direction := toward.times(1 / max(distance, metre))
		side = min(max(direction.dot(ear.right), -1), 1)
		if receding, approaching := p.velocity.dot(direction), ear.velocity.dot(direction); receding != approaching {
			mach := e.Doppler / (speedOfSound * metre)
			doppler = min(max(max(1+approaching*mach, 0)/max(1+receding*mach, 0.25), 0.25), 4)
		}
		lag = e.Air * distance / metre * square(r.rate/(2*math.Pi*airCorner))
	}
	if p.occlusion > 0 {
		p.gain *= math.Pow(occludedGain, p.occlusion)
		lag += math.Pow(1+square(r.rate/(2*math.Pi*occludedCorner)), p.occlusion) - 1
	}
	left, right := math.Sqrt((1-side)/2), math.Sqrt((1+side)/2)
	if e.Stereo {
		left, right = min(math.Sqrt(1-side), 1), min(math.Sqrt(1+side), 1)
	}
	store(in.row(program.RowLeft), p.gain*left)
	store(in.row(program.RowRight), p.gain*right)
	if lag > 0 {
		lag = 2 * lag / (2*lag + 1 + math.Sqrt(4*lag+1)) // solves pole / (1 - pole)² = lag
	}
	in.group.muffle(in.lane, float32(lag))
	retune = store(in.row(program.RowDoppler), doppler)
	return e.Reads&program.ReadsDistance != 0 && store(in.row(program.RowDistance), distance) || retune
}

func square(x float64) float64 { return x * x }
