package sdk

import (
	"time"

	pb "burble/proto/burble/v1"
)

const (
	maxQueue   = 1 << 16 // orders; a game that asks for more between two Updates has them sent early
	maxBatch   = 2 << 20 // bytes; a longer one is split
	maxMessage = 1 << 20 // bytes
)

type orderKind uint8

const (
	otherOrder orderKind = iota
	startOrder
	setOrder
	moveOrder
)

// An order is a message that waits for Update. Sets and moves, which are nearly all of a game's
// traffic, are kept and encoded without allocating.
type order struct {
	kind     orderKind
	instance *Instance
	message  *pb.Message
	param    Param
	position [3]float64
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
	if c.queue = append(c.queue, o); len(c.queue) == maxQueue && !c.flushing {
		c.holdUntil = time.Time{}
		c.flush()
	}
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
	c.queue, c.flushing = c.queue[:0], false
}

func (c *Client) encode(o *order) {
	e, in := &c.encoder, o.instance
	switch {
	case in != nil && (in.state == gone || in.state == away):
		if o.message.GetStop() != nil {
			c.discard(*o)
		}
	case o.kind == moveOrder:
		e.move(in.id, o.position)
	case o.kind == setOrder && !o.param.isText && len(o.param.name) <= maxShortName:
		e.set(in.id, o.param.name, o.param.number)
	case o.kind == setOrder:
		c.accept(in, e.message(setMessage(in, o.param)))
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
