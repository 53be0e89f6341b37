package render

import (
	"unsafe"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

const (
	pointBits = kernel.FractionBits
	// windowFrames holds all that one block can read.
	windowFrames = 2 * unit.FastestRate * Block
	// easingFrames is how long the step that a seek leaves takes to be smoothed away.
	easingFrames = 96
)

// player is the state of one `sample`.
type player struct {
	position      int64 // in frames, with pointBits after the point
	file          int32 // -1 for none
	easing        int32
	last, residue [2]float32
	begun, done   bool
	restarting    bool // its trigger was high on the frame before
	ofSong        bool // its sounds are those of its instance's song
	looping       bool // it is inside its loop for good
}

// cue goes to the start if the voice is new, its trigger rises or it picks another file. It returns
// the sound, or nil if there is nothing to play.
func (w *worker) cue(in *instance, index int32, file, rate, start, restart float32) *audiofile.Sound {
	p, declared := &in.players[index], &in.event.Players[index]
	sounds, rises := in.soundsOf(declared), restart > 0 && !p.restarting
	if p.restarting = restart > 0; !p.begun || rises || int32(file) != p.file {
		if p.begun {
			p.easing = easingFrames
		}
		p.file, p.begun, p.looping, p.ofSong = int32(file), true, false, in.song != nil
		if p.done = p.file < 0 || int(p.file) >= len(sounds); !p.done {
			seconds := float64(start)
			if declared.StartCell != 0 {
				seconds = in.cells[declared.StartCell].seen(in.clock(w.r.block + Frame(w.from)))
			}
			p.position = startOf(sounds[p.file], seconds*w.r.rate, rate < 0)
		}
	}
	if p.done {
		return nil
	}
	return sounds[p.file]
}

// startOf gives the position of the nearest whole frame, so that a file at its own rate plays unchanged.
func startOf(sound *audiofile.Sound, frames float64, backwards bool) int64 {
	frame := int64(0)
	if frames > 0 {
		frame = int64(min(frames*sound.Step+0.5, 1<<40))
	}
	if backwards && frame == 0 {
		frame = sound.Frames - 1
	}
	return frame << pointBits
}

func stepOf(sound *audiofile.Sound, rate float32) int64 {
	return int64(float64(rate) * sound.Step * (1 << pointBits))
}

// moveTo wraps a position into the loop, or notes that the sound has ended.
func (p *player) moveTo(position int64, sound *audiofile.Sound, loop bool) {
	frame := position >> pointBits
	if loop && (frame >= sound.LoopEnd || p.looping && frame < sound.LoopStart) {
		position, p.looping = position+(intoLoop(sound, frame)-frame)<<pointBits, true
	} else if frame > sound.Frames || frame < -2 {
		p.done = true
	}
	p.position = position
}

func intoLoop(sound *audiofile.Sound, frame int64) int64 {
	length := sound.LoopEnd - sound.LoopStart
	return sound.LoopStart + ((frame-sound.LoopStart)%length+length)%length
}

func (p *player) turnInLoop(sound *audiofile.Sound, loop bool, rate float32) {
	p.looping = p.looping || loop && rate < 0 && p.position>>pointBits >= sound.LoopStart
}

// bounds gives the frames that can be read as they lie.
func (p *player) bounds(sound *audiofile.Sound, loop bool) (begin, end int64) {
	switch {
	case p.looping:
		return sound.LoopStart, sound.LoopEnd
	case loop:
		return 0, sound.LoopEnd
	}
	return 0, sound.Frames
}

func (w *worker) play(in *instance, op *program.Op) {
	p, declared := &in.players[op.Index], &in.event.Players[op.Index]
	file, rate, start, restart := w.voice[0], w.voice[1], w.voice[2], w.voice[3]
	outs := w.voice[4 : 4+op.Outs]
	for at, end := 0, 0; at < w.frames; at = end {
		sound := w.cue(in, op.Index, *file.At(0, 0), *rate.At(at, 0), *start.At(at, 0), *restart.At(at, 0))
		if end = w.frames; restart.Stride != 0 {
			for end = at + 1; end < w.frames && (p.restarting || !(*restart.At(end, 0) > 0)); end++ {
				p.restarting = *restart.At(end, 0) > 0
			}
		}
		if sound != nil {
			w.read(p, sound, declared.Loop, later(rate, at), outs, at, end-at)
		}
		for channel, out := range outs {
			samples := samplesOf(out, at, end)
			if sound == nil {
				clear(samples)
			}
			if p.easing == easingFrames {
				p.residue[channel] = p.last[channel] - samples[0]
			}
			for i := range min(int(p.easing), len(samples)) {
				samples[i] += p.residue[channel] * float32(int(p.easing)-i) / easingFrames
			}
			p.last[channel] = samples[len(samples)-1]
		}
		p.easing = max(p.easing-int32(end-at), 0)
	}
}

// read interpolates a stretch of a sound.
func (w *worker) read(p *player, sound *audiofile.Sound, loop bool, rate kernel.Operand, outs []kernel.Operand, at, frames int) {
	p.turnInLoop(sound, loop, *rate.At(0, 0))
	var low, high, travel int64 // relative to the position
	if rate.Stride == 0 {
		step := stepOf(sound, *rate.At(0, 0))
		travel, w.step = step*int64(frames), uint32(step)
		low, high = min(0, travel-step), max(0, travel-step)
	} else {
		for i, rate := range samplesOf(rate, 0, frames) {
			w.positions[i], low, high = uint32(travel), min(low, travel), max(high, travel)
			travel += stepOf(sound, rate)
		}
	}
	first, last := (p.position+low)>>pointBits-1, (p.position+high)>>pointBits+2
	tables := w.stretch(p, sound, loop, first, last)
	offset, id := uint32(p.position-(first+1)<<pointBits), kernel.Play
	w.args.Operands[0], w.args.Operands[1], w.last = flatWord(&w.step), flatWord(&w.last), uint32(last-first-3)
	if rate.Stride != 0 {
		for i := range frames {
			w.positions[i] += offset
		}
		id, w.args.Operands[0] = kernel.PlayAt, kernel.Operand{Data: unsafe.Pointer(&w.positions), Stride: 4}
	}
	for channel, out := range outs {
		w.scratch.Bits()[0], w.args.State, w.args.Table, w.args.Operands[2] = offset, &w.scratch, tables[channel], later(out, at)
		w.call(id, kernel.Along, frames)
	}
	p.moveTo(p.position+travel, sound, loop)
}

// stretch returns the frames from first to last in a row: where they lie if they can, else copied
// together from the pages, the loop's other end and the silence around the sound.
func (w *worker) stretch(p *player, sound *audiofile.Sound, loop bool, first, last int64) (tables [2]*float32) {
	begin, end := p.bounds(sound, loop)
	for at := first; at <= last; {
		frame, run := at, last+1-at
		if loop && (frame >= end || p.looping && frame < begin) {
			frame = intoLoop(sound, frame)
		}
		var page *audiofile.Page
		if frame < 0 {
			run = min(run, -frame)
		} else if frame < end {
			page = sound.Page(frame)
		}
		if page != nil {
			left := page.First + int64(len(page.Data[0])) - frame
			if run = min(run, end-frame, left); run == last+1-first && run+kernel.Overread <= left {
				return [2]*float32{&page.Data[0][frame-page.First], &page.Data[1][frame-page.First]}
			}
		}
		for channel := range w.window {
			if to := w.window[channel][at-first:][:run]; page == nil {
				clear(to)
			} else {
				copy(to, page.Data[channel][frame-page.First:])
			}
		}
		at += run
	}
	return [2]*float32{&w.window[0][0], &w.window[1][0]}
}

func (w *worker) skipSamples(op *program.Op) {
	in, declared := w.args.Operands[:4], &w.g.event.Players[op.Index]
	for lane := range w.g.active.each() {
		p, rate := &w.g.voices[lane].players[op.Index], *in[1].At(0, lane)
		sound := w.cue(w.g.voices[lane], op.Index, *in[0].At(0, lane), rate, *in[2].At(0, lane), *in[3].At(0, lane))
		if p.easing = 0; sound != nil {
			p.turnInLoop(sound, declared.Loop, rate)
			p.moveTo(p.position+stepOf(sound, rate)*int64(w.g.rows[program.RowFrames][lane]), sound, declared.Loop)
			sound.Expect(p.position >> pointBits)
		}
	}
}

// expectSamples keeps ready the pages at which a frozen group's streams stand.
func (g *group) expectSamples() {
	for i, declared := range g.event.Players {
		for lane := range g.active.each() {
			if p := &g.voices[lane].players[i]; p.begun && !p.done {
				g.voices[lane].soundsOf(&declared)[p.file].Expect(p.position >> pointBits)
			}
		}
	}
}
