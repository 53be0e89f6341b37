package render

import (
	"math"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// loudest is +80 dB. A voice above it is on its way to infinity, and would swamp every tail.
const loudest = 1e4

// mixDown muffles and fades the lanes of the piece, and adds them up for each bus.
func (w *worker) mixDown() {
	g, e, operands := w.g, w.signals, &w.args.Operands
	var signals [2]kernel.Operand
	var fade kernel.Operand
	if g.fading != 0 {
		fade = w.fade()
	}
	for channel, ref := range e.Out {
		signal, spare := w.operand(ref), w.wire(channel)
		if g.draining != 0 {
			w.args.State, operands[0] = &g.rows[program.RowPeak], signal
			w.call(kernel.Peak, w.stateful, w.frames)
		}
		for pole := 0; pole < 2 && g.muffled != 0; pole++ {
			state := &g.rows[int(program.RowMuffle)+2*channel+pole]
			for lane := range g.priming.each() {
				state[lane] = *signal.At(0, lane)
			}
			w.args.State, operands[0], operands[1], operands[2] = state, signal, kernel.Flat(&g.rows[program.RowPole]), spare
			w.call(kernel.OnePole, w.stateful, w.frames)
			signal = spare
		}
		if fade.Data != nil {
			operands[0], operands[1], operands[2] = signal, fade, spare
			w.call(kernel.Mul, w.pure, w.frames)
			signal = spare
		}
		signals[channel], signals[1] = signal, signal
	}
	g.priming = 0
	for i := range e.Mixes {
		out := &g.outs[i]
		if w.mix(&signals, &e.Mixes[i], &out.port); w.alone && w.frames < Block {
			out.clear(w.from+w.frames, Block) // where the kernel has run over
		}
		if out.peak = w.peak(&out.port); !(out.peak <= loudest) {
			w.rescue(&signals)
			return
		}
	}
}

// fade gives each lane's level on each frame, or nothing if all are at full level.
func (w *worker) fade() (levels kernel.Operand) {
	g := w.g
	for lane := range g.fading.each() {
		if g.rows[program.RowFade][lane] == 1 && g.rows[program.RowFadeStep][lane] >= 0 {
			g.fading &^= 1 << lane
		}
	}
	if g.fading != 0 {
		levels = w.wire(2)
		w.args.State, w.args.Operands[0], w.args.Operands[1] = &g.rows[program.RowFade], kernel.Flat(&g.rows[program.RowFadeStep]), levels
		w.call(kernel.Fade, w.stateful, w.frames)
	}
	return levels
}

func (w *worker) mix(signals *[2]kernel.Operand, mix *program.Mix, out *port) {
	operands := &w.args.Operands
	leftGain, rightGain := w.operand(mix.Gain[0]), w.operand(mix.Gain[1])
	left, right := kernel.Series(&out[0][w.from]), kernel.Series(&out[1][w.from])
	switch mask := kernel.Flat(&w.g.rows[program.RowMask]); {
	case w.alone:
		operands[0], operands[1], operands[2] = signals[0], leftGain, left
		w.call(kernel.Mul, kernel.Along, w.frames)
		operands[0], operands[1], operands[2] = signals[1], rightGain, right
		w.call(kernel.Mul, kernel.Along, w.frames)
	case len(w.g.event.Out) == 1 && w.g.active&^w.g.blown == 1<<w.wide.Width()-1:
		operands[0], operands[1], operands[2], operands[3], operands[4] = signals[0], leftGain, rightGain, left, right
		w.call(kernel.MixEvery, w.wide, w.frames)
	case len(w.g.event.Out) == 1:
		operands[0], operands[1], operands[2], operands[3], operands[4], operands[5] = mask, signals[0], leftGain, rightGain, left, right
		w.call(kernel.MixMono, w.wide, w.frames)
	default:
		operands[0], operands[1], operands[2], operands[3], operands[4] = mask, signals[0], signals[1], leftGain, rightGain
		operands[5], operands[6] = left, right
		w.call(kernel.MixStereo, w.wide, w.frames)
	}
}

// sizeOf orders floats by their size, with infinity and NaN above all.
func sizeOf(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

// asLanes views a block of one channel as a few frames of a vector of lanes.
func asLanes(first *float32) kernel.Operand {
	return kernel.Operand{Data: unsafe.Pointer(first), Stride: 4 * kernel.Vector}
}

// peak gives the greatest size in a port's block. What lies beyond the piece is from an earlier block, so it is sound.
func (w *worker) peak(p *port) float32 {
	return math.Float32frombits(w.kernels.Peak(p.side(0), p.side(1)))
}

// rescue finds the lanes that have blown up, and mixes the piece again without them.
func (w *worker) rescue(signals *[2]kernel.Operand) {
	g := w.g
	for pass := range 2 {
		for i, mix := range w.signals.Mixes {
			g.outs[i].clear(w.from, Block)
			for side, signal := range signals {
				gain := w.operand(mix.Gain[side])
				for frame := range w.frames {
					var total float32
					for lane := range (g.active &^ g.blown).each() {
						x := *signal.At(frame, lane) * *gain.At(frame, lane)
						if total += x; pass == 0 && sizeOf(x) > sizeOf(loudest) {
							g.blown |= 1 << lane
						}
					}
					g.outs[i].port[side][w.from+frame], g.outs[i].peak = total, kernel.Lanes*loudest
				}
			}
		}
	}
	for lane := range g.blown.each() {
		g.rows[program.RowMask][lane], g.jumped = 0, allStages
	}
}
