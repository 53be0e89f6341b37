package compile

import (
	"math"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// finishedLevel is -90 dB.
var finishedLevel = math.Float32bits(3.1623e-5)

// noteEnvelope lists the rows that show when an envelope has finished. One that an oscillator
// triggers never does, so it is not waited for.
func (g *graph) noteEnvelope(o *op) {
	if !isEnvelope(o) || g.values[o.in[0]].free {
		return
	}
	first := g.place(o.state)
	rests := []program.Rest{{Row: first, Limit: finishedLevel}}
	switch o.kernel {
	case kernel.ADSR:
		rests = append(rests, program.Rest{Row: first + 1}) // a slow attack starts below the limit
	case kernel.Since:
		rests[0].Limit = 0 // it counts frames
	}
	g.event.Rests = append(g.event.Rests, rests...)
}

func isEnvelope(o *op) bool {
	return o.kernel == kernel.Decay || o.kernel == kernel.ADSR || o.kernel == kernel.Since
}

// dies reports whether signals are sure to fall silent once the envelopes and samples have finished.
func (g *graph) dies(signals []unit.Signal, stopped bool) bool {
	known := map[unit.Signal]bool{}
	var dies func(s unit.Signal) bool
	dies = func(s unit.Signal) bool {
		verdict, seen := known[s]
		if !seen {
			known[s] = true // what a cycle feeds back dies if all else in it does
			verdict = g.diesWith(s, stopped, dies)
			known[s] = verdict
		}
		return verdict
	}
	for _, s := range signals {
		if !dies(s) {
			return false
		}
	}
	return true
}

// fadesWithAge reports whether a signal is taken for an envelope written from `age`: an exponential
// of it, or any formula of it in an event that has nothing else to wait for.
func (g *graph) fadesWithAge(s unit.Signal) bool {
	v, e := g.values[s], g.event
	alone := e.ShortestLife == 0 && len(e.Players) == 0 && !g.hasEnvelope
	return v.aging && !v.free && (v.op.kernel == kernel.Exp2 || alone)
}

func (g *graph) diesWith(s unit.Signal, stopped bool, dies func(unit.Signal) bool) bool {
	v, o := g.values[s], g.values[s].op
	if o == nil {
		return g.is(s, 0) || stopped && v.rows != nil && v.slot == program.GroupRows && v.rows.first == program.RowGate
	}
	if g.fadesWithAge(s) {
		return true
	}
	switch o.kind {
	case program.Input:
		return true
	case program.Delay, program.Comb:
		return dies(o.in[0])
	case program.DelayRead:
		return dies(o.write.in[0])
	case program.Sample:
		return !g.event.Players[o.index].Endless
	}
	switch o.kernel {
	case kernel.Impulse:
		return true
	case kernel.Decay, kernel.ADSR:
		return !g.values[o.in[0]].free || dies(o.in[0])
	case kernel.Segment:
		since := g.madeBy(o.in[0], kernel.Since)
		return since != nil && !g.values[since.in[0]].free && g.is(o.in[5], 0)
	case kernel.Mul:
		return dies(o.in[0]) || dies(o.in[1])
	case kernel.Add, kernel.Sub, kernel.Min, kernel.Max:
		return dies(o.in[0]) && dies(o.in[1])
	case kernel.Select:
		return dies(o.in[1]) && dies(o.in[2])
	case kernel.Clamp:
		low, lowKnown := g.Known(o.in[1])
		high, highKnown := g.Known(o.in[2])
		return lowKnown && highKnown && low <= 0 && high >= 0 && dies(o.in[0])
	case kernel.Div, kernel.Abs, kernel.Sqrt, kernel.Pow, kernel.Tanh, kernel.SinTurns, kernel.Lowpass, kernel.Bandpass,
		kernel.Highpass, kernel.OnePole, kernel.Previous, kernel.Slew, kernel.Lag:
		return dies(o.in[0])
	}
	return false
}
