package render

import (
	"math"
	"sync/atomic"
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
	gain, release float32
	held, hold    int

	closing           atomic.Bool
	closed, closeStep float32 // how far the last fade has come
}

func newLimiter(rate int) limiter {
	return limiter{
		gain: 1, release: float32(1 - math.Exp(-1/(limiterRelease*float64(rate)))),
		hold: int(limiterHold * float64(rate)), closeStep: 1.001 / float32(FadeOutSeconds*float64(rate)),
	}
}

// FadeOut fades the output to silence for good.
func (r *Renderer) FadeOut() { r.limiter.closing.Store(true) }

func (l *limiter) apply(w *worker, in *port, out *[2 * Block]float32) {
	if l.gain < 1 || w.peak(in, 0, Block) > sizeOf(ceiling) {
		l.limit(in)
	}
	for frame := range Block {
		out[2*frame], out[2*frame+1] = in[0][frame], in[1][frame]
	}
	if l.closing.Load() {
		for frame := range Block {
			l.closed = min(l.closed+l.closeStep, 1)
			out[2*frame] *= 1 - l.closed
			out[2*frame+1] *= 1 - l.closed
		}
	}
}

func (l *limiter) limit(p *port) {
	const overshoot = 1.01 // the release aims past 1, so that it gets there
	for frame := range Block {
		peak := math.Float32frombits(max(sizeOf(p[0][frame]), sizeOf(p[1][frame])))
		if l.held > 0 {
			l.held--
		} else if l.gain += (overshoot - l.gain) * l.release; l.gain > 1 {
			l.gain = 1
		}
		if level := peak * l.gain; level > ceiling {
			l.gain, l.held = ceiling/peak, l.hold
		} else if level > 0.99*ceiling && l.gain < 1 {
			l.held = l.hold
		}
		p[0][frame] *= l.gain
		p[1][frame] *= l.gain
	}
}
