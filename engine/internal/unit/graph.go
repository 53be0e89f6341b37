package unit

import "burble/engine/internal/kernel"

// Signal is one value in the graph of an event.
type Signal int32

// Graph is what a unit builds on. It folds constants, shares equal calls and picks each one's rate,
// so a unit can state its arithmetic plainly.
type Graph interface {
	Rate() float64
	Number(x float64) Signal
	// Known returns the value of a constant.
	Known(s Signal) (float64, bool)
	// PerSample reports whether a signal may change within a block.
	PerSample(s Signal) bool
	// Call runs a kernel, and returns its outputs.
	Call(id kernel.ID, in ...Signal) []Signal
	// Doppler is the factor by which the instance's motion scales its frequencies.
	Doppler() Signal
	// BlockPhase is a phase that grows by step on each frame, but is brought up to date once a block.
	BlockPhase(step Signal) Signal
	Line(line Line) Signal
	Sample(sample Sample) []Signal
	// Waves returns the tables that cut makes of a file's first channel, once for each size. It is nil after an error.
	Waves(file Signal, size float64, cut func(frames []float32) [][]float32) [][]float32
	// Lookup reads the table that index picks, at a position with kernel.FractionBits after the point.
	Lookup(tables [][]float32, index, position Signal) Signal
	// Fail reports an error at the unit's call.
	Fail(message, hint string)
}

// Line is a delay line.
type Line struct {
	In, Frames        Signal
	Longest           float64 // frames
	Recirculates      bool
	Feedback, Damping Signal // if it recirculates
}

// Sample is a player of audio files.
type Sample struct {
	File, Rate, Start, Restart Signal // Start is in seconds
	Loop                       bool
}

// maths adds shorthand to a graph.
type maths struct{ Graph }

// mono adapts the builder of a unit that gives one signal.
func mono(build func(g maths, in []Signal) Signal) func(Graph, []Signal) []Signal {
	return func(g Graph, in []Signal) []Signal { return []Signal{build(maths{g}, in)} }
}

// direct is the builder of a unit that is one kernel.
func direct(id kernel.ID) func(Graph, []Signal) []Signal {
	return func(g Graph, in []Signal) []Signal { return g.Call(id, in...) }
}

func (g maths) one(id kernel.ID, in ...Signal) Signal { return g.Call(id, in...)[0] }

func (g maths) add(a, b Signal) Signal { return g.one(kernel.Add, a, b) }
func (g maths) sub(a, b Signal) Signal { return g.one(kernel.Sub, a, b) }
func (g maths) mul(a, b Signal) Signal { return g.one(kernel.Mul, a, b) }
func (g maths) div(a, b Signal) Signal { return g.one(kernel.Div, a, b) }
func (g maths) not(x Signal) Signal    { return g.one(kernel.Equal, x, g.Number(0)) }

// times multiplies constants at full precision, so that 10 ms is a whole number of frames.
func (g maths) times(x Signal, factor float64) Signal {
	if known, ok := g.Known(x); ok {
		return g.Number(known * factor)
	}
	return g.mul(x, g.Number(factor))
}

func (g maths) plus(x Signal, term float64) Signal { return g.add(x, g.Number(term)) }

func (g maths) atLeast(x Signal, low float64) Signal { return g.one(kernel.Max, x, g.Number(low)) }

func (g maths) clamp(x Signal, low, high float64) Signal {
	return g.one(kernel.Clamp, x, g.Number(low), g.Number(high))
}

func (g maths) frames(seconds Signal) Signal { return g.times(seconds, g.Rate()) }
