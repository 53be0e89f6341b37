package render

import (
	"slices"
	"sync"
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
			r.feed(f.Tap, f.ID)
		}
	}
	if r.config.Drain != nil { // so that the order of notifications does not depend on how much is rendered at a time
		r.config.Drain()
	}
}

func (r *Renderer) feed(tap *Tap, name string) {
	block := TapBlock{Frame: r.block - Block}
	if bus := r.stage.busNamed(name); bus != nil {
		block.Sides[0], block.Sides[1] = *bus.lastBlock().side(0), *bus.lastBlock().side(1)
	}
	tap.Blocks.Push(&block)
}

// scopes are the taps that belong to no client. The audio thread reads a list that is never changed.
type scopes struct {
	changing sync.Mutex
	list     atomic.Pointer[[]scope]
}

type scope struct {
	bus string
	tap *Tap
}

// AddScope has a tap fed with a bus from the next block on. Any goroutine may call it.
func (r *Renderer) AddScope(bus string, tap *Tap) { r.scopes.replace(tap, scope{bus, tap}) }

// RemoveScope undoes AddScope.
func (r *Renderer) RemoveScope(tap *Tap) { r.scopes.replace(tap) }

func (s *scopes) replace(tap *Tap, next ...scope) {
	s.changing.Lock()
	defer s.changing.Unlock()
	var others []scope
	if list := s.list.Load(); list != nil {
		others = slices.DeleteFunc(slices.Clone(*list), func(other scope) bool { return other.tap == tap })
	}
	s.list.Store(new(append(others, next...)))
}

func (r *Renderer) feedScopes() {
	if list := r.scopes.list.Load(); list != nil {
		for _, s := range *list {
			r.feed(s.tap, s.bus)
		}
	}
}
