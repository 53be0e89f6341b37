package render

import (
	"math"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

const (
	// duckThreshold is the level above which a bus makes others duck: -60 dB.
	duckThreshold = 0.001
	// meterBlocks is how often the meters of a bus that nothing ducks under are read.
	meterBlocks   = 8
	meterAverage  = 0.1  // seconds: the time constant of the RMS
	meterFallback = 0.15 // seconds for the peak to fall to 1/e
)

// busState is what a bus has beyond an instance.
type busState struct {
	reach      float64 // its gain on the way to the output
	keptReach  float64 // while a census measures that anew
	ducked     float64 // as a gain
	ducks      []duck  // one for each that it declares
	complainAt Frame
	ghost      *instance // of a bus that a reload has removed

	sound            *signal // of the block that has just been rendered
	watched          bool    // another bus ducks under it
	sounding         bool
	gathering        [2][2]kernel.Row // the Meter kernel's state, for each side
	peak, meanSquare [2]float64
}

type duck struct {
	depth     float64 // from 0 to 1
	holdUntil Frame
}

// blend is what one snapshot wants of one param of a bus.
type blend struct {
	snapshot, cell int
	value          float64
	pitch          bool // it blends in octaves
}

// blend moves a bus's own value toward that of each snapshot, by its intensity, in the order of the patches.
func (s *Stage) blend(bus, cell int, value float64, frame Frame) float64 {
	for _, b := range s.blends[bus] {
		if b.cell != cell {
			continue
		}
		if intensity := s.intensities[b.snapshot].at(frame); b.pitch && value > 0 && b.value > 0 {
			value *= math.Pow(b.value/value, intensity)
		} else {
			value += (b.value - value) * intensity
		}
	}
	return value
}

func (r *Renderer) setSnapshot(name string, settings []Setting) {
	index, known := r.stage.snapshots[name]
	if !known {
		r.counts.UnknownIDs++
		return
	}
	snapshot, intensity := &r.stage.project.Snapshots[index], &r.stage.intensities[index]
	for _, s := range settings {
		if to := min(max(s.Value.Number, 0), 1); to != intensity.target {
			intensity.aim(to, r.now, r.frames(max(snapshot.Fade, program.DefaultSmoothing)))
		}
	}
	for _, setting := range snapshot.Settings {
		if bus := r.stage.buses[setting.Bus]; bus.group != nil {
			bus.stir(intensity.end)
		}
	}
}

func (r *Renderer) busGain(bus *instance) float64 {
	return r.heard(bus, program.CellGain, r.now+Frame(lookAhead*r.rate)) * bus.bus.ducked
}

func (r *Renderer) measureReach() {
	for i := len(r.stage.buses) - 1; i >= 0; i-- {
		if bus := r.stage.buses[i]; bus.group != nil {
			bus.bus.reach = r.busGain(bus) * r.reach(bus)
		}
	}
}

// lastBlock returns what a bus gave in the block that has just been rendered.
func (in *instance) lastBlock() *signal {
	if in.group.mode != live {
		return &silentBlock
	}
	return in.bus.sound
}

// tendBuses meters the block that has just been rendered, and moves the ducks on.
func (r *Renderer) tendBuses(turn int) {
	for _, bus := range r.stage.buses {
		if bus.group == nil {
			continue
		}
		state := bus.bus
		for side := 0; side < 2 && bus.lastBlock().peak > 0; side++ {
			r.worker.args.State, r.worker.args.Operands[0] = &state.gathering[side][0], asLanes(&state.sound.port[side][0])
			r.worker.call(kernel.Meter, kernel.Wide8, Block/kernel.Vector)
		}
		if state.watched {
			state.readMeters(Block, r.rate)
		} else if turn%meterBlocks == 0 {
			state.readMeters(meterBlocks*Block, r.rate)
		}
		if len(state.ducks) > 0 {
			r.duck(bus)
		}
	}
}

func (b *busState) readMeters(frames, rate float64) {
	b.sounding = false
	for side := range b.gathering {
		var peak, energy float32
		for lane := range kernel.Vector {
			peak, energy = max(peak, b.gathering[side][0][lane]), energy+b.gathering[side][1][lane]
			b.gathering[side][0][lane], b.gathering[side][1][lane] = 0, 0
		}
		b.sounding = b.sounding || peak > duckThreshold
		b.peak[side] = max(float64(peak), b.peak[side]*(1-frames/rate/meterFallback))
		b.meanSquare[side] += (float64(energy)/frames - b.meanSquare[side]) * min(frames/rate/meterAverage, 1)
		if b.peak[side] < 1e-6 {
			b.peak[side], b.meanSquare[side] = 0, 0
		}
	}
}

// duck moves a bus's gain in a line of decibels. Of several ducks, the deepest counts.
func (r *Renderer) duck(bus *instance) {
	gain := 1.0
	for i, declared := range bus.event.Ducks {
		d := &bus.bus.ducks[i]
		if r.stage.buses[declared.Under].bus.sounding {
			d.holdUntil = r.now + r.frames(declared.Hold) + 1
		}
		if r.now < d.holdUntil {
			d.depth = min(d.depth+Block/max(declared.Attack*r.rate, Block), 1)
		} else {
			d.depth = max(d.depth-Block/max(declared.Release*r.rate, Block), 0)
		}
		if declared.Gain > 0 {
			gain = min(gain, math.Pow(declared.Gain, d.depth))
		} else {
			gain = min(gain, square(1-d.depth))
		}
	}
	if gain != bus.bus.ducked {
		bus.bus.ducked = gain
		bus.stirPose(r.now, wholePose)
	}
}
