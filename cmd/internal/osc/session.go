package osc

import (
	"errors"
	"fmt"
	"math"
	"time"

	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

// Leases, in seconds.
const (
	defaultLease  = 5
	shortestLease = 0.1
	longestLease  = 86400
)

var errHello = errors.New("write /burble/hello NAME [LEASE_SECONDS] [token TOKEN] [basic 1] [reliable ATTEMPT clock SECONDS]")

type greeting struct {
	name  string
	token string
	lease time.Duration
	basic bool

	attempt int32 // not 0 if the session is to be reliable
	clock   float64
}

func readGreeting(args []wire.Arg) (greeting, error) {
	values, err := appendValues(nil, args)
	if err != nil {
		return greeting{}, err
	}
	if len(values) == 0 {
		return greeting{}, fmt.Errorf("the name is missing; %w", errHello)
	}
	g := greeting{name: values[0].Text(), lease: defaultLease * time.Second}
	if values = values[1:]; len(values) > 0 && !values[0].IsText() {
		seconds := values[0].Number()
		if !(seconds >= shortestLease && seconds <= longestLease) {
			return greeting{}, fmt.Errorf("a lease is from %v to %v seconds, not %v", shortestLease, longestLease, seconds)
		}
		g.lease, values = time.Duration(seconds*float64(time.Second)), values[1:]
	}
	for ; len(values) > 0; values = values[2:] {
		numeric := len(values) >= 2 && !values[1].IsText() && math.Abs(values[1].Number()) <= math.MaxFloat64
		switch option := values[0].Text(); {
		case option == "token" && len(values) >= 2:
			g.token = values[1].Text()
		case option == "basic" && numeric:
			g.basic = values[1].Number() != 0
		case option == "reliable" && numeric:
			g.attempt = int32(values[1].Number())
		case option == "clock" && numeric:
			g.clock = values[1].Number()
		default:
			return greeting{}, fmt.Errorf("unexpected argument %d; %w", len(args)-len(values)+1, errHello) // it may be the token, which no log must get
		}
	}
	return g, nil
}

// hello may be repeated, as UDP needs: the same greeting only renews the session.
func (s *Server) hello(at wire.TimeTag, args []wire.Arg) error {
	g, err := readGreeting(args)
	if err != nil {
		return err
	}
	if err := s.host.Gate.CheckToken(g.token); err != nil {
		return denial{err}
	}
	c := s.sender()
	if c == &s.stranger || c.session.Name != g.name || c.basic != g.basic || c.attempt != g.attempt {
		session, err := s.host.Open(g.name)
		if err != nil {
			return err
		}
		s.leave(at, "replaced")
		c = &client{
			socket: s.stranger.socket, address: s.stranger.address, session: session, errors: newErrorLimit(), basic: g.basic,
			allowance: s.stranger.allowance, key: newKey(g.attempt != 0), proof: newProof(),
			timer: time.NewTimer(g.lease), attempt: g.attempt,
		}
		if g.attempt != 0 {
			c.link = &link{out: outbox{key: c.key, write: c.write}}
			c.link.clock.observe(g.clock, s.arrived)
		}
		s.sessions[c.address] = c
		s.tenders.Go(func() { s.tend(c) })
	}
	c.lease, c.heard = g.lease, time.Now()
	c.timer.Reset(c.lease)
	if c.link == nil && c.allowance.limited() { // a reliable client proves itself by its key
		c.reply(proveAddress).text(c.proof).send()
	}
	c.welcome()
	return nil
}

func (c *client) welcome() {
	r := c.reply("/burble/hello/reply").text(c.session.Name).number(c.lease.Seconds()).key()
	if c.link != nil {
		r.integer(c.attempt)
	}
	r.send()
}

func (s *Server) bye(at wire.TimeTag, args []wire.Arg) error {
	if c := s.sender(); s.needsKey(c) && !(len(args) > 0 && c.hasKey(args[0])) {
		return denial{errNoKey}
	}
	s.leave(at, "bye")
	return nil
}

// leave ends the sender's session, if it has one, after the messages that came before in its bundle.
func (s *Server) leave(at wire.TimeTag, reason string) {
	s.apply(at)
	if c := s.sender(); c != &s.stranger {
		s.end(c, reason)
	}
}

// end needs s.mu.
func (s *Server) end(c *client, reason string) {
	c.reason = reason
	delete(s.sessions, c.address)
	c.session.Close()
}

// flush sends a reliable client's new notifications. One that confirms none loses its session, and
// not some of them unawares. It needs s.mu.
func (s *Server) flush(c *client) {
	if c.flush() && c.reason == "" {
		s.end(c, "unread")
	}
}

// tend sends a session's notifications and watches its lease, until it ends.
func (s *Server) tend(c *client) {
	var notifications []engine.Notification
	for open := true; open; {
		select {
		case <-c.timer.C:
			s.checkLease(c)
		case _, open = <-c.session.Ready():
			notifications = c.session.Notifications(notifications[:0])
			for _, n := range notifications {
				c.notify(n, s.host.Output.TimeOf(n.Due))
			}
			if c.flush() {
				s.mu.Lock()
				s.flush(c)
				s.mu.Unlock()
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c.reply("/burble/closed").text(c.reason).key().send()
}

func (s *Server) checkLease(c *client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if left := c.lease - time.Since(c.heard); left > 0 {
		c.timer.Reset(left)
	} else if c.reason == "" {
		s.host.Complain("lease lapsed", c.session.Name, fmt.Sprintf("no message for %v", c.lease))
		s.end(c, "lease")
	}
}
