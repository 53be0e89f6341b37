package render

import (
	"math"
	"math/bits"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

const (
	// fewestReaders is how many voices it takes for a vector of them to beat one after another.
	fewestReaders = 3
	// reach is how many samples from the first reader's sound another's may begin. Their indexes are 32 bits.
	reach = 1 << 30
)

// readers are the voices of a group that only go on through sounds in memory, as most do in most
// blocks. They read those as one table, in which the other lanes stay at the start.
type readers struct {
	// The operands of kernel.Locate and kernel.PlayLocated.
	step, phase kernel.Row
	first       [2]kernel.Row // by channel

	table [2]*float32
	lanes lanes
	_     [44]byte // up to a cache line
}

// course is what the readers of one sound share.
type course struct {
	file           float32
	scale          float64  // from a rate to a step
	loopStart, end int64    // bound the positions that can be read as they lie
	offset         [2]int32 // of its first frame in each table
}

// readerInputs are those of a `sample` that bear on a reader.
type readerInputs struct{ files, rates, restarts *kernel.Row }

// steadySamples plays a `sample` whose inputs stand still.
func (w *worker) steadySamples(op *program.Op, across *[voiceOperands]kernel.Operand) {
	r, due := &w.readers, w.g.active
	if bits.OnesCount32(uint32(due)) >= fewestReaders {
		row := func(input int) *kernel.Row { return (*kernel.Row)(across[input].Data) }
		if w.findReaders(op, &readerInputs{row(0), row(1), row(3)}); r.lanes != 0 {
			w.readAcross(op, across[4:4+op.Outs])
		}
		due &^= r.lanes
	}
	for lane := range due.each() {
		w.playInto(op, across, lane)
	}
}

func (w *worker) findReaders(op *program.Op, inputs *readerInputs) {
	r := &w.readers
	r.lanes = 0
	for due := w.g.active; due != 0; {
		lane := bits.TrailingZeros32(uint32(due))
		if c, ok := r.courseOf(&w.g.event.Players[op.Index], inputs.files[lane]); ok {
			due = r.join(&c, w.g.players[op.Index:], len(w.g.event.Players), inputs, due, int64(w.frames))
		}
		due &^= 1 << lane
	}
	for lane := range (lanes(1<<w.wide.Width()-1) &^ r.lanes).each() {
		r.step[lane], r.phase[lane], r.first[0][lane], r.first[1][lane] = 0, 0, 0, 0
	}
}

func (w *worker) readAcross(op *program.Op, outs []kernel.Operand) {
	r, operands := &w.readers, &w.args.Operands
	players, count := w.g.players[op.Index:], len(w.g.event.Players)
	for channel, out := range outs {
		w.scratch = r.phase
		w.args.State, operands[0], operands[1], operands[2] = &w.scratch, kernel.Flat(&r.step), kernel.Flat(&r.first[channel&1]), out
		w.call(kernel.Locate, w.wide, w.frames)
		w.scratch, w.args.Table, operands[1] = r.phase, r.table[channel&1], out
		for first := 0; r.lanes>>first != 0; first += kernel.Vector {
			w.args.State, operands[0].Data = (*kernel.Row)(unsafe.Pointer(&w.scratch[first])), unsafe.Pointer(&r.step[first])
			operands[1].Data = unsafe.Pointer(out.At(0, first))
			operands[2].Data = operands[1].Data
			w.call(kernel.PlayLocated, kernel.Wide8, w.frames)
		}
		last := (*kernel.Row)(unsafe.Pointer(out.At(w.frames-1, 0)))
		for lane := range r.lanes.each() {
			players[lane*count].last[channel&1] = last[lane%kernel.Lanes]
		}
	}
}

// courseOf reports false unless the file is in memory, and within reach of the readers so far.
func (r *readers) courseOf(declared *program.Player, file float32) (c course, ok bool) {
	if !(file >= 0 && int(file) < len(declared.Bank.Sounds)) {
		return c, false
	}
	sound := declared.Bank.Sounds[int(file)]
	page := sound.Whole()
	if page == nil || len(page.Data[0]) == 0 {
		return c, false
	}
	for channel := range r.table {
		start := unsafe.SliceData(page.Data[channel])
		if r.lanes == 0 {
			r.table[channel] = start
		}
		offset := int64(uintptr(unsafe.Pointer(start))-uintptr(unsafe.Pointer(r.table[channel]))) / 4
		if c.offset[channel] = int32(offset); offset < -reach || offset > reach {
			return c, false
		}
	}
	c.file, c.scale, c.end = file, sound.Step*(1<<pointBits), (sound.Frames-3)<<pointBits
	if declared.Loop {
		c.loopStart, c.end = (sound.LoopStart+1)<<pointBits, (sound.LoopEnd-3)<<pointBits
	}
	return c, true
}

// join makes readers of the due lanes that can keep to a course, and moves them on. It returns those with other files.
func (r *readers) join(c *course, players []player, count int, in *readerInputs, due lanes, frames int64) (others lanes) {
	file, fileBits := int32(c.file), math.Float32bits(c.file)
	for lane := range due.each() {
		if lane %= kernel.Lanes; in.files.Bits()[lane] != fileBits {
			others |= 1 << lane
			continue
		}
		p, step := &players[lane*count], int64(float64(in.rates[lane])*c.scale)
		from, reached := p.position, p.position+step*frames
		if !p.begun || p.done || p.ofSong || p.easing != 0 || p.file != file || p.restarting != (in.restarts[lane] > 0) ||
			step < 0 || reached >= c.end || from < 1<<pointBits || from < c.loopStart && p.looping {
			continue
		}
		r.step.Bits()[lane], r.phase.Bits()[lane] = uint32(step), uint32(from)%(1<<pointBits)
		before := int32(from>>pointBits) - 1
		r.first[0].Bits()[lane], r.first[1].Bits()[lane] = uint32(c.offset[0]+before), uint32(c.offset[1]+before)
		p.position, r.lanes = reached, r.lanes|1<<lane
	}
	return others
}

// playInto plays one voice along time, and copies that into its lane.
func (w *worker) playInto(op *program.Op, across *[voiceOperands]kernel.Operand, lane int) {
	for i := range op.Ins {
		w.voice[i] = flatNumber(across[i].At(0, lane))
	}
	for i := op.Ins; i < op.Ins+op.Outs; i++ {
		w.voice[i] = kernel.Series(&w.sideways[i][0][0])
	}
	w.play(w.g.voices[lane], op)
	for i := op.Ins; i < op.Ins+op.Outs; i++ {
		for frame, x := range w.sideways[i][0][:w.frames] {
			*across[i].At(frame, lane) = x
		}
	}
}
