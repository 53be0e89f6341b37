package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// A wire is the memory of one signal. The mix has wires of its own, before those of the graph.
const (
	spareWires  = 3
	rowBytes    = unsafe.Sizeof(kernel.Row{})
	workerBytes = (spareWires + program.MaxWires) * (Block + 1) * int(rowBytes)
)

// untilEnd counts up to 0 at the end of a block, in each lane and along time.
var untilEnd struct {
	wide  [Block]kernel.Row
	along [Block + kernel.Stretch]float32
}

func init() {
	for frame := range Block {
		untilEnd.along[frame] = float32(frame - Block)
		for lane := range kernel.Lanes {
			untilEnd.wide[frame][lane] = untilEnd.along[frame]
		}
	}
}

// worker runs the ops of groups. Each thread has one.
type worker struct {
	args    kernel.Args // these come first, to start on cache lines
	scratch kernel.Row
	voiceWork
	r       *Renderer
	kernels *kernel.Set
	wires   unsafe.Pointer
	flats   *[program.MaxWires]kernel.Row    // hold the signals that stand still for a whole piece
	signals [program.MaxWires]kernel.Operand // where each wire's signal now is

	// The piece being rendered.
	g                 *group
	rows              unsafe.Pointer
	from, frames      int
	alone             bool // one voice, whose frames are consecutive
	stride, wireBytes uintptr
	// The shapes for rows, for kernels with no state, and for those with some.
	wide, pure, stateful kernel.Shape
}

func newWorker(r *Renderer) *worker {
	memory, _ := r.arena.Take(workerBytes) // the arena is new, and was sized for it
	w := &worker{r: r, kernels: r.config.Kernels, flats: (*[program.MaxWires]kernel.Row)(memory.Data)}
	w.wires = unsafe.Add(memory.Data, unsafe.Sizeof(*w.flats))
	return w
}

func (w *worker) begin(g *group, from, frames int) {
	w.g, w.from, w.frames, w.alone, w.wide = g, from, frames, g.count == 1, kernel.ShapeFor(g.count)
	w.rows = unsafe.Pointer(&g.rows[0])
	if w.kernels = w.r.config.Kernels; w.wide == kernel.Wide8 && w.kernels.Light != nil {
		w.kernels = w.kernels.Light
	}
	if w.alone {
		w.pure, w.stateful, w.stride, w.wireBytes = kernel.Along, kernel.Single, 4, 4*(Block+kernel.Stretch)
	} else {
		// With no gap between wires, a load never has the low address bits of a store just before it,
		// which would make the processor wait.
		w.pure, w.stateful, w.stride = w.wide, w.wide, uintptr(4*w.wide.Width())
		w.wireBytes = Block * w.stride
	}
}

// render brings a live group up to the present frame.
func (w *worker) render(g *group) {
	r := w.r
	from, to := int(g.done-r.block), int(r.now-r.block)
	if from == to {
		return
	}
	w.tick(g)
	if g.done = r.now; g.active == 0 {
		for i := range g.outs {
			g.outs[i].clear(from, to)
		}
		return
	}
	w.retouch(g)
	w.begin(g, from, to-from)
	w.run(g.event.Audio)
	if len(g.outs) > 0 {
		w.mixDown()
	}
}

func rowAt(rows unsafe.Pointer, row program.Ref) unsafe.Pointer {
	return unsafe.Add(rows, uintptr(row)*rowBytes)
}

func (w *worker) operand(ref program.Ref) kernel.Operand {
	if ref >= 0 {
		return kernel.Operand{Data: rowAt(w.rows, ref)}
	}
	return w.signals[ref.Wire()]
}

func (w *worker) wire(index int) kernel.Operand {
	return kernel.Operand{Data: unsafe.Add(w.wires, uintptr(index)*w.wireBytes), Stride: w.stride}
}

// output readies a wire to be written on every frame.
func (w *worker) output(ref program.Ref) kernel.Operand {
	w.signals[ref.Wire()] = w.wire(spareWires + ref.Wire())
	return w.signals[ref.Wire()]
}

// any reports whether a row is not 0 in some lane that is in use.
func (w *worker) any(row *kernel.Row) bool {
	if w.alone {
		return row.Bits()[0] != 0
	}
	return lanes(w.kernels.NonZero(row))&w.g.active != 0
}

func (w *worker) call(id kernel.ID, shape kernel.Shape, frames int) {
	w.args.Frames = frames
	w.kernels.Kernels[id][shape](&w.args)
}

