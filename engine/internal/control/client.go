package control

import (
	"slices"
	"sync/atomic"

	"burble/engine/internal/render"
)

// Client is one namespace of IDs, with its queue of notifications.
type Client struct {
	hub    *Hub
	number render.Client
	ready  chan struct{}

	waiting atomic.Int64 // orders that have not landed

	// Guarded by hub.mu.
	live   roster
	starts int             // that are not settled, with an ID or not
	owed   map[string]bool // stops that found no room: whether each ID's is to be now
	queue  []Notification
	closed bool
	// Its messages come from a recording and were checked then, so what its IDs are is left to the renderer.
	vouched bool
}

// Number identifies the client in a census. The shared one is 0.
func (c *Client) Number() int { return int(c.number) }

// Apply checks messages and submits those that pass as one batch. It returns nil if all did, and
// otherwise an error or nil for each.
func (c *Client) Apply(frame render.Frame, messages []Message) []error {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	var refusals []error
	refuse := func(i int, err error) {
		if refusals == nil {
			refusals = make([]error, len(messages))
		}
		refusals[i] = err
		c.hub.Refused.Add(1)
	}

	p, onlySets := c.hub.parcels.open(frame, messages), true
	for i := range messages {
		order := &p.Orders[:len(p.Orders)+1][len(p.Orders)]
		err := c.resolve(order, &messages[i], frame, p)
		if err == nil {
			err = c.admit(order)
		}
		if err != nil {
			refuse(i, err)
			continue
		}
		if order.Verb == render.Start {
			c.starts++
			c.live.add(order, frame) // at once, for the rest of the batch to be checked against
		}
		p.Orders, onlySets = p.Orders[:len(p.Orders)+1], onlySets && order.Verb == render.Set && order.At == nil
	}
	if len(p.Orders) == 0 {
		return refusals
	}
	p.Transcript = c.hub.recorder.transcribe(p.Orders, messages, refusals, "")
	full := c.submitWithin(waitingShare, &p.Batch)
	if full == nil {
		c.hub.ears = append(c.hub.ears, p.ears...)
		c.hub.parcels.keep(p, onlySets)
		return refusals
	}
	// Stops are never refused, so that an overload can always be ended.
	var stops []render.Order
	for _, order := range slices.Backward(p.Orders) {
		if order.Verb == render.Start {
			c.starts--
			c.live.withdraw(order.ID)
		} else if order.Verb == render.Stop {
			stops = append(stops, order)
		}
	}
	slices.Reverse(stops)
	if len(stops) > 0 && c.submitWithin(waitingShare+stopsShare, &render.Batch{
		Frame: frame, Orders: stops, Transcript: c.hub.recorder.transcribe(stops, messages, refusals, Stop),
	}) != nil {
		c.owe(stops)
	}
	for i, m := range messages {
		if (refusals == nil || refusals[i] == nil) && m.Verb != Stop {
			refuse(i, full)
		}
	}
	return refusals
}

// turnsAway reports whether the queue is full, and then counts one notification as lost.
func (c *Client) turnsAway() bool {
	full := len(c.queue) >= MaxNotifications && !c.hub.lossless
	if full {
		c.hub.Unread.Add(1)
	}
	return full
}

func (c *Client) enqueue(n Notification) {
	if c.turnsAway() {
		return
	}
	c.queue = append(c.queue, n)
	select {
	case c.ready <- struct{}{}:
	default:
	}
}

// Ready receives when there may be notifications to take, and is closed when the client is.
func (c *Client) Ready() <-chan struct{} { return c.ready }

// Take appends the unread notifications to dst, oldest first.
func (c *Client) Take(dst []Notification) []Notification {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	dst = append(dst, c.queue...)
	clear(c.queue)
	c.queue = c.queue[:0]
	return dst
}

// IDs lists the instances that are alive or waiting to start, in order, and then the reserved IDs.
func (c *Client) IDs() []string {
	c.hub.mu.Lock()
	ids, reserved := make([]string, 0, len(c.live)), c.hub.catalog.reservedIDs
	for id := range c.live {
		ids = append(ids, id)
	}
	c.hub.mu.Unlock()
	slices.Sort(ids)
	return append(ids, reserved...)
}

// Controls lists what can be set on an ID and sent to it, or nothing if the ID is not known.
func (c *Client) Controls(id string) (params, commands []string) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	t, err := c.target(canonicalID(id), render.Immediately)
	if err != nil {
		return nil, nil
	}
	return paramNames(t.cells), commandNames(t.event)
}

// Close fades the client's instances and withdraws its waiting messages. The shared client does
// that too, but stays open.
func (c *Client) Close() {
	h := c.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.closed {
		return
	}
	h.leaving, c.owed = append(h.leaving, c.number), nil
	h.retry()
	for _, e := range h.ears {
		if e.client == c {
			e.Tap.Ended.Store(true) // its order may never land
		}
	}
	if c != h.shared {
		c.retire()
	}
}

// Closed reports whether the client has closed.
func (c *Client) Closed() bool {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.closed
}

func (c *Client) retire() {
	c.closed, c.live = true, nil
	delete(c.hub.clients, c.number)
	close(c.ready)
}
