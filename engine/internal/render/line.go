package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// mirrored is how many of a line's first samples are repeated past its end, so that four taps are always in a row.
const mirrored = 3

// line is the state of a delay line. Its memory is not cleared when a voice starts, which would take
// long: until the head has been round once, what lies ahead of it is cleared as it is read.
type line struct {
	data       *float32
	size, head int
	delay      int // frames, when it was last read
	wrapped    bool
}

// lineSize is a whole number of blocks, so that the head seldom wraps inside one.
func lineSize(l program.Line) int {
	return (int(l.Longest) + 2*Block + 2*kernel.Stretch) &^ (Block - 1)
}

// lineRoom leaves space for a kernel to run past the end, and for mirrorBlock.
func lineRoom(l program.Line) int { return lineSize(l) + kernel.Stretch + max(kernel.Overread, Block) }

func (l *line) samples() []float32 { return unsafe.Slice(l.data, l.size+mirrored) }

// takeLines gives an instance empty delay lines, unless it has some.
func (r *Renderer) takeLines(in *instance) bool {
	if len(in.lines) == 0 || in.lineMemory.Data != nil {
		return true
	}
	total := 0
	for _, l := range in.event.Lines {
		total += lineRoom(l)
	}
	var ok bool
	if in.lineMemory, ok = r.arena.Take(4 * total); ok {
		in.emptyLines()
	}
	return ok
}

func (in *instance) emptyLines() {
	next := in.lineMemory.Data
	for i, declared := range in.event.Lines {
		l := &in.lines[i]
		*l = line{data: (*float32)(next), size: lineSize(declared)}
		clear(l.samples()[:mirrored])
		l.mirror()
		next = unsafe.Add(next, 4*lineRoom(declared))
	}
}

func (l *line) mirror() {
	samples := l.samples()
	*(*[mirrored]float32)(samples[l.size:]) = [mirrored]float32(samples)
}

// mirrorBlock repeats enough for a whole block to be read across the end of the line.
func (l *line) mirrorBlock() {
	type run = [Block + mirrored]float32
	*(*run)(unsafe.Pointer(l.at(l.size))) = *(*run)(unsafe.Pointer(l.data))
}

// advance moves the head past what has just been written.
func (l *line) advance(frames int) {
	if l.head < mirrored || l.head+frames+kernel.Stretch > l.size {
		l.mirror()
	}
	if l.head += frames; l.head == l.size {
		l.head, l.wrapped = 0, true
	}
}

func (l *line) write(in kernel.Operand, frames int) {
	for at := 0; at < frames; {
		run := min(frames-at, l.size-l.head)
		to := l.samples()[l.head:][:run]
		if in.Stride != 0 {
			copy(to, samplesOf(in, at, at+run))
		} else {
			for i := range to {
				to[i] = *in.At(0, 0)
			}
		}
		l.advance(run)
		at += run
	}
	l.fetch(l.head)
}

// fetch starts to bring a block of the line into the cache. With many lines taking turns, the processor cannot tell that each is used in order.
func (l *line) fetch(from int) {
	kernel.Prefetch(unsafe.Pointer(l.at(min(from, l.size))), 4*(Block+mirrored))
}

// clearUnwritten zeroes whatever part of a range the head has not reached.
func (l *line) clearUnwritten(from, to int) {
	if from, to = max(from, l.head), min(to, l.size); from < to {
		clear(l.samples()[from:to])
	}
}

// aimFixed sets the first two operands to read at a delay that stands still, and returns how many
// of the frames lie in a row.
func (w *worker) aimFixed(l *line, head int, delay float32, frames int) int {
	l.delay = int(delay)
	start := head - l.delay - 2
	if start < 0 {
		start += l.size
	}
	if frames = min(frames, l.size-start); !l.wrapped {
		l.clearUnwritten(start, start+frames+mirrored)
	}
	w.fraction = delay - float32(l.delay)
	w.args.Operands[0] = kernel.Series(l.at(start))
	w.args.Operands[1] = flatNumber(&w.fraction)
	return frames
}

// aimMoving sets the first three operands to read at a delay that moves. If asked, or if it has to
// look at the delays anyway, it returns the shortest.
func (w *worker) aimMoving(l *line, head int, delays kernel.Operand, frames int, measure bool) (shortest int) {
	if l.delay = int(*delays.At(0, 0)); measure || !l.wrapped {
		// Delays are never negative, so their bits order them.
		low, high := ^uint32(0), uint32(0)
		for _, bits := range unsafe.Slice((*uint32)(delays.Data), frames) {
			low, high = min(low, bits), max(high, bits)
		}
		shortest = int(*(*float32)(unsafe.Pointer(&low)))
		if longest := int(*(*float32)(unsafe.Pointer(&high))); !l.wrapped {
			l.clearUnwritten(l.size+head-longest-2, l.size+head+frames-shortest+2)
		}
	}
	w.step, w.last, w.scratch.Bits()[0] = 1, uint32(l.size), uint32(head)
	w.args.State, w.args.Table = &w.scratch, l.data
	w.args.Operands[0], w.args.Operands[1], w.args.Operands[2] = flatWord(&w.step), delays, flatWord(&w.last)
	return shortest
}

// readLine gives the piece that starts a delay before head.
func (w *worker) readLine(l *line, head int, delay, out kernel.Operand) {
	for at := 0; at < w.frames; {
		run := min(w.frames-at, l.size-head)
		if delay.Stride == 0 {
			run = w.aimFixed(l, head, *delay.At(0, 0), run)
			w.args.Operands[2] = later(out, at)
			w.call(kernel.TapFixed, kernel.Along, run)
		} else {
			w.aimMoving(l, head, later(delay, at), run, false)
			w.args.Operands[3] = later(out, at)
			w.call(kernel.TapMoving, kernel.Along, run)
		}
		if at, head = at+run, head+run; head == l.size {
			head = 0
		}
	}
	next := head - l.delay
	if next < 0 {
		next += l.size
	}
	l.fetch(next)
}

func (l *line) at(index int) *float32 { return (*float32)(unsafe.Add(unsafe.Pointer(l.data), 4*index)) }

// comb reads a line and writes it back in one pass. That can run along time as long as a vector of
// frames reads nothing that it writes.
func (w *worker) comb(l *line, damped bool) {
	in, delay, feedback, damping, out := w.voice[0], w.voice[1], w.voice[2], w.voice[3], w.voice[4]
	fixed, moving := kernel.CombFixed, kernel.CombMoving
	if damped {
		fixed, moving = kernel.DampedCombFixed, kernel.DampedCombMoving
	}
	for at := 0; at < w.frames; {
		run, id, next, shortest := min(w.frames-at, l.size-l.head), fixed, 2, 0
		if l.head < mirrored {
			run = min(run, max(1, int(*delay.At(at, 0))-2)) // the mirror is out of date until the run ends
			if delay.Stride != 0 {
				run = 1
			}
		}
		if delay.Stride == 0 {
			run = w.aimFixed(l, l.head, *delay.At(0, 0), run)
			shortest = l.delay
		} else {
			id, next, shortest = moving, 3, w.aimMoving(l, l.head, later(delay, at), run, true)
		}
		operands := w.args.Operands[next:]
		operands[0], operands[1] = later(in, at), later(feedback, at)
		if operands = operands[2:]; damped {
			operands[0], operands = later(damping, at), operands[1:]
		}
		operands[0], operands[1] = later(out, at), kernel.Series(l.at(l.head))
		if shortest > kernel.Stretch {
			w.call(id, kernel.Along, run)
		} else {
			w.call(id, kernel.Single, run)
		}
		l.advance(run)
		at += run
	}
}
