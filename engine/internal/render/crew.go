package render

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"burble/engine/internal/kernel"
)

const (
	// Offline, sharing pays once a block's voices take this long.
	offlineWorthSharing = 15 * time.Microsecond
	// Live, a second core is spent only once they take this share of the time that a block lasts.
	liveWorthSharing = 0.35

	patience = 300 * time.Microsecond // of spinning for the next job
	shortNap = 100 * time.Microsecond
	// How often a helper that is not wanted looks whether it is.
	offlineNap, liveNap = 5 * time.Millisecond, 200 * time.Millisecond
)

// crew is the threads that help to render voices. Each group has a mix of its own, and those are
// added in a fixed order, so the bytes do not depend on who rendered what. The audio thread never
// wakes a helper or waits for one that sleeps: it takes all the groups that nobody else has.
type crew struct {
	size           int
	groups         []*group // of the job
	jobs           uint64
	cost           time.Duration // of a job on one thread, averaged
	worth, longNap time.Duration

	open      atomic.Uint64 // the job that may be joined, or 0
	busy      atomic.Int32  // helpers inside a job
	wanted    atomic.Bool
	dismissed chan struct{}
	gone      sync.WaitGroup
}

func (c *crew) hire(r *Renderer, helpers int) {
	c.size, c.dismissed = helpers, make(chan struct{})
	if c.worth, c.longNap = offlineWorthSharing, offlineNap; r.config.Drain == nil {
		c.worth, c.longNap = time.Duration(liveWorthSharing*Block/r.rate*float64(time.Second)), liveNap
	}
	for i := range helpers {
		w := newWorker(r)
		c.gone.Go(func() { c.help(w, i+1) })
	}
}

func (c *crew) dismiss() {
	c.wanted.Store(false)
	close(c.dismissed)
	c.gone.Wait()
}

// render brings the live groups that have no ports up to the present frame.
func (c *crew) render(r *Renderer) {
	groups := r.groups[live]
	var began time.Time
	timed := c.size > 0 && len(groups) > len(r.hosts)+1
	if timed {
		began = time.Now()
	} else if c.cost != 0 {
		c.cost = 0
		c.wanted.Store(false)
	}
	share := 1.0
	if c.jobs++; timed && c.wanted.Load() {
		c.groups = groups
		c.open.Store(c.jobs)
		share = float64(max(c.work(r.worker, c.jobs, 0), 1)) / float64(len(groups)-len(r.hosts))
		c.open.Store(0)
		for spins := 1; c.busy.Load() != 0; spins++ {
			if spins%(1<<18) == 0 {
				runtime.Gosched() // the helper has lost its processor
			}
		}
	} else {
		for _, g := range groups {
			if g.event.ports == 0 {
				r.worker.render(g)
			}
		}
	}
	if timed && r.poured == r.block && r.now == r.block+Block {
		c.cost += (time.Duration(float64(time.Since(began))/share) - c.cost) / 16
		if wanted := c.wanted.Load(); wanted != (c.cost > c.worth) && (!wanted || c.cost < c.worth*2/3) {
			c.wanted.Store(!wanted)
		}
	}
}

// work takes groups from a place of the thread's own, and in a direction of its own, so that a group
// mostly stays in one core's cache. It returns how many it took.
func (c *crew) work(w *worker, job uint64, thread int) (taken int) {
	count := len(c.groups)
	first := count * (thread + thread%2) / (c.size + 1)
	for i := range count {
		index := first + i
		if thread%2 == 1 {
			index = first - 1 - i + count
		}
		if g := c.groups[index%count]; g.event.ports == 0 && g.claim.Load() != job && g.claim.Swap(job) != job {
			w.render(g)
			taken++
		}
	}
	return taken
}

func (c *crew) help(w *worker, thread int) {
	defer kernel.FlushDenormals().Restore()
	nap := time.NewTimer(0)
	for last := uint64(0); ; {
		select {
		case <-c.dismissed:
			return
		case <-nap.C:
		}
		for idle := time.Now(); c.wanted.Load() && time.Since(idle) < patience; {
			if job := c.awaitJob(last); job != 0 {
				if c.busy.Add(1); c.open.Load() == job {
					c.work(w, job, thread)
				}
				c.busy.Add(-1)
				last, idle = job, time.Now()
			}
		}
		if c.wanted.Load() {
			nap.Reset(shortNap)
		} else {
			nap.Reset(c.longNap)
		}
	}
}

// awaitJob spins for a moment, and returns a job other than the last, or 0.
func (c *crew) awaitJob(last uint64) uint64 {
	for range 1000 {
		if job := c.open.Load(); job != 0 && job != last {
			return job
		}
	}
	return 0
}
