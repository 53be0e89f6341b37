package render

import (
	"sync/atomic"

	"burble/engine/internal/program"
	"burble/engine/internal/ring"
)

// outbox carries notices away from the audio thread.
type outbox struct {
	notices *ring.Ring[Notice]
	endings *ring.Ring[ending] // last notices of starts that found no room, and wait for it

	loudest Client // has had most of the recent notices, if any one has
	lead    int    // by how many
	delayed Client // whose endings wait
	several bool   // others' do too
}

type ending struct {
	kind              NoticeKind
	client            Client
	frame             Frame
	id, event, reason string
}

func newOutbox(l Limits) outbox {
	return outbox{notices: ring.New[Notice](2 * l.Notices), endings: ring.New[ending](l.Starts)}
}

// endsStart reports whether this is the one notice that a Start order is sure to get.
func (n *Notice) endsStart() bool {
	return !n.Child && (n.Kind == Ended || n.Kind == Dropped || n.Kind == Merged)
}

// Notice reads the oldest notice, and reports whether there was one.
func (r *Renderer) Notice(n *Notice) bool {
	ok := r.notices.Pop(n)
	if ok && n.endsStart() {
		r.starts.Add(-1)
	}
	return ok
}

// notify sends a notice of the present frame.
func (r *Renderer) notify(n *Notice) {
	n.Frame = r.now
	switch {
	case r.mayNotify(n.Client) && r.notices.Push(n):
	case r.config.Drain != nil:
		r.config.Drain()
		r.notices.Push(n)
	case n.endsStart():
		r.delayed, r.several = n.Client, r.endings.Len() > 0 && (r.several || r.delayed != n.Client)
		r.endings.Push(&ending{n.Kind, n.Client, n.Frame, n.ID, n.Event, n.Reason})
	default:
		r.counts.LostNotices++
	}
}

// mayNotify keeps half of the ring from the loudest client, so that its flood costs the others no
// notices. It also keeps each client's in order.
func (r *Renderer) mayNotify(client Client) bool {
	switch {
	case client == r.loudest:
		r.lead = min(r.lead+1, r.config.Limits.Notices)
	case r.lead > 0:
		r.lead--
	default:
		r.loudest = client
	}
	if r.endings.Len() > 0 && (r.several || client == r.delayed) {
		return false
	}
	return r.notices.Len() < r.config.Limits.Notices || client != r.loudest && r.config.Drain == nil
}

func (r *Renderer) flushEndings() {
	for e := r.endings.Peek(); e != nil && r.notices.Len() < r.config.Limits.Notices; e = r.endings.Peek() {
		if !r.notices.Push(&Notice{Kind: e.kind, Frame: e.frame, Client: e.client, ID: e.id, Event: e.event, Reason: e.reason}) {
			return
		}
		r.endings.Pop(&ending{})
	}
}

// notice starts a notice about an instance.
func (in *instance) notice(kind NoticeKind) Notice {
	return Notice{Kind: kind, Client: in.client, ID: in.id, Child: in.depth > 0, Event: in.event.Name}
}

func (r *Renderer) report(in *instance, kind NoticeKind, reason string) {
	if !in.unreported {
		n := in.notice(kind)
		n.Reason = reason
		r.notify(&n)
	}
}

// fail tells an instance's client what could not be done.
func (r *Renderer) fail(in *instance, reason, name string, values ...program.Value) {
	n := in.notice(Failed)
	n.Reason, n.Name, n.NArgs = reason, name, copy(n.Args[:], values)
	r.notify(&n)
}

// drop reports a start that will never sound.
func (r *Renderer) drop(client Client, id, event string, child bool, reason string) {
	r.counts.Dropped++
	r.notify(&Notice{Kind: Dropped, Client: client, ID: id, Child: child, Event: event, Reason: reason})
}

// tally is the counters as other goroutines see them.
type tally struct {
	frame  atomic.Int64
	values [len(counterFields{})]atomic.Int64
	last   Counters
}

type counterFields [14]*int64

func (c *Counters) fields() counterFields {
	return counterFields{
		&c.Instances, &c.Voices, &c.Virtual, &c.Started, &c.Applied, &c.Late, &c.UnknownIDs,
		&c.Dropped, &c.Stolen, &c.NotFinite, &c.LostNotices, &c.VoiceBudget, &c.Overloads, &c.Shed,
	}
}

func (r *Renderer) publish() {
	if r.counts.VoiceBudget = int64(r.voiceBudget()); r.counts != r.tally.last {
		r.tally.last = r.counts
		for i, field := range r.counts.fields() {
			r.tally.values[i].Store(*field)
		}
	}
	r.tally.frame.Store(int64(r.block))
}

// Frame returns the first frame of the next block.
func (r *Renderer) Frame() Frame { return Frame(r.tally.frame.Load()) }

// Counters returns the figures as of the last block.
func (r *Renderer) Counters() Counters {
	c := Counters{Frame: r.Frame(), Waiting: r.orders.Load()}
	for i, field := range c.fields() {
		*field = r.tally.values[i].Load()
	}
	return c
}
