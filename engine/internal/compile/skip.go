package compile

import (
	"math"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// skipper builds the graph of a voice that only keeps time. It is the voice's own graph on the same
// state, run for one frame that stands for many. Filters and delays pass their input or nothing.
type skipper struct {
	*graph
	frames unit.Signal
	twins  map[*op][]unit.Signal
	roots  []*op
}

func (g *graph) skipping(ops []*op) (roots []*op) {
	s := &skipper{graph: g, twins: map[*op][]unit.Signal{}}
	s.frames = g.add(value{rate: perSample, rows: &rows{1, program.RowFrames}})
	for _, o := range ops {
		if o.rate == perSample && (o.kind == program.Counting || o.kind == program.Settling || o.kind == program.Keep || o.kind == program.Sample) {
			s.twin(o)
		}
	}
	return s.roots
}

func (s *skipper) signal(of unit.Signal) unit.Signal {
	if !s.PerSample(of) {
		return of
	}
	o := s.values[of].op
	return s.twin(o)[of-o.out[0]]
}

func (s *skipper) twin(o *op) []unit.Signal {
	if out, known := s.twins[o]; known {
		return out
	}
	in := make([]unit.Signal, len(o.in))
	for i, input := range o.in {
		in[i] = s.signal(input)
	}
	s.twins[o] = s.build(o, in)
	return s.twins[o]
}

func (s *skipper) build(o *op, in []unit.Signal) []unit.Signal {
	silence := []unit.Signal{s.Number(0), s.Number(0)}
	switch {
	case o.kind == program.Pure:
		return s.like(o, in).out
	case o.kind == program.Counting:
		advance := s.kernelOp(kernel.Advance, in[0], s.frames)
		advance.state, s.roots = o.state, append(s.roots, advance)
		in[0] = s.Number(0)
		return s.like(o, in).out
	case o.kind == program.Settling || o.kind == program.Keep:
		s.stretch(o.kernel, in)
		twin := s.like(o, in)
		s.roots = append(s.roots, twin)
		return twin.out
	case o.kind == program.Sample:
		s.roots = append(s.roots, s.finish(&op{kind: program.SkipSample, rate: perSample, index: o.index, in: in}, 0, false))
	case o.kind == program.Delay, o.kernel == kernel.Lowpass, o.kernel == kernel.OnePole, o.kernel == kernel.Previous:
		return in[:1]
	}
	return silence
}

func (s *skipper) like(o *op, in []unit.Signal) *op {
	return s.finish(&op{kind: o.kind, kernel: o.kernel, rate: perSample, state: o.state, in: in}, len(o.out), false)
}

// stretch changes what an envelope does in a frame into what it does in the whole skip.
func (s *skipper) stretch(id kernel.ID, in []unit.Signal) {
	switch id {
	case kernel.Decay:
		in[1] = s.compound(in[1])
	case kernel.ADSR:
		in[1], in[2], in[4] = s.one(kernel.Mul, in[1], s.frames), s.compound(in[2]), s.compound(in[4])
	case kernel.Since:
		in[2] = s.frames
	case kernel.Slew:
		in[1], in[2] = s.one(kernel.Mul, in[1], s.frames), s.one(kernel.Mul, in[2], s.frames)
	case kernel.Lag:
		in[1], in[2] = s.compound(in[1]), s.compound(in[2])
	}
}

// compound gives 1 - (1-share)^frames, by the series for -log(1-share), which keeps a tiny share exact.
func (s *skipper) compound(share unit.Signal) unit.Signal {
	series := s.one(kernel.MulAdd, s.one(kernel.MulAdd, share, s.Number(math.Log2E/3), s.Number(math.Log2E/2)), share, s.Number(math.Log2E))
	return s.one(kernel.Approach, s.one(kernel.Mul, s.one(kernel.Mul, share, series), s.frames))
}
