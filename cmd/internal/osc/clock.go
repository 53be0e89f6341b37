package osc

import (
	"sync"
	"time"
)

// clockSpan is how long a reading of a client's clock counts: between one and two of these.
const clockSpan = 4 * time.Second

// clientClock tells the time as a client's own clock does. Every reading is late by its time on the
// way, so the one that puts the clock furthest ahead is the truest.
type clientClock struct {
	mu             sync.Mutex
	origin, turned time.Time
	latest, before float64 // the best offsets from origin in this span and the last, in seconds
}

// observe takes a reading that arrived now.
func (c *clientClock) observe(seconds float64, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.origin.IsZero() {
		c.origin, c.turned, c.latest, c.before = now, now, seconds, seconds
	}
	offset := seconds - now.Sub(c.origin).Seconds()
	if now.Sub(c.turned) > clockSpan {
		c.turned, c.before, c.latest = now, c.latest, offset
	}
	c.latest = max(c.latest, offset)
}

// at returns what the clock reads at t.
func (c *clientClock) at(t time.Time) float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return t.Sub(c.origin).Seconds() + max(c.latest, c.before)
}
