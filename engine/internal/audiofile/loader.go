package audiofile

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// tickLength is how often the loader looks for work. A render thread cannot wake it, as that would take a lock.
	tickLength = 25 * time.Millisecond
	// How many ticks a page stays wanted after a voice has read it, or has said that it expects to.
	readTicks   = 10
	expectTicks = 40

	pagesAhead = 16   // 1.4 s at 48 kHz, or 0.34 s at rate 4
	pagesBack  = 3    // for interpolation, and for a voice that plays backwards
	maxPages   = 4096 // 128 MB of stereo. Past it every voice looks less far ahead.

	// openFileTime is how long a file stays open unread. On Windows an editor cannot replace it until then.
	openFileTime = time.Second
)

// A loader keeps ready the pages around those that voices have asked for. It runs once the first stream is loaded.
type loader struct {
	tick  atomic.Int64
	inbox atomic.Pointer[slot] // a stack of the slots newly asked for

	starting sync.Once
	stop     chan struct{}
	stopped  sync.WaitGroup

	pool    *pool
	visited []*slot // where voices are, or just were
	wanted  []*slot // the most urgent first
	spare   []*slot
}

func newLoader(p *pool) *loader { return &loader{pool: p, stop: make(chan struct{})} }

// ask is the render threads' side. Whichever of them first marks a slot also posts it.
func (l *loader) ask(s *slot, ticks int64) {
	if until := l.tick.Load() + ticks; s.asked.Load() >= until || s.asked.Swap(until) != 0 {
		return
	}
	for {
		if s.next = l.inbox.Load(); l.inbox.CompareAndSwap(s.next, s) {
			return
		}
	}
}

func (l *loader) start() { l.starting.Do(func() { l.stopped.Go(l.run) }) }

func (l *loader) close() {
	l.starting.Do(func() {})
	close(l.stop)
	l.stopped.Wait()
	l.pool.closeIdle(0)
}

func (l *loader) run() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-timer.C:
		}
		if l.step(tickLength) {
			timer.Reset(tickLength)
		} else {
			timer.Reset(0)
		}
	}
}

// step does a tick's work. Once that has taken its allowance it reports false, so that new voices are not kept waiting.
func (l *loader) step(allowance time.Duration) (finished bool) {
	now := l.tick.Add(1)
	l.findVoices(now)
	l.plan(now)
	l.pool.closeIdle(openFileTime)
	deadline := time.Now().Add(allowance)
	for _, s := range l.wanted {
		if s.page.Load() != nil || s.failed {
			continue
		}
		if l.pool.fill(s); time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (l *loader) findVoices(now int64) {
	for s := l.inbox.Swap(nil); s != nil; {
		l.visited = append(l.visited, s)
		s, s.next = s.next, nil
	}
	l.visited = slices.DeleteFunc(l.visited, func(s *slot) bool {
		until := s.asked.Load()
		return now > until && s.asked.CompareAndSwap(until, 0)
	})
}

// plan lists the pages that are wanted, nearest to a voice first, and drops all others.
func (l *loader) plan(now int64) {
	before := l.wanted
	l.wanted = l.spare[:0]
	want := func(s *slot) bool {
		if s == nil || s.wanted == now || len(l.wanted) == maxPages {
			return false
		}
		s.wanted, l.wanted = now, append(l.wanted, s)
		return true
	}
	for _, s := range slices.Backward(l.visited) { // past the limit, the newest win
		want(s)
	}
	from := 0
	for range pagesAhead {
		reached := l.wanted[from:]
		from = len(l.wanted)
		for _, s := range reached {
			want(s.neighbour(+1))
			want(s.afterLoop())
		}
	}
	for _, s := range l.visited {
		for back := int32(pagesBack); back > 0; back-- { // in the file's order, to seek once
			want(s.neighbour(-back))
		}
	}
	for _, s := range before {
		if s.wanted != now && !s.pinned {
			s.page.Store(nil)
			s.failed = false
		}
	}
	clear(before)
	l.spare = before
}

func (s *slot) neighbour(pages int32) *slot {
	return s.stream.slotAt(int64(s.index+pages) * pageFrames)
}

// afterLoop gives the slot of the loop's start, if the loop ends in this one.
func (s *slot) afterLoop() *slot {
	if loop := s.stream.layout.loop; s.stream.looped && s == s.stream.slotAt(loop.end-1) {
		return s.stream.slotAt(loop.start)
	}
	return nil
}
