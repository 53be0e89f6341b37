package control

import (
	"fmt"
	"maps"
	"slices"

	"burble/engine/internal/render"
)

// One client of a live engine may fill three quarters of the renderer's tables, so that its flood
// leaves room for the others.
var (
	waitingShare = int64(render.DefaultLimits().Waiting * 3 / 4)
	startsShare  = render.DefaultLimits().Instances * 3 / 4

	errWaitingShare = fmt.Errorf("too many of this client's messages are waiting: the limit is %d", waitingShare)
	errStartsShare  = fmt.Errorf("this client has too many instances, alive or waiting: the limit is %d", startsShare)
)

// stopsShare is how many more orders may wait if they are stops.
const stopsShare = 8192

// admit refuses a start beyond the client's share.
func (c *Client) admit(order *render.Order) error {
	if order.Verb == render.Start && c.starts >= startsShare && !c.hub.lossless {
		return errStartsShare
	}
	return nil
}

// submitWithin hands over a batch, unless more than share of the client's orders would then wait.
func (c *Client) submitWithin(share int64, b *render.Batch) error {
	// Nothing may overtake a stop that is owed. The hub's Retry pays those.
	if len(c.owed) > 0 || c.waiting.Load()+int64(len(b.Orders)) > share && !c.hub.lossless {
		return errWaitingShare
	}
	return c.submit(b)
}

func (c *Client) submit(b *render.Batch) error {
	count := int64(len(b.Orders))
	b.Waiting = &c.waiting
	c.waiting.Add(count)
	err := c.hub.submit(b)
	if err != nil {
		c.waiting.Add(-count)
	}
	return err
}

// owe keeps stops that found no room, to land as soon as there is some, whenever they were meant for.
// Only those of known IDs can matter, and each only once, which bounds them.
func (c *Client) owe(stops []render.Order) {
	for _, stop := range stops {
		if _, known := c.live[stop.ID]; known {
			if c.owed == nil {
				c.owed = map[string]bool{}
				c.hub.owing = append(c.hub.owing, c)
			}
			c.owed[stop.ID] = c.owed[stop.ID] || stop.Now
		}
	}
}

// payStops submits the stops that are owed, and reports whether none is left.
func (c *Client) payStops() bool {
	if len(c.owed) == 0 {
		return true
	}
	var messages []Message
	b := &render.Batch{Frame: render.Immediately}
	for _, id := range slices.Sorted(maps.Keys(c.owed)) {
		messages = append(messages, Message{Verb: Stop, ID: id, Now: c.owed[id]})
		b.Orders = append(b.Orders, render.Order{Verb: render.Stop, Client: c.number, Target: render.Instance, ID: id, Now: c.owed[id]})
	}
	b.Transcript = c.hub.recorder.transcribe(b.Orders, messages, nil, Stop)
	if c.submit(b) != nil {
		return false
	}
	c.owed = nil
	return true
}
