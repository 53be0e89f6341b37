package render

import (
	"cmp"
	"slices"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// wait is an order, or the body of a handler's `at`, that waits for a line of the music.
type wait struct {
	ticket   uint64
	grid     music.Grid
	deadline Frame
	ranked   bool
	priority float64
	piece    *piece
	due      Frame

	order        *Order
	told, toldAt Frame // the due frame that its client last heard, and when

	in      *instance
	step    *program.Statement
	args    arguments
	hasArgs bool

	repeats   bool // it is a round of an `every`, which does not keep its instance from ending
	notBefore Frame
}

// timetable holds the waits.
type timetable struct {
	waits     []*wait    // in the order in which they came
	claims    []*wait    // those with a priority, the highest first
	waitPool  pool[wait] // with one for the wait that is being fired, which may book others
	tickets   uint64
	firstWait Frame // no wait is due before this
	retimeDue bool
	firing    uint64 // the ticket of the order that is landing, if it has waited
}

func newTimetable() timetable {
	return timetable{
		waits: make([]*wait, 0, MaxTimed), claims: make([]*wait, 0, MaxRanked), waitPool: newPool[wait](MaxTimed + 1), firstWait: never,
	}
}

// postpone makes an order wait for its line.
func (r *Renderer) postpone(o *Order) {
	if o.Verb == Stop && r.isCrowded(o, o.At.Ranked) {
		r.carryOut(o) // early is better than never
		return
	}
	w := r.book(&wait{order: o, grid: o.At.Grid, ranked: o.At.Ranked, priority: o.At.Priority, told: -1}, o.At.Within)
	if w == nil {
		return
	}
	if r.tell(w); w.due == r.now && !w.ranked {
		r.fireWait(w) // so that it keeps its place in its batch
	}
}

// postponeStep makes the body of an `at` wait. The statement's formula has been evaluated.
func (r *Renderer) postponeStep(c *context, s *program.Statement) {
	w := wait{in: c.in, step: s, grid: s.Grid, ranked: len(s.Formula.Results) > 1, hasArgs: c.args != nil}
	if w.ranked {
		w.priority = r.result(&s.Formula, 1).Number
	}
	if w.hasArgs {
		w.args = *c.args
	}
	r.book(&w, r.result(&s.Formula, 0).Number)
}

// bookRound makes an `every` wait for its first line from a frame on.
func (r *Renderer) bookRound(in *instance, s *program.Statement, from Frame) {
	r.book(&wait{in: in, step: s, grid: s.Grid, repeats: true, notBefore: from}, program.Unlimited)
}

// repeat books an `every`'s next round, and reports whether this one runs: the end of a piece is no beat.
func (r *Renderer) repeat(w *wait) bool {
	runs := !w.piece.player.StopsBy(w.piece.time())
	r.bookRound(w.in, w.step, r.now+1)
	return runs
}

// book enters a wait in the timetable. It returns nil if the wait has lapsed at once.
func (r *Renderer) book(asked *wait, within float64) *wait {
	r.tickets++
	asked.ticket, asked.deadline, asked.ranked = r.tickets, r.now+r.frames(within), asked.ranked && asked.grid.Kind != music.Now
	if within >= 1e9 {
		asked.deadline = never
	}
	if r.isCrowded(asked.order, asked.ranked) {
		r.lapse(asked, "too many waiting")
		return nil
	}
	if !r.performing {
		r.review()
	}
	if asked.due = r.lineFor(asked, r.now); asked.due > asked.deadline {
		r.lapse(asked, "too far off")
		return nil
	}
	w := r.waitPool.take()
	if *w, r.waits = *asked, append(r.waits, w); w.in != nil {
		w.in.pending += int(number(!w.repeats))
		w.in.timed++
	} else {
		r.orders.Add(1)
	}
	r.firstWait, r.musicDue = min(r.firstWait, w.due), min(r.musicDue, w.due)
	if w.ranked {
		at := len(r.claims)
		for at > 0 && r.claims[at-1].priority < w.priority {
			at--
		}
		r.claims = slices.Insert(r.claims, at, w)
		if r.settleClaims(); w.ticket == 0 { // it has been given back to the pool
			return nil
		}
	}
	return w
}

// isCrowded reports whether there is no room for one more wait: an order's, or with nil a handler's.
func (r *Renderer) isCrowded(o *Order, ranked bool) bool {
	if len(r.waits) == MaxTimed || ranked && len(r.claims) == MaxRanked {
		return true
	}
	if o == nil || len(r.waits) < MaxTimedOfOne {
		return false
	}
	own := 0
	for _, w := range r.waits {
		if w.order != nil && w.order.Client == o.Client {
			own++
		}
	}
	return own >= MaxTimedOfOne
}

// fireWaits carries out those that are due, and reports whether there were any.
func (r *Renderer) fireWaits() (fired bool) {
	if r.firstWait > r.now {
		return false
	}
	for newest := r.tickets; ; fired = true {
		i := slices.IndexFunc(r.waits, func(w *wait) bool { return w.due <= r.now && w.ticket <= newest })
		if i < 0 {
			break
		}
		r.fireWait(r.waits[i])
	}
	r.firstWait = never
	for _, w := range r.waits {
		r.firstWait = min(r.firstWait, w.due)
	}
	return fired
}

func (r *Renderer) fireWait(w *wait) {
	if w.ranked {
		w.piece.claimedAt = r.now
	}
	r.unbook(w)
	if w.order != nil {
		r.firing = w.ticket
		r.carryOut(w.order)
		r.firing = 0
	} else if !w.repeats || r.repeat(w) {
		c := context{in: w.in, stage: w.in.event.stage}
		if w.hasArgs {
			c.args = &w.args
		}
		r.handle(c, w.step.Bodies[0])
	}
	r.waitPool.give(w)
}

func (r *Renderer) unbook(w *wait) {
	isIt := func(other *wait) bool { return other == w }
	if r.waits, r.claims = slices.DeleteFunc(r.waits, isIt), slices.DeleteFunc(r.claims, isIt); w.in != nil {
		w.in.pending -= int(number(!w.repeats))
		w.in.timed--
	} else {
		r.orders.Add(-1)
	}
}

// cancelWait removes a wait, and reports it if there is a reason.
func (r *Renderer) cancelWait(w *wait, reason string) {
	if r.unbook(w); reason != "" {
		r.lapse(w, reason)
	}
	r.waitPool.give(w)
}

// cancelWaits removes those that pass a test, and reports whether there were any.
func (r *Renderer) cancelWaits(reason string, test func(*wait) bool) (found bool) {
	for i := 0; i < len(r.waits); i++ {
		if w := r.waits[i]; test(w) {
			if w.ranked { // another may have its line now
				r.retimeDue, r.musicDue = true, r.now
			}
			r.cancelWait(w, reason)
			i, found = i-1, true
		}
	}
	return found
}

func (r *Renderer) lapse(w *wait, reason string) {
	if w.order == nil {
		r.drop(w.in.client, w.in.id, cmp.Or(w.step.Name, w.in.event.Name), true, reason)
		return
	}
	n := w.notice(Lapsed)
	if n.Reason = reason; w.order.Verb == Start {
		n.Kind = Dropped
	}
	r.counts.Dropped++
	r.notify(&n)
}
