package render

import (
	"slices"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// port is a block of stereo, with room for a kernel to run over its end.
type port [2][Block + kernel.Stretch]float32

func (p *port) side(side int) *[Block]float32 { return (*[Block]float32)(p[side][:]) }

func (p *port) clear(from, to int) {
	clear(p[0][from:to])
	clear(p[1][from:to])
}

// signal is a port that has been written.
type signal struct {
	port
	peak float32 // no sample is greater in size
	_    [60]byte
}

var silentBlock signal

// inlet gathers what feeds a bus, a track or the output. While only one thing has, it is not copied.
type inlet struct {
	sum   signal
	sound *signal // nil while nothing has come in this block
	_     [56]byte
}

func (in *inlet) heard() *signal {
	if in.sound == nil {
		return &silentBlock
	}
	return in.sound
}

// renderAll brings everything up to the present frame: first the voices, then what they feed.
func (r *Renderer) renderAll() {
	if r.poured == r.now {
		return
	}
	r.crew.render(r)
	for _, g := range r.groups[live] {
		if g.event.ports == 0 {
			r.pourAll(g)
		}
	}
	for _, host := range r.hosts {
		g := host.group
		if g.mode != live {
			continue
		}
		sound := r.passThrough(host)
		if sound == nil {
			r.worker.render(g)
			r.pourAll(g)
		}
		if host.bus != nil && sound == nil {
			host.bus.sound = &g.outs[0]
		} else if host.bus != nil {
			host.bus.sound = sound
		}
	}
	r.poured = r.now
}

// passThrough hands on what feeds a bus, if the bus would leave this whole block as it is.
func (r *Renderer) passThrough(host *instance) *signal {
	g := host.group
	if !g.event.plain || g.fading != 0 || r.now-r.poured != Block || host.source != nil || r.desk.active {
		return nil
	}
	r.worker.tick(g)
	for _, ramp := range g.event.Audio[2:] {
		if g.sloped>>ramp.Index&1 != 0 || g.rows[ramp.Places[0].Row][0] != 1 {
			return nil
		}
	}
	g.done = r.now
	sound := host.ports[0].heard()
	r.pour(sound, g.crowd.dest)
	return sound
}

// isPlain reports whether a bus has nothing but its two inputs and the ramps of its gain.
func isPlain(e *program.Event) bool {
	if !e.IsBus || len(e.Mixes) != 1 || len(e.Audio) < 2 || len(e.Out) != 2 {
		return false
	}
	for side, op := range e.Audio[:2] {
		if op.Kind != program.Input || int(op.Index) != side || op.Places[0] != e.Out[side] {
			return false
		}
	}
	return !slices.ContainsFunc(e.Audio[2:], func(op program.Op) bool { return op.Kind != program.Ramp })
}

func (r *Renderer) pourAll(g *group) {
	if r.desk.active {
		r.pourMonitored(g)
		return
	}
	for i := range g.outs {
		if bus := g.event.Mixes[i].Bus; bus == program.OwnBus {
			r.pour(&g.outs[i], g.crowd.dest)
		} else {
			r.pour(&g.outs[i], destination{host: g.event.stage.buses[bus]})
		}
	}
}

// pour adds to an inlet what has been rendered since the last time.
func (r *Renderer) pour(sound *signal, dest destination) {
	into, w := r.inletOf(dest), r.worker
	from, to := int(r.poured-r.block), int(r.now-r.block)
	switch {
	case into == nil || sound == &silentBlock:
		return
	case into.sound == nil && to-from == Block:
		into.sound = sound
		return
	case into.sound == nil:
		into.sum, into.sound = signal{}, &into.sum
	}
	whole := (to - from) &^ (kernel.Stretch - 1)
	for side := range into.sum.port {
		sum, before, term := &into.sum.port[side], &into.sound.port[side], &sound.port[side]
		if whole > 0 {
			w.args.Operands[0], w.args.Operands[1], w.args.Operands[2] = kernel.Series(&before[from]), kernel.Series(&term[from]), kernel.Series(&sum[from])
			w.call(kernel.Add, kernel.Along, whole)
		}
		for frame := from + whole; frame < to; frame++ {
			sum[frame] = before[frame] + term[frame]
		}
	}
	into.sum.peak, into.sound = into.sound.peak+sound.peak, &into.sum
}

func (r *Renderer) inletOf(dest destination) *inlet {
	host := dest.host
	switch {
	case host == nil:
		return &r.output
	case host.bus != nil && host.group == nil: // a reload has removed the bus
		if host = host.bus.ghost; host == nil || host.source != host || host.event != dest.host.event {
			host = r.stage.master()
		}
	}
	if dest.port >= len(host.ports) {
		return nil
	}
	return &host.ports[dest.port]
}

// drainInlets readies them for the next block.
func (r *Renderer) drainInlets() {
	r.output.sound = nil
	for _, host := range r.hosts {
		for i := range host.ports {
			host.ports[i].sound = nil
		}
	}
}
