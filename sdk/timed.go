package sdk

import (
	"slices"
	"strconv"
	"time"

	pb "burble/proto/burble/v1"
)

// ownTag begins the tag that a waiting start gets if it has none, so that a stop can cancel it.
const ownTag = "start of "

// Timed sends messages on the music's next grid line. [Client.At] makes one, and each option
// returns a copy. Each message is answered with a [Scheduled] or a [Dropped] notification.
type Timed struct {
	client *Client
	timed  bool
	grid   string
	tag    string
	of     *Instance

	within, priority       float64
	hasWithin, hasPriority bool
}

// At names a grid: "beat", "bar", "end", a note such as "1/8", or a length such as "4bars".
//
//	audio.At("beat").Within(time.Second).Play("stinger")
//	audio.At("bar").Cue("fire")
func (c *Client) At(grid string) Timed { return Timed{client: c, timed: true, grid: validText(grid)} }

// Within drops a message whose line is further off than this.
func (t Timed) Within(wait time.Duration) Timed {
	t.within, t.hasWithin = wait.Seconds(), true
	return t
}

// Priority claims the line. The highest gets it, and the others move on to their next.
func (t Timed) Priority(priority float64) Timed {
	t.priority, t.hasPriority = priority, true
	return t
}

// Tag names a message in its notifications, and to [Client.Cancel].
func (t Timed) Tag(tag string) Timed {
	t.tag = validText(tag)
	return t
}

// Of names the piece whose grid is meant. Without it, that is the piece that the message's own
// instance is or follows, else the newest.
func (t Timed) Of(piece *Instance) Timed {
	t.of = piece
	return t
}

func (t Timed) wire() *pb.Timing {
	if !t.timed {
		return nil
	}
	timing := &pb.Timing{Grid: t.grid, Tag: t.tag}
	if t.hasWithin {
		timing.Within = new(t.within)
	}
	if t.hasPriority {
		timing.Priority = new(t.priority)
	}
	if t.of != nil {
		timing.Of = t.of.id
	}
	return timing
}

// Start is [Client.Start] on the line.
func (t Timed) Start(event string, params ...Param) *Instance {
	c := t.client
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	in := &Instance{client: c, id: strconv.FormatInt(c.lastID, 10), number: c.lastID, event: validText(event), timing: t.wire()}
	if c.closed {
		return in
	}
	if in.timing != nil && in.timing.Tag == "" {
		in.timing.Tag = ownTag + in.id
	}
	for _, p := range params {
		if c.accept(in, p.check()) {
			in.remember(p)
		}
	}
	in.given, in.state, in.fresh = slices.Clone(in.params), queued, true
	c.instances[in.id] = in
	c.enqueue(order{kind: startOrder, instance: in})
	return in
}

// Play is [Client.Play] on the line.
func (t Timed) Play(event string, params ...Param) {
	t.client.ask(&pb.Message{At: t.wire(), Verb: &pb.Message_Play{Play: &pb.Play{Event: validText(event), Params: wireParams(params)}}})
}

// Cue asks for a [Cue] notification on the line, which lets the music time something in the game.
// Exactly one Cue or [Dropped] answers it, even with no daemon.
func (t Timed) Cue(tag string) {
	t.client.ask(&pb.Message{At: t.wire(), Verb: &pb.Message_Cue{Cue: &pb.Cue{Tag: validText(tag)}}})
}

// Cancel withdraws all cues and other messages with this tag that wait for the music.
func (c *Client) Cancel(tag string) { c.ask(cancelMessage(validText(tag))) }

// Line sends any message as a score writes it, such as a debug console reads. The client does not
// look inside it, so nothing that it starts or sets returns with a new daemon.
func (c *Client) Line(text string) {
	c.ask(&pb.Message{Verb: &pb.Message_Line{Line: validText(text)}})
}

func cancelMessage(tag string) *pb.Message {
	return &pb.Message{Verb: &pb.Message_Cancel{Cancel: &pb.Cancel{Tag: tag}}}
}

func (c *Client) ask(message *pb.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(order{message: message})
}
