package render

import (
	"math"

	"burble/engine/internal/kernel"
)

const (
	// FadeOutSeconds is how long FadeOut takes.
	FadeOutSeconds = 0.05

	ceiling        = 0.98
	mostClipped    = 2    // 6 dB
	hiss           = 0.3  // the least energy of the steps between frames, against the frames' own: a 4 kHz tone's at 48 kHz
	limiterHold    = 0.03 // seconds: longer than half a cycle of the deepest bass, which would be distorted
	limiterRelease = 0.12 // seconds
)

// limiter keeps the output under the ceiling. It looks no way ahead, so it adds no delay: its gain
// drops on the very frame that would be too loud. A brief peak in hiss is clipped instead: clipping
// adds only more hiss there, while turning the whole mix down would be heard as pumping.
type limiter struct {
	limited              port
	meter                [2]kernel.Row
	gains                [Block]float32
	gain, slope, release float32
	held, hold           int

	closing           bool
	closed, closeStep float32 // how far the last fade has come
}

func newLimiter(rate int) limiter {
	return limiter{
		gain: 1, release: float32(1 - math.Exp(-Block/(limiterRelease*float64(rate)))),
		hold: int(limiterHold * float64(rate)), closeStep: 1.001 / float32(FadeOutSeconds*float64(rate)),
	}
}

func (l *limiter) apply(w *worker, in *signal, out *[2 * Block]float32) {
	sound := &in.port
	if l.gain < 1 || in.peak > 0.99*ceiling {
		if peak := w.peak(sound); l.gain < 1 || peak > ceiling {
			l.limit(w, sound, peak)
			sound = &l.limited
		}
	}
	w.kernels.Interleave(out, sound.side(0), sound.side(1))
	if l.closing {
		for frame := range Block {
			l.closed = min(l.closed+l.closeStep, 1)
			out[2*frame] *= 1 - l.closed
			out[2*frame+1] *= 1 - l.closed
		}
	}
}

// level is what must be brought under the ceiling: the block's peak, or in hiss that of a sine as loud.
func (l *limiter) level(w *worker, p *port, peak float32) float32 {
	left, right := l.energy(w, p.side(0)), l.energy(w, p.side(1))
	louder := &p[0]
	if right > left {
		louder = &p[1]
	}
	energy, steps, operands := max(left, right), &l.gains, &w.args.Operands
	operands[0], operands[1], operands[2] = kernel.Series(&louder[1]), kernel.Series(&louder[0]), kernel.Series(&steps[0])
	w.call(kernel.Sub, kernel.Along, Block)
	if steps[Block-1] = 0; l.energy(w, steps) < hiss*energy {
		return peak
	}
	return min(max(float32(math.Sqrt(float64(energy)*2/Block)), peak/mostClipped), peak)
}

func (l *limiter) energy(w *worker, samples *[Block]float32) float32 {
	e := l.meter[1][:kernel.Vector]
	clear(e)
	w.args.State, w.args.Operands[0] = &l.meter[0], asLanes(&samples[0])
	w.call(kernel.Meter, kernel.Wide8, Block/kernel.Vector)
	return (e[0] + e[1]) + (e[2] + e[3]) + ((e[4] + e[5]) + (e[6] + e[7]))
}

// limit moves the gain in a line over the block, and goes frame by frame only if that is not enough.
func (l *limiter) limit(w *worker, p *port, peak float32) {
	const overshoot = 1.01 // the release aims past 1, so that it gets there
	from, level := l.gain, l.level(w, p, peak)
	if level*from > 0.99*ceiling {
		l.held = l.hold
	}
	if l.held -= Block; l.held < 0 {
		l.gain, l.held = min(from+(overshoot-from)*l.release, 1, max(ceiling/level, from)), 0
	}
	operands, gains := &w.args.Operands, kernel.Series(&l.gains[0])
	if allowed := ceiling * peak / level; level*from > ceiling {
		for frame := range Block {
			if size := math.Float32frombits(max(sizeOf(p[0][frame]), sizeOf(p[1][frame]))); size*l.gain > allowed {
				l.gain = allowed / size
			}
			l.gains[frame] = l.gain
		}
	} else if l.slope = (l.gain - from) / Block; l.slope == 0 {
		gains = flatNumber(&l.gain)
	} else {
		operands[0], operands[1], operands[2], operands[3] = flatNumber(&l.slope), kernel.Series(&untilEnd.along[0]), flatNumber(&l.gain), gains
		w.call(kernel.MulAdd, kernel.Along, Block)
	}
	for side := range p {
		limited := kernel.Series(&l.limited[side][0])
		operands[0], operands[1], operands[2] = kernel.Series(&p[side][0]), gains, limited
		w.call(kernel.Mul, kernel.Along, Block)
		operands[0], operands[1], operands[2], operands[3] = limited, flatNumber(&bounds[0]), flatNumber(&bounds[1]), limited
		w.call(kernel.Clamp, kernel.Along, Block)
	}
}

var bounds = [2]float32{-ceiling, ceiling}
