package engine

import (
	"slices"
	"sync"
	"time"

	"burble/engine/internal/render"
)

// The audio thread cannot wake anyone, so its notices are polled for. Waking costs more than a
// quiet block does, and a notice is made a whole output buffer before its sound is heard.
const (
	answerPeriod = 2 * time.Millisecond // after a message that will be answered
	answerPolls  = 4
	livePeriod   = 8 * time.Millisecond // while anything plays or waits
	idlePeriod   = 100 * time.Millisecond
)

// courier carries a live renderer's notices to their sessions.
type courier struct {
	asked, stopping chan struct{}
	running         sync.WaitGroup
	notice          render.Notice
}

func (c *courier) start(e *Engine) {
	c.asked, c.stopping = make(chan struct{}, 1), make(chan struct{})
	c.running.Go(func() {
		timer := time.NewTimer(idlePeriod)
		for eager := 0; ; {
			select {
			case <-c.stopping:
				return
			case <-c.asked:
				eager = answerPolls
			case <-timer.C:
				eager = max(eager-1, 0)
			}
			counters := e.renderer.Counters() // first, so that the last instance's notices are not left behind
			switch busy := e.deliver(); {
			case eager > 0 && !busy:
				timer.Reset(answerPeriod)
			case busy || counters.Instances+counters.Waiting > 0:
				eager = 0
				timer.Reset(livePeriod)
			default:
				timer.Reset(idlePeriod)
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
	answered := slices.ContainsFunc(b.Orders, func(o render.Order) bool { return o.Verb != render.Set || o.At != nil })
	err := e.renderer.Submit(b)
	if answered {
		select {
		case e.courier.asked <- struct{}{}:
		default:
		}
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
