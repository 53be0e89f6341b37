package sdk

import (
	"fmt"
	"slices"
	"strings"

	pb "burble/proto/burble/v1"
)

// What a handle can be told. The zero Timed means at once, so Instance's own methods come here too.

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
			c.enqueueSet(in, p)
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
		if len(in.later) > 0 {
			in.later = slices.DeleteFunc(in.later, func(q Param) bool { return slices.Contains(axes[:], q.name) })
		}
		if in.wantsChange() {
			c.enqueueMove(in)
		}
	}
}

// wantsChange reports whether a set or a move has to be sent, rather than go with the start.
func (in *Instance) wantsChange() bool {
	if in.timing != nil && (in.state == sent || in.state == queued && !in.fresh) {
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
