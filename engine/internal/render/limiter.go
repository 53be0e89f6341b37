package render

import (
	"math"
	"sync/atomic"

	"burble/engine/internal/kernel"
)

const (
	// FadeOutSeconds is how long FadeOut takes.
	FadeOutSeconds = 0.05

	ceiling        = 0.98
	limiterHold    = 0.03 // seconds: longer than half a cycle of the deepest bass, which would be distorted
	limiterRelease = 0.12 // seconds
)

// limiter keeps the output under the ceiling. It looks no way ahead, so it adds no delay: its gain
// drops on the very frame that would be too loud.
type limiter struct {
	gains                [Block]float32
	gain, slope, release float32
	held, hold           int

	closing           atomic.Bool
	closed, closeStep float32 // how far the last fade has come
}

func newLimiter(rate int) limiter {
	return limiter{
		gain: 1, release: float32(1 - math.Exp(-Block/(limiterRelease*float64(rate)))),
		hold: int(limiterHold * float64(rate)), closeStep: 1.001 / float32(FadeOutSeconds*float64(rate)),
	}
}

// FadeOut fades the output to silence for good.
func (r *Renderer) FadeOut() { r.limiter.closing.Store(true) }

func (l *limiter) apply(w *worker, in *port, out *[2 * Block]float32) {
	peak := math.Float32frombits(w.peak(in, 0, Block))
	if l.gain < 1 || peak > ceiling {
		l.limit(w, in, peak)
	}
	for frame := 0; frame < Block; frame += 4 {
		left, right := (*[4]float32)(in[0][frame:]), (*[4]float32)(in[1][frame:])
		to := (*[8]float32)(out[2*frame:])
		to[0], to[2], to[4], to[6] = left[0], left[1], left[2], left[3]
		to[1], to[3], to[5], to[7] = right[0], right[1], right[2], right[3]
	}
	if l.closing.Load() {
		for frame := range Block {
			l.closed = min(l.closed+l.closeStep, 1)
			out[2*frame] *= 1 - l.closed
			out[2*frame+1] *= 1 - l.closed
		}
	}
}

// limit moves the gain in a line over the block, and goes frame by frame only if that is not enough.
func (l *limiter) limit(w *worker, p *port, peak float32) {
	const overshoot = 1.01 // the release aims past 1, so that it gets there
	from := l.gain
	if peak*from > 0.99*ceiling {
		l.held = l.hold
	}
	if l.held -= Block; l.held < 0 {
		l.gain, l.held = min(from+(overshoot-from)*l.release, 1, max(ceiling/peak, from)), 0
	}
	if peak*from > ceiling {
		for frame := range Block {
			if size := math.Float32frombits(max(sizeOf(p[0][frame]), sizeOf(p[1][frame]))); size*l.gain > ceiling {
				l.gain = ceiling / size
			}
			p[0][frame] *= l.gain
			p[1][frame] *= l.gain
		}
		return
	}
	operands, gains := &w.args.Operands, kernel.Series(&l.gains[0])
	l.slope = (l.gain - from) / Block
	operands[0], operands[1], operands[2], operands[3] = flatNumber(&l.slope), kernel.Series(&untilEnd.along[0]), flatNumber(&l.gain), gains
	w.call(kernel.MulAdd, kernel.Along, Block)
	for side := range p {
		operands[0], operands[1], operands[2] = kernel.Series(&p[side][0]), gains, kernel.Series(&p[side][0])
		w.call(kernel.Mul, kernel.Along, Block)
	}
}
