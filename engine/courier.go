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
	working         atomic.Bool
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
			c.work(e.renderer)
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

// work does the renderer's jobs, apart from the notices, which must not wait for them.
func (c *courier) work(r *render.Renderer) {
	if c.working.Load() {
		return
	}
	job, ok := r.NextJob()
	if !ok {
		return
	}
	c.working.Store(true)
	c.running.Go(func() {
		defer c.working.Store(false)
		for job, ok := job, true; ok; job, ok = r.NextJob() {
			_ = job.Do()
		}
	})
}

// deliver passes on the unread notices, and reports whether there was anything to do.
func (e *Engine) deliver() (busy bool) {
	for e.renderer.Notice(&e.courier.notice) {
		e.hub.Deliver(&e.courier.notice)
		busy = true
	}
	e.hub.Listen()
	return e.hub.Retry() || busy
}
