package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// combJob is a kernel call for one voice. Its addresses are in the arena, and are kept as numbers, as bind's are.
type combJob struct {
	lane, read, write uintptr
	fraction          float32
}

// plainCombs renders the lanes whose comb stands still and is one run along time. It returns the others.
// It works out all the calls, and starts to fetch their lines, before making any.
func (w *worker) plainCombs(op *program.Op, due lanes, first int) lanes {
	in, delay, feedback, out := w.turned[0], w.turned[1], w.turned[2], w.turned[4]
	if delay.Stride != 0 || w.g.event.Lines[op.Index].Damped {
		return due
	}
	count := len(w.g.event.Lines)
	jobs, others := w.planCombs(w.g.lines[first*count+int(op.Index):], count, (*[kernel.Stretch]float32)(delay.Data), due)
	operands, loop := (*[kernel.MaxOperands][2]uintptr)(unsafe.Pointer(&w.args.Operands)), w.kernels.Kernels[kernel.CombFixed][kernel.Along]
	operands[0][1], operands[1][1], operands[2][1], operands[3][1] = 4, 0, in.Stride, feedback.Stride
	operands[4][1], operands[5][1], w.args.Frames = 4, 4, w.frames
	for i := range jobs {
		job := &jobs[i]
		operands[0][0], operands[1][0], operands[5][0] = job.read, uintptr(unsafe.Pointer(&job.fraction)), job.write
		operands[2][0] = uintptr(in.Data) + job.lane*in.spacing
		operands[3][0] = uintptr(feedback.Data) + job.lane*feedback.spacing
		operands[4][0] = uintptr(out.Data) + job.lane*out.spacing
		loop(&w.args)
	}
	for lane := range (due &^ others).each() {
		w.g.lines[(first+lane)*count+int(op.Index)].advance(w.frames)
	}
	return others
}

// planCombs lists the calls for the lanes that one call will do for. A lane's line is every count-th.
func (w *worker) planCombs(lines []line, count int, delays *[kernel.Stretch]float32, due lanes) (jobs []combJob, others lanes) {
	frames, planned := w.frames, 0
	for rest := due; rest != 0; rest &= rest - 1 {
		lane := rest.first() & (kernel.Stretch - 1)
		l, whole := &lines[lane*count], int(delays[lane])
		start := l.head - whole - 2
		start += l.size & (start >> 63)
		// Near the start of the line, the mirror is out of date until the run ends.
		crosses := start+frames+max(mirrored-l.head, 0) > l.size
		if !l.wrapped || whole <= kernel.Stretch || l.head+frames > l.size || crosses && whole <= frames {
			others |= 1 << lane
			continue
		}
		if l.delay = whole; crosses {
			l.mirrorBlock()
		}
		read, write := l.at(start), l.at(l.head)
		w.jobs[planned&(kernel.Stretch-1)] = combJob{uintptr(lane), uintptr(unsafe.Pointer(read)), uintptr(unsafe.Pointer(write)), delays[lane] - float32(whole)}
		planned++
		kernel.PrefetchBlocks(read, write)
	}
	return w.jobs[:planned], others
}
