package render

import (
	"unsafe"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// Most voices, in most blocks, only go on through their sample or their comb. These are the short
// ways for that. They work out all the calls before making any, so that none waits on the one before.

// plainJob is a kernel call for one voice.
type plainJob struct {
	lane       int
	from       [2]*float32 // a sample's channels, or where a line is read and written
	fraction   float32
	step, last uint32
	phases     [2]uint32
}

// fetchedAhead is how many voices before its turn a line is fetched.
const fetchedAhead = 4

// plainCombs renders the lanes whose comb stands still and is one run along time. It returns the others.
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
			if job.from[0], job.from[1] = l.at(start), l.at(l.head); len(jobs) <= fetchedAhead {
				kernel.PrefetchBlocks(job.from[0], job.from[1])
			}
		}
	}
	operands, loop := &w.args.Operands, w.kernels.Kernels[kernel.CombFixed][kernel.Along]
	operands[0].Stride, operands[1].Stride, operands[2].Stride, operands[3].Stride = 4, 0, in.Stride, feedback.Stride
	operands[4].Stride, operands[5].Stride, w.args.Frames = 4, 4, frames
	for i := range jobs {
		if ahead := i + fetchedAhead; ahead < len(jobs) {
			kernel.PrefetchBlocks(jobs[ahead].from[0], jobs[ahead].from[1])
		}
		job := &jobs[i]
		operands[0].Data, operands[1].Data, operands[2].Data = unsafe.Pointer(job.from[0]), unsafe.Pointer(&job.fraction), in.of(job.lane)
		operands[3].Data, operands[4].Data, operands[5].Data = feedback.of(job.lane), out.of(job.lane), unsafe.Pointer(job.from[1])
		loop(&w.args)
		lines[job.lane*count].advance(frames)
	}
	return due
}

// plainSamples renders the lanes that play on within one page of their sound. It returns the others.
func (w *worker) plainSamples(op *program.Op, due lanes, first int) lanes {
	if w.turned[1].Stride|w.turned[3].Stride != 0 {
		return due
	}
	row := func(input int) *[kernel.Stretch]float32 { return (*[kernel.Stretch]float32)(w.turned[input].Data) }
	files, rates, restarts := row(0), row(1), row(3)
	declared, count, frames := &w.g.event.Players[op.Index], len(w.g.event.Players), int64(w.frames)
	players, sounds, jobs := w.g.players[first*count+int(op.Index):], declared.Bank.Sounds, w.jobs[:0]
	for lane := range due.each() {
		lane %= kernel.Stretch
		p := &players[lane*count]
		if !p.begun || p.done || p.ofSong || p.easing != 0 || p.file != int32(files[lane]) || p.restarting != (restarts[lane] > 0) {
			continue
		}
		sound := sounds[p.file]
		step := stepOf(sound, rates[lane])
		reached := p.position + step*frames
		from, to := p.position>>pointBits-1, reached>>pointBits+3
		if page := p.plainPage(sound, declared.Loop, from, to); page != nil && step >= 0 {
			jobs, due = jobs[:len(jobs)+1], due&^(1<<lane)
			job, phase := &jobs[len(jobs)-1], uint32(p.position)&(1<<pointBits-1)
			job.lane, job.from[0], job.from[1] = lane, &page.Data[0][from-page.First], &page.Data[1][from-page.First]
			job.step, job.last, job.phases[0], job.phases[1], p.position = uint32(step), uint32(to-from-4), phase, phase, reached
		}
	}
	operands, loop := &w.args.Operands, w.kernels.Kernels[kernel.Play][kernel.Along]
	operands[0].Stride, operands[1].Stride, operands[2].Stride, w.args.Frames = 0, 0, 4, w.frames
	for channel := range int(op.Outs) {
		out := w.turned[4+channel]
		for i := range jobs {
			job := &jobs[i]
			operands[0].Data, operands[1].Data, operands[2].Data = unsafe.Pointer(&job.step), unsafe.Pointer(&job.last), out.of(job.lane)
			w.args.State, w.args.Table = (*kernel.Row)(unsafe.Pointer(&job.phases[channel&1])), job.from[channel&1]
			loop(&w.args)
		}
		for i := range jobs {
			players[jobs[i].lane*count].last[channel&1] = *(*float32)(unsafe.Add(out.of(jobs[i].lane), 4*(frames-1)))
		}
	}
	return due
}

// plainPage gives the page in which a run of frames can be read as it lies, or nil.
func (p *player) plainPage(sound *audiofile.Sound, loop bool, from, to int64) *audiofile.Page {
	if begin, end := p.bounds(sound, loop); from < begin || to > end {
		return nil
	}
	if page := sound.Page(from); page != nil && to+kernel.Overread <= page.First+int64(len(page.Data[0])) {
		return page
	}
	return nil
}
