package render

import (
	"math"

	"burble/engine/internal/program"
)

// shortestPeriod bounds how often an `every` runs, in frames.
const shortestPeriod = 16

// timer is an `after` that is waiting, or the next round of an `every`.
type timer struct {
	at   Frame // in its instance's time
	next *timer

	step *program.Statement // of an `after`
	args *arguments

	every  int     // the index of an `every`, from 1
	exact  float64 // its frame before rounding, so that it does not drift
	period float64 // of this round, in frames
	idle   bool    // its period is not above 0, so this round only looks again
}

func newWakes(l Limits) heap[*instance] {
	return heap[*instance]{
		entries: make([]entry[*instance], 0, l.Instances+l.Groups),
		moved:   func(in *instance, index int) { in.wakeIndex = index + 1 },
	}
}

// reschedule puts an instance in the heap at the next frame on which it has something to do.
func (r *Renderer) reschedule(in *instance) {
	due := never
	if in.timers != nil && in.group.mode != frozen {
		due = in.origin + in.timers.at
	}
	if in.switchAt != 0 {
		due = min(due, in.switchAt)
	}
	if in.dying {
		due = in.endAt
	}
	if in.wakeIndex == 0 || r.wakes.entries[in.wakeIndex-1].frame != due {
		if r.unschedule(in); due != never {
			r.wakes.push(due, in.serial, in)
		}
	}
}

func (r *Renderer) unschedule(in *instance) {
	if in.wakeIndex != 0 {
		r.wakes.remove(in.wakeIndex - 1)
		in.wakeIndex = 0
	}
}

func (r *Renderer) wakeInstances() {
	for r.wakes.first() <= r.now {
		in := r.wakes.entries[0].item
		switch {
		case in.dying:
			r.end(in)
			continue
		case in.switchAt != 0 && in.switchAt <= r.now:
			r.switchMode(in)
		default:
			r.fire(in)
		}
		r.reschedule(in)
	}
}

func (r *Renderer) fire(in *instance) {
	t := in.timers
	if in.timers = t.next; t.every == 0 {
		in.pending--
		r.handle(context{in: in, stage: in.event.stage, args: t.args}, t.step.Bodies[0])
	} else if !t.idle {
		r.handle(context{in: in, stage: in.event.stage}, in.event.Everys[t.every-1].Body)
	}
	if t.every == 0 || in.stopped || in.dying {
		r.discard(t)
	} else {
		r.nextRound(in, t)
	}
}

func (r *Renderer) discard(t *timer) {
	if t.args != nil {
		r.argumentPool.give(t.args)
	}
	r.timerPool.give(t)
}

func (r *Renderer) arm(in *instance, t *timer) {
	link := &in.timers
	for *link != nil && (*link).at <= t.at {
		link = &(*link).next
	}
	t.next, *link = *link, t
	r.reschedule(in)
}

func (r *Renderer) takeTimer(in *instance, args *arguments) *timer {
	t := r.timerPool.take()
	if t != nil && args != nil {
		if t.args = r.argumentPool.take(); t.args != nil {
			*t.args = *args
			return t
		}
		r.timerPool.give(t)
		t = nil
	}
	if t == nil {
		r.fail(in, "too many timers are waiting, so one was not set", "")
	}
	return t
}

func (r *Renderer) after(c *context, frames Frame, step *program.Statement) {
	if t := r.takeTimer(c.in, c.args); t != nil {
		t.at, t.step = c.in.clock(r.now)+frames, step
		c.in.pending++
		r.arm(c.in, t)
	}
}

// startEverys sets an instance's `every`s going. One that has come through a reload keeps its
// place in its round, unless a new round would be over sooner.
func (r *Renderer) startEverys(in *instance) {
	for i := 0; i < len(in.event.Everys) && !in.dying; i++ {
		if every := &in.event.Everys[i]; every.OnLines {
			r.bookRound(in, &every.Body[0], r.now)
		} else if t := r.takeTimer(in, nil); t != nil {
			t.every, t.exact = i+1, float64(in.clock(r.now))
			kept := in.unlink(func(other *timer) bool { return other.every == t.every })
			if r.nextRound(in, t); kept == nil {
				continue
			}
			if kept.at <= t.at && !kept.idle {
				in.unlink(func(other *timer) bool { return other == t })
				r.arm(in, kept)
				kept = t
			}
			r.discard(kept)
		}
	}
}

// unlink takes the first timer that passes a test out of an instance's list, or returns nil.
func (in *instance) unlink(test func(*timer) bool) *timer {
	for link := &in.timers; *link != nil; link = &(*link).next {
		if t := *link; test(t) {
			*link = t.next
			return t
		}
	}
	return nil
}

func (r *Renderer) nextRound(in *instance, t *timer) {
	period := r.number(in, &in.event.Everys[t.every-1].Period) * r.rate
	if t.idle = !(period > 0 && period < 1e15); t.idle {
		period = Block
	}
	t.exact, t.period = t.exact+max(period, shortestPeriod), period
	t.at = Frame(math.Round(t.exact))
	r.arm(in, t)
}

// cancelTimers ends an instance's `every`s, and if asked its `after`s and `at`s.
func (r *Renderer) cancelTimers(in *instance, afters bool) {
	if in.timed > 0 {
		r.cancelWaits("", func(w *wait) bool { return w.in == in && (afters || w.repeats) })
	}
	for link := &in.timers; *link != nil; {
		t := *link
		if t.every == 0 && !afters {
			link = &t.next
			continue
		}
		if *link = t.next; t.every == 0 {
			in.pending--
		}
		r.discard(t)
	}
	r.reschedule(in)
}
