package render

import "cmp"

// retellSeconds is the least time between two versions of a forecast, which a gliding tempo moves on every block.
const retellSeconds = 0.02

// pulse carries out the orders that only concern the game pulse, and reports whether this is one.
func (r *Renderer) pulse(o *Order) bool {
	switch o.Verb {
	case Cue:
		r.notify(&Notice{Kind: Cued, Client: o.Client, Verb: Cue, Tag: o.Tag, Ticket: r.firing, Due: r.now})
	case Cancel:
		r.cancelWaits("cancelled", func(w *wait) bool { return r.precedes(w, o.Client) && w.tag() == o.Tag && o.Tag != "" })
	case Foresee:
		r.subscribe(o.Client, o.Foresight)
	case Subscribe:
		r.enlistFollower(o.Client, o.Tag, o.Subscription)
	default:
		return false
	}
	return true
}

// precedes reports whether a wait is for one of a client's orders that came before the one now landing.
func (r *Renderer) precedes(w *wait, client Client) bool {
	return w.order != nil && w.order.Client == client && (r.firing == 0 || w.ticket < r.firing)
}

// withdrawTimed is withdraw for the orders that wait for a line.
func (r *Renderer) withdrawTimed(client Client, id string) bool {
	return r.cancelWaits("cancelled", func(w *wait) bool {
		return r.precedes(w, client) && (id == "" || w.order.Verb == Start && w.order.ID == id)
	})
}

func (w *wait) tag() string { return cmp.Or(w.order.Tag, w.order.At.Tag) }

func (w *wait) notice(kind NoticeKind) Notice {
	o := w.order
	n := Notice{Kind: kind, Client: o.Client, ID: o.ID, Name: o.Command, Ticket: w.ticket, Verb: o.Verb, Tag: w.tag()}
	if o.Event != nil {
		n.Event = o.Event.Name
	}
	return n
}

// tell says when an order is due, or takes that back if it is not known.
func (r *Renderer) tell(w *wait) {
	n := w.notice(Scheduled)
	if n.Due, n.Withdrawn = w.due, w.due == never; n.Withdrawn {
		n.Due = max(w.told, r.now)
	}
	w.told, w.toldAt = w.due, r.now
	r.notify(&n)
}

// tellMoves sends again the forecasts of the orders whose lines have moved.
func (r *Renderer) tellMoves() {
	pause := r.frames(retellSeconds)
	for _, w := range r.waits {
		if w.order != nil && w.due != w.told && (r.now >= w.toldAt+pause || r.now == w.toldAt || w.due <= r.now) {
			r.tell(w)
		}
	}
}
