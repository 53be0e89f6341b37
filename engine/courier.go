package engine

import (
	"sync"
	"time"

	"burble/engine/internal/render"
)

// The audio thread cannot wake anyone, so its notices are polled for: often while anything plays.
const (
	pollPeriod = 2 * time.Millisecond
	idlePeriod = 50 * time.Millisecond
)

// courier carries a live renderer's notices to their sessions.
type courier struct {
	submitted, stopping chan struct{}
	running             sync.WaitGroup
	notice              render.Notice
}

func (c *courier) start(e *Engine) {
	c.submitted, c.stopping = make(chan struct{}, 1), make(chan struct{})
	c.running.Go(func() {
		timer := time.NewTimer(pollPeriod)
		for {
			var submitted chan struct{}
			if counters := e.renderer.Counters(); e.deliver() || counters.Instances+counters.Waiting > 0 {
				timer.Reset(pollPeriod)
			} else {
				timer.Reset(idlePeriod)
				submitted = c.submitted
			}
			select {
			case <-c.stopping:
				return
			case <-submitted:
			case <-timer.C:
			}
		}
	})
}

func (c *courier) stop() {
	if c.stopping != nil {
		close(c.stopping)
		c.running.Wait()
	}
}

func (e *Engine) submit(b *render.Batch) error {
	err := e.renderer.Submit(b)
	select {
	case e.courier.submitted <- struct{}{}:
	default:
	}
	return err
}

// deliver passes on the unread notices, and reports whether there was anything to do.
func (e *Engine) deliver() (busy bool) {
	for e.renderer.Notice(&e.courier.notice) {
		e.hub.Deliver(&e.courier.notice)
		busy = true
	}
	return e.hub.Retry() || busy
}
