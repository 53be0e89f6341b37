package sdk

import (
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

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
	in.folded = !slices.Equal(params, in.given)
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

// The tags of the fields that are written by hand. The generated code allocates for every message.
const (
	delimited, fixed64 = byte(protowire.BytesType), byte(protowire.Fixed64Type)

	tagBatch   = 1<<3 | delimited // of SessionRequest
	tagMessage = 1<<3 | delimited // of Batch
	tagSerial  = 4<<3 | byte(protowire.VarintType)
	tagSet     = 4<<3 | delimited // of Message
	tagMove    = 5<<3 | delimited
	tagID      = 1<<3 | delimited // of Set and Move
	tagParam   = 2<<3 | delimited // of Set
	tagName    = 1<<3 | delimited // of Param
	tagNumber  = 2<<3 | fixed64   // of Param; and x of Move, which y and z follow

	numberSize   = 1 + 8
	maxShortName = 256
)

// encoder writes one batch at a time in protobuf's wire format.
type encoder struct {
	messages []byte
	next     place
}

func fieldSize(content int) int { return 1 + protowire.SizeBytes(content) }

func open(b []byte, tag byte, size int) []byte {
	return protowire.AppendVarint(append(b, tag), uint64(size))
}

func (e *encoder) begin(verb byte, id string, rest int) []byte {
	e.next.index++
	size := fieldSize(len(id)) + rest
	b := open(open(e.messages, tagMessage, fieldSize(size)), verb, size)
	return protowire.AppendString(append(b, tagID), id)
}

func (e *encoder) move(id string, position [3]float64) {
	b := e.begin(tagMove, id, len(position)*numberSize)
	for axis, value := range position {
		b = protowire.AppendFixed64(append(b, tagNumber+byte(axis)<<3), math.Float64bits(value))
	}
	e.messages = b
}

func (e *encoder) set(id, name string, value float64) {
	size := fieldSize(len(name)) + numberSize
	b := open(e.begin(tagSet, id, fieldSize(size)), tagParam, size)
	b = protowire.AppendString(append(b, tagName), name)
	e.messages = protowire.AppendFixed64(append(b, tagNumber), math.Float64bits(value))
}

func (e *encoder) message(message *pb.Message) error {
	size := proto.Size(message)
	if size > maxMessage {
		return fmt.Errorf("a message has %d bytes; the limit is %d", size, maxMessage)
	}
	b, err := proto.MarshalOptions{}.MarshalAppend(open(e.messages, tagMessage, size), message)
	if err == nil {
		e.messages = b
		e.next.index++
	}
	return err
}

// finish appends the batch to request as a SessionRequest, and begins the next.
func (e *encoder) finish(request []byte) []byte {
	batch := protowire.AppendVarint(append(e.messages, tagSerial), e.next.serial)
	e.messages, e.next = batch[:0], place{serial: e.next.serial + 1}
	return protowire.AppendBytes(append(request, tagBatch), batch)
}
