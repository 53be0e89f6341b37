package render

import (
	"math"
	"time"
	"unsafe"

	"burble/engine/internal/jit"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// A wire is the memory of one signal. The mix has wires of its own, before those of the graph.
const (
	spareWires  = 3
	slotCount   = 2 * program.MaxWires // a power of two, which saves checking each index
	rowBytes    = unsafe.Sizeof(kernel.Row{})
	workerBytes = (spareWires + program.MaxWires) * (Block + 1) * int(rowBytes)
)

// untilEnd counts up to 0 at the end of a block: as a row of integers for each frame, and along time.
var untilEnd struct {
	rows  [Block]kernel.Row
	along [Block]float32
	step  kernel.Row
}

func init() {
	for frame := range Block {
		untilEnd.along[frame] = float32(frame - Block)
		fill(&untilEnd.rows[frame], math.Float32frombits(uint32(frame-Block)))
	}
	fill(&untilEnd.step, math.Float32frombits(1))
}

// worker runs the ops of groups. Each thread has one.
type worker struct {
	context jit.Context // these come first, to start on cache lines
	args    kernel.Args
	scratch kernel.Row
	readers readers
	voiceWork
	r         *Renderer
	kernels   *kernel.Set
	wires     unsafe.Pointer
	flats     *[program.MaxWires]kernel.Row // hold the signals that stand still for a whole piece
	slots     [slotCount]kernel.Operand     // for a wire, where its signal now is
	busyUntil Frame                         // the widest kernels have been in use until about then

	// The piece being rendered.
	g                 *group
	code              *jit.Code
	signals           *program.Signals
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
	w.slots[program.EarRows].Data, w.slots[program.ScratchRows].Data = unsafe.Pointer(r.listener.rows), memory.Data
	w.context.Ears, w.context.Slots = &r.listener.rows[0], &w.slots[0]
	return w
}

func (w *worker) begin(g *group, from, frames int) {
	w.g, w.from, w.frames, w.alone, w.wide = g, from, frames, g.count == 1, kernel.ShapeFor(g.count)
	if w.kernels = w.r.config.Kernels; w.wide != kernel.Wide8 {
		w.busyUntil = w.r.block + Block
	} else if w.kernels.Light != nil && w.r.block >= w.busyUntil+Block {
		w.kernels = w.kernels.Light
	}
	if w.alone {
		w.pure, w.stateful = kernel.Along, kernel.Single
	} else {
		w.pure, w.stateful = w.wide, w.wide
	}
	w.stride, w.wireBytes = w.stateful.Stride(), w.stateful.WireBytes()
	w.context.Wires, w.context.Frames, w.context.Time = w.wire(spareWires).Data, frames, float32(from-Block)
	w.aim(g)
}

// render brings a live group up to the present frame.
func (w *worker) render(g *group) {
	r := w.r
	from, to := int(g.done-r.block), int(r.now-r.block)
	if from == to {
		return
	}
	if r.timed {
		defer g.event.expense.charge(time.Now())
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
	w.run(w.signals.Audio)
	if len(g.outs) > 0 {
		w.mixDown()
	}
}

func (w *worker) slot(p program.Place) *kernel.Operand { return &w.slots[p.Slot%slotCount] }

func (w *worker) operand(p program.Place) kernel.Operand {
	slot := w.slot(p)
	return kernel.Operand{Data: unsafe.Add(slot.Data, uintptr(p.Row)*rowBytes), Stride: slot.Stride}
}

// bind sets the first few operands, and returns 0 if all of those are flat. It runs for every op, so
// it writes them as numbers: what they point to is kept alive elsewhere, and the collector need not be told.
func (w *worker) bind(places *[kernel.MaxOperands]program.Place, count uint8) (strides uintptr) {
	operands := (*[kernel.MaxOperands][2]uintptr)(unsafe.Pointer(&w.args.Operands))
	for i := range min(int(count), kernel.MaxOperands) {
		slot := w.slot(places[i])
		operands[i] = [2]uintptr{uintptr(slot.Data) + uintptr(places[i].Row)*rowBytes, slot.Stride}
		strides |= slot.Stride
	}
	return strides
}

func (w *worker) wire(index int) kernel.Operand {
	return kernel.Operand{Data: unsafe.Add(w.wires, uintptr(index)*w.wireBytes), Stride: w.stride}
}

// output readies a wire to be written on every frame.
func (w *worker) output(p program.Place) kernel.Operand {
	wire := w.wire(spareWires - program.FirstWire + int(p.Slot))
	*w.slot(p) = wire
	return wire
}

// flat readies a wire to hold one row for the whole piece.
func (w *worker) flat(p program.Place) *kernel.Row {
	row := &w.flats[p.Slot-program.FirstWire]
	*w.slot(p) = kernel.Flat(row)
	return row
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
		if op.Kind == program.Joined {
			jit.Run(w.code.Loops[op.Index], &w.context)
			continue
		}
		if op.Kind >= program.Delay && op.Kind != program.SkipSample {
			w.eachVoice(op)
			continue
		}
		if op.Kind == program.Ramp && w.g.sloped>>(op.Index&7)&1 == 0 {
			*w.slot(op.Places[2]) = w.operand(op.Places[0])
			continue
		}
		strides := w.bind(&op.Places, op.Ins)
		shape := w.stateful
		switch w.args.State = &w.g.rows[op.State]; {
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
			operands[j] = w.output(op.Places[j])
		}
		w.call(op.Kernel, shape, w.frames)
	}
}

// onRows runs a kernel with no state whose inputs all stand still, so that its outputs do too.
func (w *worker) onRows(op *program.Op) {
	for j := op.Ins; j < op.Ins+op.Outs; j++ {
		w.args.Operands[j] = kernel.Flat(w.flat(op.Places[j]))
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
	}
}

// untilSettled runs an envelope whose inputs stand still. If it does too, one frame is enough.
func (w *worker) untilSettled(op *program.Op) {
	out := &w.args.Operands[op.Ins]
	if op.Outs > 0 {
		*out = w.output(op.Places[op.Ins])
	}
	w.call(op.Kernel, w.stateful, 1)
	switch {
	case op.Outs == 0:
	case !w.any(&w.g.rows[int(op.State)+op.Kernel.Info().States-1]):
		if settled := w.flat(op.Places[op.Ins]); w.alone {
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
		*w.slot(op.Places[2]) = end
		return
	}
	operands := &w.args.Operands
	operands[0], operands[1], operands[2], operands[3] = kernel.Flat(&untilEnd.step), slope, end, w.output(op.Places[2])
	if w.args.State = &w.scratch; w.alone {
		w.scratch[0] = untilEnd.rows[w.from][0]
	} else {
		w.scratch = untilEnd.rows[w.from]
	}
	w.call(kernel.Ramp, w.pure, w.frames)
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
	*w.slot(op.Places[0]) = in
}

// keep copies a signal's last frame into a row.
func (w *worker) keep(row *kernel.Row, signal kernel.Operand) {
	copy(row[:w.g.count], unsafe.Slice(signal.At(w.frames-1, 0), w.g.count))
}
