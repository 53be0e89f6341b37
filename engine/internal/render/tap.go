package render

import (
	"sync/atomic"

	"burble/engine/internal/ring"
)

// tapSeconds is how far a tap's reader may fall behind. Blocks that find no room are left out.
const tapSeconds = 0.25

// Tap carries copies of a bus's blocks, after its gain, away from the audio thread.
type Tap struct {
	Blocks *ring.Ring[TapBlock]
	Ended  atomic.Bool // no more will come
}

// TapBlock is one block of a bus.
type TapBlock struct {
	Frame Frame
	Sides [2][Block]float32
}

// NewTap makes a tap for a sample rate.
func NewTap(rate int) *Tap {
	return &Tap{Blocks: ring.New[TapBlock](int(tapSeconds * float64(rate) / Block))}
}

// feedTaps copies the block that has just been rendered.
func (r *Renderer) feedTaps() {
	if r.taps == 0 {
		return
	}
	for i := range r.followers {
		if f := &r.followers[i]; f.Tap != nil {
			block := TapBlock{Frame: r.block - Block}
			if bus := r.stage.busNamed(f.ID); bus != nil {
				block.Sides[0], block.Sides[1] = *bus.lastBlock().side(0), *bus.lastBlock().side(1)
			}
			f.Tap.Blocks.Push(&block)
		}
	}
	if r.config.Drain != nil { // so that the order of notifications does not depend on how much is rendered at a time
		r.config.Drain()
	}
}