func (w *worker) run(ops []program.Op) {
	operands := &w.args.Operands
	for i := range ops {
		op := &ops[i]
		if op.Kind == program.Ramp && w.g.sloped>>(op.Index&7)&1 == 0 {
			w.signals[op.Refs[2].Wire()] = kernel.Operand{Data: rowAt(w.rows, op.Refs[0])}
			continue
		}
		var strides uintptr
		for j, ref := range op.Refs[:op.Ins] {
			in := w.operand(ref)
			operands[j], strides = in, strides|in.Stride
		}
		shape := w.stateful
		switch w.args.State = (*kernel.Row)(rowAt(w.rows, op.State)); {
		case op.Kind == program.Pure && strides == 0:
			w.onRows(op)
			continue
		case op.Kind == program.Pure, op.Kind == program.Counting && operands[0].Stride == 0:
			shape = w.pure
		case op.Kind == program.Settling && strides == 0:
			w.untilSettled(op)
			continue
		case op.Kind > program.Recursive:
			w.runSpecial(op)
			continue
		}
		for j := op.Ins; j < op.Ins+op.Outs; j++ {
			operands[j] = w.output(op.Refs[j])
		}
		w.call(op.Kernel, shape, w.frames)
	}
}

// onRows runs a kernel with no state whose inputs all stand still, so that its outputs do too.
func (w *worker) onRows(op *program.Op) {
	for j := op.Ins; j < op.Ins+op.Outs; j++ {
		flat := kernel.Flat(&w.flats[op.Refs[j].Wire()])
		w.args.Operands[j], w.signals[op.Refs[j].Wire()] = flat, flat
	}
	w.call(op.Kernel, w.wide, 1)
}

func (w *worker) runSpecial(op *program.Op) {
	switch op.Kind {
	case program.Ramp:
		w.ramp(op)
	case program.Input:
		w.input(op)
	case program.Keep:
		w.keep(w.args.State, w.args.Operands[0])
	case program.SkipSample:
		w.skipSamples(op)
	default:
		w.eachVoice(op)
	}
}

// untilSettled runs an envelope whose inputs stand still. If it does too, one frame is enough.
func (w *worker) untilSettled(op *program.Op) {
	out := &w.args.Operands[op.Ins]
	if op.Outs > 0 {
		*out = w.output(op.Refs[op.Ins])
	}
	w.call(op.Kernel, w.stateful, 1)
	switch {
	case op.Outs == 0:
	case !w.any(&w.g.rows[int(op.State)+op.Kernel.Info().States-1]):
		settled := &w.flats[op.Refs[op.Ins].Wire()]
		if w.signals[op.Refs[op.Ins].Wire()] = kernel.Flat(settled); w.alone {
			settled[0] = *(*float32)(out.Data)
		} else {
			*settled = *(*kernel.Row)(out.Data)
		}
	case w.frames > 1:
		out.Data = unsafe.Add(out.Data, out.Stride)
		w.call(op.Kernel, w.stateful, w.frames-1)
	}
}

func (w *worker) ramp(op *program.Op) {
	end, slope := w.args.Operands[0], w.args.Operands[1]
	if !w.any((*kernel.Row)(slope.Data)) {
		w.signals[op.Refs[2].Wire()] = end
		return
	}
	time := kernel.Series(&untilEnd.along[w.from])
	if !w.alone {
		time = kernel.Operand{Data: unsafe.Pointer(&untilEnd.wide[w.from]), Stride: rowBytes}
	}
	operands := &w.args.Operands
	operands[0], operands[1], operands[2], operands[3] = slope, time, end, w.output(op.Refs[2])
	w.call(kernel.MulAdd, w.pure, w.frames)
}

var silence kernel.Row

func (w *worker) input(op *program.Op) {
	host := w.g.voices[0]
	if host.source != nil {
		host = host.source
	}
	in := kernel.Flat(&silence)
	if index := int(op.Index / 2); index < len(host.ports) && host.ports[index].sound != nil {
		in = kernel.Series(&host.ports[index].sound.port[op.Index%2][w.from])
	}
	w.signals[op.Refs[0].Wire()] = in
}

// keep copies a signal's last frame into a row.
func (w *worker) keep(row *kernel.Row, signal kernel.Operand) {
	copy(row[:w.g.count], unsafe.Slice(signal.At(w.frames-1, 0), w.g.count))
}
