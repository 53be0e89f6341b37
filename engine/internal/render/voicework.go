package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

const voiceOperands = 6

// voiceWork is the scratch of the ops that read each voice's own memory. Those run along time, one
// voice after another, so a group's signals are turned on their side for them, some lanes at a time.
type voiceWork struct {
	sideways  [voiceOperands][kernel.Stretch][Block + kernel.Stretch]float32
	positions [Block + kernel.Stretch]uint32
	window    [2][windowFrames]float32
	jobs      [kernel.Stretch]combJob
	turned    [voiceOperands]turned
	voice     [voiceOperands]kernel.Operand // one voice's inputs, then its outputs
	// Flat operands of one call.
	fraction   float32
	step, last uint32
}

// turned is an operand of several voices, each along time.
type turned struct {
	kernel.Operand         // of the first
	spacing        uintptr // from one voice to the next
}

func (t *turned) of(lane int) unsafe.Pointer { return unsafe.Add(t.Data, uintptr(lane)*t.spacing) }

func flatWord(word *uint32) kernel.Operand { return kernel.Operand{Data: unsafe.Pointer(word)} }

func flatNumber(x *float32) kernel.Operand { return kernel.Operand{Data: unsafe.Pointer(x)} }

// later gives a signal from a frame on.
func later(o kernel.Operand, frame int) kernel.Operand {
	return kernel.Operand{Data: unsafe.Pointer(o.At(frame, 0)), Stride: o.Stride}
}

func samplesOf(o kernel.Operand, from, to int) []float32 {
	return unsafe.Slice((*float32)(o.Data), to)[from:]
}

func (w *worker) eachVoice(op *program.Op) {
	ins, count := int(op.Ins), int(op.Ins+op.Outs)
	for i := range count {
		if i < ins {
			w.voice[i] = w.operand(op.Places[i])
		} else {
			w.voice[i] = w.output(op.Places[i])
		}
	}
	if w.alone {
		w.oneVoice(op, w.g.voices[0])
		return
	}
	across := w.voice
	if op.Kind == program.Sample && across[0].Stride|across[1].Stride|across[2].Stride|across[3].Stride == 0 {
		w.steadySamples(op, &across)
		return
	}
	const spacing = unsafe.Sizeof(w.sideways[0][0])
	frames, width := (w.frames+kernel.Vector-1)&^(kernel.Vector-1), min(w.wide.Width(), kernel.Stretch)
	for first := 0; first < w.g.count; first += width {
		for i, operand := range across[:count] {
			if operand.Stride == 0 {
				w.turned[i] = turned{kernel.Operand{Data: unsafe.Pointer(operand.At(0, first))}, 4}
				continue
			}
			if w.turned[i] = (turned{kernel.Series(&w.sideways[i][0][0]), spacing}); i < ins {
				w.kernels.Transpose(&w.sideways[i][0][0], spacing, operand.At(0, first), operand.Stride, frames, width)
			}
		}
		due := w.g.active >> first & (1<<width - 1)
		if op.Kind == program.Comb {
			due = w.plainCombs(op, due, first)
		}
		for lane := range due.each() {
			for i := range count {
				w.voice[i] = kernel.Operand{Data: w.turned[i].of(lane), Stride: w.turned[i].Stride}
			}
			w.oneVoice(op, w.g.voices[first+lane])
		}
		for i := ins; i < count; i++ {
			w.kernels.Transpose(across[i].At(0, first), w.stride, &w.sideways[i][0][0], spacing, width, frames)
		}
	}
}

func (w *worker) oneVoice(op *program.Op, in *instance) {
	switch op.Kind {
	case program.Delay:
		l := &in.lines[op.Index]
		head := l.head
		l.write(w.voice[0], w.frames)
		w.readLine(l, head, w.voice[1], w.voice[2])
	case program.DelayRead:
		l := &in.lines[op.Index]
		w.readLine(l, l.head, w.voice[0], w.voice[1])
	case program.DelayWrite:
		in.lines[op.Index].write(w.voice[0], w.frames)
	case program.Comb:
		w.comb(&in.lines[op.Index], in.event.Lines[op.Index].Damped)
	case program.Sample:
		w.play(in, op)
	case program.Lookup:
		w.lookUp(in.event.Tables[op.Index])
	}
}

func (w *worker) lookUp(tables [][]float32) {
	index, position, out := w.voice[0], w.voice[1], w.voice[2]
	for at, end := 0, 0; at < w.frames; at = end {
		picked := *index.At(at, 0)
		if end = w.frames; index.Stride != 0 {
			for end = at + 1; end < w.frames && *index.At(end, 0) == picked; end++ {
			}
		}
		table := tables[pick(float64(picked), len(tables))]
		w.args.Table, w.last = &table[0], uint32(len(table)-4)
		w.args.Operands[0], w.args.Operands[1], w.args.Operands[2] = later(position, at), flatWord(&w.last), later(out, at)
		w.call(kernel.PlayAt, kernel.Along, end-at)
	}
}

// pick rounds an index down, and keeps it in range.
func pick(index float64, count int) int {
	if !(index >= 0) {
		return 0
	}
	return int(min(index, float64(count-1)))
}
