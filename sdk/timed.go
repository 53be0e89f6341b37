package sdk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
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

// Set is [Instance.Set] on the line.
func (t Timed) Set(in *Instance, name string, value float64) { t.set(in, Number(name, value)) }

// SetText is [Instance.SetText] on the line.
func (t Timed) SetText(in *Instance, name, value string) { t.set(in, Text(name, value)) }

func (t Timed) set(in *Instance, p Param) {
	if !in.lock() {
		return
	}
	c := in.client
	defer c.mu.Unlock()
	switch {
	case !c.accept(in, p.check()):
	case t.timed:
		t.send(in, setMessage(in, p))
		in.later = withParam(in.later, p)
	default:
		in.remember(p)
		in.later = slices.DeleteFunc(in.later, func(q Param) bool { return q.name == p.name })
		if in.wantsChange() {
			c.enqueue(order{kind: setOrder, instance: in, param: p})
		}
	}
}

func setMessage(in *Instance, p Param) *pb.Message {
	return &pb.Message{Verb: &pb.Message_Set{Set: &pb.Set{Id: in.id, Params: wireParams([]Param{p})}}}
}

// Move is [Instance.Move] on the line.
func (t Timed) Move(in *Instance, x, y, z float64) {
	if !in.lock() {
		return
	}
	c := in.client
	defer c.mu.Unlock()
	switch {
	case !finite(x) || !finite(y) || !finite(z):
		c.accept(in, fmt.Errorf("the position %v, %v, %v is not finite", x, y, z))
	case t.timed:
		t.send(in, &pb.Message{Verb: &pb.Message_Move{Move: &pb.Move{Id: in.id, X: x, Y: y, Z: new(z)}}})
		for axis, value := range [3]float64{x, y, z} {
			in.later = withParam(in.later, Number(axes[axis], value))
		}
	default:
		in.position, in.placed = [3]float64{x, y, z}, true
		in.later = slices.DeleteFunc(in.later, func(q Param) bool { return slices.Contains(axes[:], q.name) })
		if in.wantsChange() {
			c.enqueue(order{kind: moveOrder, instance: in, position: in.position})
		}
	}
}

// wantsChange reports whether a set or a move has to be sent, rather than go with the start.
func (in *Instance) wantsChange() bool {
	if in.state == sent && in.timing != nil {
		in.behind = true
		return false
	}
	return !in.fresh && in.state != away
}

// Send is [Instance.Send] on the line.
func (t Timed) Send(in *Instance, command string, args ...any) {
	values, err := wireArgs(command, args)
	if !in.lock() {
		return
	}
	defer in.client.mu.Unlock()
	if in.client.accept(in, err) {
		t.send(in, &pb.Message{Verb: &pb.Message_Send{Send: &pb.Command{Id: in.id, Command: validText(command), Args: values}}})
	}
}

// Stop is [Instance.Stop] on the line. The handle works until then.
func (t Timed) Stop(in *Instance) { t.stop(in, false) }

// StopNow is [Instance.StopNow] on the line.
func (t Timed) StopNow(in *Instance) { t.stop(in, true) }

func (t Timed) stop(in *Instance, now bool) {
	if !in.lock() {
		return
	}
	c := in.client
	defer c.mu.Unlock()
	switch {
	case in.state == away:
		c.giveUp(in, Ended, "stopped")
		return
	case in.state == fixed: // the daemon says why not
	case t.timed:
		in.stopping = true
	default:
		in.stopped = true
		if in.state != sounding && strings.HasPrefix(in.timing.GetTag(), ownTag) {
			c.enqueue(order{message: cancelMessage(in.timing.Tag)})
		}
	}
	t.send(in, stopMessage(in, now))
}

func stopMessage(in *Instance, now bool) *pb.Message {
	return &pb.Message{Verb: &pb.Message_Stop{Stop: &pb.Stop{Id: in.id, Now: now}}}
}

// Pause is [Instance.Pause] on the line.
func (t Timed) Pause(in *Instance) { t.pause(in, true) }

// Resume is [Instance.Resume] on the line.
func (t Timed) Resume(in *Instance) { t.pause(in, false) }

func (t Timed) pause(in *Instance, paused bool) {
	if !in.lock() {
		return
	}
	defer in.client.mu.Unlock()
	in.paused = paused
	in.behind = in.behind || in.state != sounding && in.timing != nil
	t.send(in, pauseMessage(in))
}

func pauseMessage(in *Instance) *pb.Message {
	if in.paused {
		return &pb.Message{Verb: &pb.Message_Pause{Pause: &pb.Pause{Id: in.id}}}
	}
	return &pb.Message{Verb: &pb.Message_Resume{Resume: &pb.Resume{Id: in.id}}}
}

func (t Timed) send(in *Instance, message *pb.Message) {
	in.fresh, message.At = false, t.wire()
	in.client.enqueue(order{instance: in, message: message})
}

// accept reports a fault in a call, if there is one.
func (c *Client) accept(in *Instance, err error) bool {
	if err != nil {
		c.report(Notification{Type: Error, Instance: in, Event: in.event, Message: err.Error()})
	}
	return err == nil
}
