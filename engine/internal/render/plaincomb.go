package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// combJob is a kernel call for one voice.
type combJob struct {
	lane        int
	read, write *float32
	fraction    float32
}

// fetchedAhead is how many voices before its turn a line is fetched.
const fetchedAhead = 8

// plainCombs renders the lanes whose comb stands still and is one run along time. It returns the others.
// It works out all the calls before making any, so that none waits on the one before.
func (w *worker) plainCombs(op *program.Op, due lanes, first int) lanes {
	in, delay, feedback, out := &w.turned[0], &w.turned[1], &w.turned[2], &w.turned[4]
	if delay.Stride != 0 || w.g.event.Lines[op.Index].Damped {
		return due
	}
	count, frames := len(w.g.event.Lines), w.frames
	lines, delays, jobs := w.g.lines[first*count+int(op.Index):], (*[kernel.Stretch]float32)(delay.Data), w.jobs[:0]
	for lane := range due.each() {
		l, whole := &lines[lane*count], int(delays[lane%kernel.Stretch])
		start := l.head - whole - 2
		start += l.size & (start >> 63)
		// Near the start of the line, the mirror is out of date until the run ends.
		if l.wrapped && whole > kernel.Stretch && l.head+frames <= l.size && start+frames+max(mirrored-l.head, 0) <= l.size {
			jobs, l.delay, due = jobs[:len(jobs)+1], whole, due&^(1<<lane)
			job := &jobs[len(jobs)-1]
			job.lane, job.fraction = lane, delays[lane%kernel.Stretch]-float32(whole)
			if job.read, job.write = l.at(start), l.at(l.head); len(jobs) <= fetchedAhead {
				kernel.PrefetchBlocks(job.read, job.write)
			}
		}
	}
	operands, loop := &w.args.Operands, w.kernels.Kernels[kernel.CombFixed][kernel.Along]
	operands[0].Stride, operands[1].Stride, operands[2].Stride, operands[3].Stride = 4, 0, in.Stride, feedback.Stride
	operands[4].Stride, operands[5].Stride, w.args.Frames = 4, 4, frames
	for i := range jobs {
		if ahead := i + fetchedAhead; ahead < len(jobs) {
			kernel.PrefetchBlocks(jobs[ahead].read, jobs[ahead].write)
		}
		job := &jobs[i]
		operands[0].Data, operands[1].Data, operands[2].Data = unsafe.Pointer(job.read), unsafe.Pointer(&job.fraction), in.of(job.lane)
		operands[3].Data, operands[4].Data, operands[5].Data = feedback.of(job.lane), out.of(job.lane), unsafe.Pointer(job.write)
		loop(&w.args)
		lines[job.lane*count].advance(frames)
	}
	return due
}
