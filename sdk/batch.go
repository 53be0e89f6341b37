package sdk

import (
	"time"

	pb "burble/proto/burble/v1"
)

const (
	maxQueue   = 1 << 16 // orders
	maxBatch   = 2 << 20 // bytes; a longer one is split
	maxCount   = 1 << 16 // messages in a batch, as the daemon takes no more
	maxMessage = 1 << 20 // bytes
)

type orderKind uint8

const (
	otherOrder orderKind = iota
	startOrder
	changesOrder
)

// An order is a message that waits for Update. Sets and moves, which are nearly all of a game's
// traffic, are encoded as they come, and one order stands for a run of them.
type order struct {
	kind     orderKind
	instance *Instance
	message  *pb.Message
	from, to int // of the run, in Client.changes
	count    int32
}

// A place identifies a message in a refusal.
type place struct {
	serial uint64
	index  int32
}

func (c *Client) enqueue(o order) {
	if c.closed {
		return
	}
	c.queue = append(c.queue, o)
	c.bound()
}

// bound sends a frame early if it has grown too large.
func (c *Client) bound() {
	if (len(c.queue) >= maxQueue || len(c.changes.messages) >= maxMessage) && !c.flushing {
		c.holdUntil = time.Time{}
		c.flush()
	}
}

func (c *Client) enqueueSet(in *Instance, p Param) {
	if p.isText || len(p.name) > maxShortName {
		c.enqueue(order{instance: in, message: setMessage(in, p)})
		return
	}
	from := len(c.changes.messages)
	c.changes.set(in.id, p.name, p.number)
	c.enqueueChange(from)
}

func (c *Client) enqueueMove(in *Instance) {
	from := len(c.changes.messages)
	c.changes.move(in.id, &in.position)
	c.enqueueChange(from)
}

func (c *Client) enqueueChange(from int) {
	// While flushing, the last order may have been encoded already.
	last := len(c.queue) - 1
	if last < 0 || c.flushing || c.queue[last].kind != changesOrder || c.queue[last].to != from {
		c.queue, last = append(c.queue, order{kind: changesOrder, from: from}), last+1
	}
	c.queue[last].to = len(c.changes.messages)
	c.queue[last].count++
	c.bound()
}

// flush empties the queue, to the daemon if there is one.
func (c *Client) flush() {
	if c.link == nil && time.Now().Before(c.holdUntil) {
		return
	}
	c.holdUntil, c.flushing = time.Time{}, true
	for i := 0; i < len(c.queue); i++ { // an order may add more
		if c.link == nil {
			c.discard(c.queue[i])
		} else {
			c.encode(&c.queue[i])
		}
	}
	c.sendBatch()
	clear(c.queue)
	c.queue, c.changes, c.flushing = c.queue[:0], encoder{messages: c.changes.messages[:0]}, false
}

func (c *Client) encode(o *order) {
	e, in := &c.encoder, o.instance
	if e.next.index+max(o.count, 1) > maxCount {
		c.sendBatch()
	}
	switch {
	case in != nil && (in.state == gone || in.state == away):
		if o.message.GetStop() != nil {
			c.discard(*o)
		}
	case o.kind == changesOrder:
		e.messages = append(e.messages, c.changes.messages[o.from:o.to]...)
		e.next.index += o.count
	case o.kind == startOrder:
		c.encodeStart(in)
	default:
		c.encodeOther(o.message)
	}
	if len(e.messages) > maxBatch {
		c.sendBatch()
	}
}

func (c *Client) encodeOther(message *pb.Message) {
	at := c.encoder.next
	if err := c.encoder.message(message); err != nil {
		c.report(Notification{Type: Error, Message: err.Error()})
		c.discard(order{message: message})
		return
	}
	switch verb := message.Verb.(type) {
	case *pb.Message_Cue:
		c.cues = append(c.cues, waitingCue{at, verb.Cue.Tag})
	case *pb.Message_Pause, *pb.Message_Resume:
		c.link.nudge()
	}
}

func (c *Client) encodeStart(in *Instance) {
	if c.awaitsSong(in) {
		c.putAway(in)
		return
	}
	params := in.given
	if !in.plain {
		params = in.latest()
	}
	in.carried = params
	in.state, in.fresh, in.start = sent, false, c.encoder.next
	c.starts[in.start] = in
	start := &pb.Start{Id: in.id, Event: in.event, Params: wireParams(params)}
	if !c.accept(in, c.encoder.message(&pb.Message{At: in.timing, Verb: &pb.Message_Start{Start: start}})) {
		c.giveUp(in, Dropped, "refused")
	}
}

func (c *Client) sendBatch() {
	if len(c.encoder.messages) > 0 {
		c.link.send(c.encoder.finish(c.link.spare()))
	}
}
