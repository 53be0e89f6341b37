package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"burble/engine/internal/render"
)

// The audio thread cannot wake anyone, so its notices are polled for. Waking costs more than a
// quiet block does, and a notice is made a whole output buffer before its sound is heard.
const (
	answerPeriod = 2 * time.Millisecond // after a message that will be answered
	answerPolls  = 4
	busyPeriod   = 8 * time.Millisecond // after a notice
	busyPolls    = 4
	livePeriod   = 15 * time.Millisecond // while anything plays or waits
	listenPeriod = 4 * time.Millisecond  // while a bus is analysed
	idlePeriod   = 100 * time.Millisecond
)

// courier carries a live renderer's notices to their sessions.
type courier struct {
	asked, stopping chan struct{}
	running         sync.WaitGroup
	notice          render.Notice
	making          atomic.Bool // machine code
}

func (c *courier) start(e *Engine) {
	c.asked, c.stopping = make(chan struct{}, 1), make(chan struct{})
	c.running.Go(func() {
		timer := time.NewTimer(idlePeriod)
		var period time.Duration // for the next few polls
		for polls := 0; ; polls = max(polls-1, 0) {
			select {
			case <-c.stopping:
				return
			case <-c.asked:
				period, polls = answerPeriod, answerPolls
			case <-timer.C:
			}
			counters := e.renderer.Counters() // first, so that the last instance's notices are not left behind
			switch {
			case e.deliver():
				period, polls = busyPeriod, busyPolls
			case polls > 0:
			case counters.Instances+counters.Waiting > 0:
				period = livePeriod
			default:
				period = idlePeriod
			}
			if e.hub.Listening() {
				period = min(period, listenPeriod)
			}
			timer.Reset(period)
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

// makeCode does one of the renderer's jobs. When live it must not hold up the notices.
func (e *Engine) makeCode() (busy bool) {
	if e.courier.making.Load() {
		return true
	}
	job, ok := e.renderer.NextJob()
	if ok && e.options.Offline {
		_ = job.Do()
	} else if ok {
		e.courier.making.Store(true)
		go func(job render.Job) {
			defer e.courier.making.Store(false)
			_ = job.Do()
		}(job)
	}
	return ok
}

// deliver passes on the unread notices, and reports whether there was anything to do.
func (e *Engine) deliver() (busy bool) {
	for e.renderer.Notice(&e.courier.notice) {
		e.hub.Deliver(&e.courier.notice)
		busy = true
	}
	e.hub.Listen()
	making := e.makeCode()
	return e.hub.Retry() || busy || making
}
