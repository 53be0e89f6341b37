package sdk

import (
	"cmp"
	"maps"
	"slices"
	"time"

	pb "burble/proto/burble/v1"
)

// maxAway is how many instances of one event wait for a daemon. Until one has described the event,
// oneshots cannot be told from loops, and a game never stops its oneshots.
const maxAway = 4096

const noDaemon = "disconnected"

type eventKind struct{ oneshot, piece bool }

// A backlog holds the instances of an event that wait for a daemon, oldest first, among some that no longer do.
type backlog struct {
	instances []*Instance
	waiting   int
}

type waitingCue struct {
	place place
	tag   string
}

// returns reports whether an instance is worth starting late.
func (c *Client) returns(in *Instance) bool {
	return !in.stopped && !in.stopping && (c.songOf(in) != nil || !c.events[in.event].oneshot)
}

// discard answers an order that no daemon will get.
func (c *Client) discard(o order) {
	switch in := o.instance; {
	case o.kind == startOrder && in.state == queued:
		c.putAway(in)
	case o.message.GetStop() != nil && in.state == away:
		c.giveUp(in, Ended, "stopped")
	case o.message.GetCue() != nil:
		c.report(Notification{Type: Dropped, Reason: noDaemon, Verb: "cue", Tag: o.message.GetCue().Tag})
	}
}

// putAway keeps an instance for the next daemon, or ends it.
func (c *Client) putAway(in *Instance) {
	switch {
	case in.stopped || in.stopping:
		c.giveUp(in, Ended, "stopped")
		return
	case !c.returns(in):
		c.giveUp(in, Dropped, noDaemon)
		return
	}
	c.settle(in, away)
	if c.away[in.event] == nil {
		c.away[in.event] = &backlog{}
	}
	b := c.away[in.event]
	b.instances, b.waiting = append(b.instances, in), b.waiting+1
	for b.waiting > maxAway {
		if oldest := b.instances[0]; oldest.state == away {
			c.giveUp(oldest, Dropped, noDaemon)
		}
		b.instances = b.instances[1:]
	}
	if len(b.instances) > 2*b.waiting {
		b.instances = slices.DeleteFunc(b.instances, func(in *Instance) bool { return in.state != away })
	}
}

func (c *Client) giveUp(in *Instance, how Type, reason string) {
	c.report(Notification{Type: how, Instance: in, Event: in.event, Reason: reason})
	c.forget(in)
}

func (c *Client) oldestFirst() []*Instance {
	return slices.SortedFunc(maps.Values(c.instances), func(a, b *Instance) int { return cmp.Compare(a.number, b.number) })
}

// disconnected notes that the daemon has gone, or could not be reached.
func (c *Client) disconnected(cause error) {
	if c.link == nil && c.complained {
		return
	}
	c.report(Notification{Type: Disconnected, Reason: cause.Error()})
	c.link, c.holdUntil, c.complained = nil, time.Time{}, true
	for _, in := range c.oldestFirst() {
		if in.state == sent || in.state == sounding {
			c.putAway(in)
		}
	}
	for _, cue := range c.cues {
		c.report(Notification{Type: Dropped, Reason: noDaemon, Verb: "cue", Tag: cue.tag})
	}
	c.cues = nil
	for _, clock := range c.pieces {
		if clock.instance == nil {
			c.dropClock(clock)
		}
	}
	clear(c.pieces)
}

// connected gives a new session all that the game has asked for and still wants.
func (c *Client) connected(l *link, description *pb.DescribeResponse) {
	c.link, c.events = l, map[string]eventKind{}
	for _, event := range description.Events {
		c.events[event.Name] = eventKind{oneshot: event.Oneshot, piece: event.Piece}
	}
	c.report(Notification{Type: Connected})
	if !c.holdUntil.IsZero() {
		c.holdUntil = time.Time{}
		return // the queue still holds everything
	}

	thisFrame := slices.Clone(c.queue)
	c.queue, c.flushing = c.queue[:0], true
	for _, id := range slices.Sorted(maps.Keys(c.reserved)) {
		c.catchUp(c.reserved[id])
	}
	if c.forecast != nil {
		c.enqueue(order{message: c.forecast})
	}
	for _, tag := range slices.Sorted(maps.Keys(c.subscriptions)) {
		c.enqueue(order{message: c.subscriptions[tag].message})
	}
	c.recall()
	c.queue, c.flushing = append(c.queue, thisFrame...), false
}

// recall starts the instances that were away and now can sound.
func (c *Client) recall() {
	for _, in := range c.oldestFirst() {
		switch {
		case in.state != away || c.awaitsSong(in):
		case !c.returns(in):
			c.giveUp(in, Dropped, noDaemon)
		default:
			for _, p := range slices.Concat(in.later, in.bookmark()) {
				in.remember(p)
			}
			c.settle(in, queued)
			in.later, in.timing, in.behind = nil, nil, false
			c.enqueue(order{kind: startOrder, instance: in})
			if in.plain {
				c.catchUp(in)
			} else if in.paused {
				c.enqueue(order{instance: in, message: pauseMessage(in)})
			}
		}
	}
	for _, b := range c.away {
		b.instances = slices.DeleteFunc(b.instances, func(in *Instance) bool { return in.state != away })
	}
}

// catchUp sends all that has been set, each on its own, so that a misspelt name spoils no other.
func (c *Client) catchUp(in *Instance) {
	params := in.latest()
	if in.state == fixed {
		params = append(params, in.later...)
	}
	for _, p := range params {
		if !slices.Contains(in.carried, p) {
			c.enqueueSet(in, p)
		}
	}
	if in.paused {
		c.enqueue(order{instance: in, message: pauseMessage(in)})
	}
}

// refused handles a message that the daemon would not take.
func (c *Client) refused(refusal *pb.Refusal) {
	at := place{refusal.Serial, refusal.Index}
	in := c.starts[at]
	if in != nil && !slices.Equal(in.carried, in.given) && !in.stopped {
		// A faulty set must not cost the whole sound. Sent on its own, it is refused on its own.
		c.settle(in, queued)
		in.plain, in.carried = true, in.given
		c.enqueue(order{kind: startOrder, instance: in})
		if in.behind = in.timing != nil; !in.behind {
			c.catchUp(in)
		}
		if in.stopping {
			c.enqueue(order{instance: in, message: stopMessage(in, false)})
		}
		return
	}
	c.report(Notification{Type: Error, Instance: in, Event: in.Event(), Message: refusal.Reason})
	if in != nil {
		c.giveUp(in, Dropped, "refused")
	}
	if i := slices.IndexFunc(c.cues, func(cue waitingCue) bool { return cue.place == at }); i >= 0 {
		c.report(Notification{Type: Dropped, Reason: "refused", Verb: "cue", Tag: c.cues[i].tag})
		c.cues = slices.Delete(c.cues, i, i+1)
	}
}
