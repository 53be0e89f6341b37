package osc

import (
	"errors"
	"math"
	"slices"
	"time"

	"burble/cmd/internal/osc/wire"
)

const (
	batchAddress     = "/burble/batch"
	positionInterval = 50 * time.Millisecond
)

var (
	errBatch = errors.New("write /burble/batch KEY SERIAL MORE, as the first message of a bundle")
	errSync  = errors.New("write /burble/sync KEY CLOCK SENT RECEIVED")
)

// link is what a reliable session has beyond others. With it each message and each notification
// arrives once and in order, whatever happens to the packets.
type link struct {
	clock clientClock
	out   outbox

	// Guarded by Server.mu.
	in         inbox
	positioned time.Time // when the pieces' positions were last sent
}

// areNumbers reports whether args begin with count finite numbers.
func areNumbers(args []wire.Arg, count int) bool {
	return len(args) >= count && !slices.ContainsFunc(args[:count], func(arg wire.Arg) bool {
		return !arg.IsNumber() || math.IsNaN(arg.Number) || math.IsInf(arg.Number, 0)
	})
}

// linked returns the sender if it has the reliable session with that key, and otherwise tells it not.
func (s *Server) linked(key wire.Arg) *client {
	c := s.sender()
	if c.hasKey(key) {
		c.allowance.prove()
		return c
	}
	c.reply("/burble/closed").text("unknown").long(int64(key.Number)).send()
	return nil
}

func (c *client) hasKey(key wire.Arg) bool { return c.link != nil && float64(c.key) == key.Number }

// receiveBatch takes a packet that has been parsed and begins with batchAddress.
func (s *Server) receiveBatch(packet []byte) error {
	s.args = s.parsed[0].AppendArgs(s.args[:0])
	if !areNumbers(s.args, 3) {
		return errBatch
	}
	c := s.linked(s.args[0])
	if c == nil {
		return nil
	}
	s.keyed = true
	for _, batch := range c.link.in.add(int32(s.args[1].Number), s.args[2].Number != 0, packet) {
		if s.sender() != c {
			break // it has said bye, and the rest must not reach the shared namespace
		}
		s.parsed = s.parsed[:0]
		for _, part := range batch {
			header := len(s.parsed)
			s.parsed, _ = wire.Parse(s.parsed, part) // it has passed once
			s.parsed = slices.Delete(s.parsed, header, header+1)
		}
		s.dispatch()
	}
	return nil
}

// sync is a reliable client's heartbeat, at which each side learns what the other lacks.
func (s *Server) sync(at wire.TimeTag, args []wire.Arg) error {
	if !areNumbers(args, 4) {
		return errSync
	}
	c, now := s.linked(args[0]), time.Now()
	if c == nil {
		return nil
	}
	c.link.clock.observe(args[1].Number, s.arrived)
	r := c.reply("/burble/sync/reply").key().integer(c.link.in.next)
	for _, serial := range c.link.in.missing(int32(args[2].Number)) {
		r.integer(serial)
	}
	r.send()
	c.link.out.confirm(int32(args[3].Number), now)
	if now.Sub(c.link.positioned) >= positionInterval {
		c.link.positioned = now
		_ = s.position(at, nil) // if too many wait, the next will do
	}
	return nil
}
