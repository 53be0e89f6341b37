package sdk

import (
	"slices"

	pb "burble/proto/burble/v1"
)

type state uint8

const (
	gone     state = iota // the daemon has nothing more to say of it
	queued                // its start goes with the next batch
	away                  // it waits for a daemon, or for its song to be uploaded
	sent                  // the daemon has yet to answer its start
	sounding              // the daemon has started it
	fixed                 // a reserved ID, which neither starts nor ends
)

// An Instance is the handle of a sounding event, or of the listener, the globals, a bus or a
// snapshot. Calls on one that has ended, or on nil, do nothing.
type Instance struct {
	// What a move touches comes first, to share cache lines.
	client   *Client
	id       string
	position [3]float64
	placed   bool
	state    state
	stopped  bool
	stopping bool // a stop waits for the music
	paused   bool
	fresh    bool // nothing but its start is queued, so a set can be folded into that
	plain    bool // a start with its latest params was refused, so it gets only those given, and then sets
	behind   bool // it was set while its start waited for the music
	timing   *pb.Timing
	later    []Param // set on a grid line, so only a new daemon is given them

	params  []Param // the latest of each
	given   []Param // to Start
	carried []Param // by the start that was sent
	event   string
	number  int64
	start   place
	clock   *clock
}

// ID returns what the daemon calls the instance, in its status and in a [Client.Line].
func (in *Instance) ID() string {
	if in == nil {
		return ""
	}
	return in.id
}

// Event returns the name of the instance's event.
func (in *Instance) Event() string {
	if in == nil {
		return ""
	}
	return in.event
}

// Alive reports whether the instance sounds, or will once there is a daemon. It turns false with
// Stop, or with the Update that reports its end.
func (in *Instance) Alive() bool {
	if !in.lock() {
		return false
	}
	in.client.mu.Unlock()
	return true
}

// lock takes the client's lock and returns true, unless calls on this handle do nothing.
func (in *Instance) lock() bool {
	if in == nil || in.client == nil {
		return false
	}
	in.client.mu.Lock()
	if in.state == gone || in.stopped || in.client.closed {
		in.client.mu.Unlock()
		return false
	}
	return true
}

// Set changes a param that holds a number.
func (in *Instance) Set(name string, value float64) { Timed{}.Set(in, name, value) }

// SetText changes a param to text: a choice, or a number with a unit or as a note.
func (in *Instance) SetText(name, value string) { Timed{}.SetText(in, name, value) }

// Move sets the position. By default the listener is at the origin with +x to its right.
func (in *Instance) Move(x, y, z float64) { Timed{}.Move(in, x, y, z) }

// Send runs a command. Each argument is a number, a string, a bool or a time.Duration.
func (in *Instance) Send(command string, args ...any) { Timed{}.Send(in, command, args...) }

// Stop lets the instance ring out.
func (in *Instance) Stop() { Timed{}.Stop(in) }

// StopNow fades the instance in 5 ms.
func (in *Instance) StopNow() { Timed{}.StopNow(in) }

// Pause freezes an instance or a bus.
func (in *Instance) Pause() { Timed{}.Pause(in) }

// Resume goes on from the sample on which it was paused.
func (in *Instance) Resume() { Timed{}.Resume(in) }

var axes = [3]string{"x", "y", "z"}

// remember keeps a param for the day that the instance has to be started again.
func (in *Instance) remember(p Param) {
	if axis := slices.Index(axes[:], p.name); axis >= 0 && in.placed && !p.isText {
		in.position[axis] = p.number
		return
	}
	in.params = withParam(in.params, p)
}

func withParam(params []Param, p Param) []Param {
	for i := range params {
		if params[i].name == p.name {
			params[i] = p
			return params
		}
	}
	return append(params, p)
}

// latest returns all that has been set, with the position.
func (in *Instance) latest() []Param {
	params := slices.Clone(in.params)
	if in.placed {
		for axis, name := range axes {
			params = withParam(params, Number(name, in.position[axis]))
		}
	}
	return params
}

// forget drops an instance of which nothing more will be heard.
func (c *Client) forget(in *Instance) {
	c.settle(in, gone)
	delete(c.instances, in.id)
	if in.clock != nil {
		c.dropClock(in.clock)
	}
	for tag, subscription := range c.subscriptions {
		if subscription.source == in {
			c.unsubscribe(tag)
		}
	}
}

// settle moves an instance on from whatever it was waiting for.
func (c *Client) settle(in *Instance, to state) {
	switch in.state {
	case sent:
		delete(c.starts, in.start)
	case away:
		c.away[in.event].waiting--
	}
	in.state, in.fresh = to, false
}
