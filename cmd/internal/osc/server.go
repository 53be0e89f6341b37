// Package osc serves Open Sound Control over UDP: it turns packets into the engine's messages, and
// the engine's notifications into packets.
package osc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"burble/cmd/internal/host"
	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

// receiveBuffer lets the socket hold a flood of small packets while the reader waits for a
// processor. The system may grant less.
const receiveBuffer = 4 << 20 // bytes

// Server answers on one or more sockets.
type Server struct {
	host    *host.Host
	sockets []*net.UDPConn
	readers sync.WaitGroup
	backlog *backlog
	handler sync.WaitGroup
	tenders sync.WaitGroup // one for each session, and one for the positions

	positions chan *positionRequest
	giveUp    context.CancelFunc // on those

	mu        sync.Mutex // held for a whole packet
	sessions  map[netip.AddrPort]*client
	stranger  client                 // whoever sent this packet, if they have no session
	arrived   time.Time              // when it did
	keyed     bool                   // this packet has its session's key
	asking    map[netip.AddrPort]int // how many requests for the position wait
	router    router
	restoring []int // which of the router's messages are restores
	parsed    []wire.Message
	args      []wire.Arg
	values    []engine.Value
}

// Serve answers on the sockets until Close, which closes them too.
func Serve(h *host.Host, sockets ...*net.UDPConn) *Server {
	s := &Server{host: h, sockets: sockets, backlog: newBacklog(), sessions: map[netip.AddrPort]*client{}, asking: map[netip.AddrPort]int{}}
	s.stranger = client{session: h.Shared(), errors: newErrorLimit()}
	s.router.engine = h.Engine
	ctx, giveUp := context.WithCancel(context.Background())
	s.positions, s.giveUp = make(chan *positionRequest, maxWaitingPositions), giveUp
	s.tenders.Go(func() { s.answerPositions(ctx) })
	s.handler.Go(func() { s.backlog.serve(s.receive) })
	for _, socket := range sockets {
		_ = socket.SetReadBuffer(receiveBuffer) // the default size serves all but floods
		s.readers.Go(func() { s.read(socket) })
	}
	return s
}

// Close ends the sessions and tells their clients so.
func (s *Server) Close() {
	for _, socket := range s.sockets {
		_ = socket.SetReadDeadline(time.Now())
	}
	s.readers.Wait()
	s.backlog.close()
	s.handler.Wait()
	close(s.positions)
	s.giveUp()
	s.mu.Lock()
	for _, c := range s.sessions {
		s.end(c, "shutdown")
	}
	s.mu.Unlock()
	s.tenders.Wait()
	for _, socket := range s.sockets {
		socket.Close()
	}
}

func (s *Server) read(socket *net.UDPConn) {
	packet := make([]byte, 1<<16)
	for {
		size, from, err := socket.ReadFromUDPAddrPort(packet)
		switch {
		case err == nil:
			if err := s.host.Gate.CheckAddress(from.Addr()); err != nil {
				s.host.Deny(from, err)
			} else if !s.backlog.put(packet[:size], socket, from) {
				s.host.Discard(from)
			}
		case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, net.ErrClosed):
			return
		}
	}
}

func (s *Server) receive(p packet, flooding bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.parsed, err = wire.Parse(s.parsed[:0], p.data); err != nil {
		s.host.Malformed(p.from.String(), err)
		return
	}
	s.meet(p)
	if flooding {
		s.host.Discard(p.from)
		s.keepStops()
	}
	if !s.isBatch() {
		s.dispatch()
	} else if err := s.receiveBatch(p.data); err != nil {
		s.refuse(err)
	}
	s.flush(s.sender())
}

// meet notes who sent a packet.
func (s *Server) meet(p packet) {
	s.stranger.socket, s.stranger.address, s.stranger.allowance = p.socket, p.from, nil
	s.keyed, s.arrived = false, p.arrived
	if c := s.sessions[p.from]; c != nil {
		c.heard, s.stranger.allowance = time.Now(), c.allowance
	} else if !p.from.Addr().IsLoopback() {
		s.stranger.allowance = new(allowance)
	}
	s.stranger.allowance.earn(len(p.data))
}

func (s *Server) isBatch() bool {
	return len(s.parsed) > 0 && string(s.parsed[0].Address) == batchAddress
}

// dispatch handles the messages that have been parsed.
func (s *Server) dispatch() {
	// Messages for one moment must reach the engine together, even with another bundle between them.
	slices.SortStableFunc(s.parsed, func(a, b wire.Message) int { return cmp.Compare(a.Time, b.Time) })
	s.router.budget = matchBudget
	for i, message := range s.parsed {
		switch err := s.handle(message).(type) {
		case nil:
		case denial:
			s.apply(message.Time)
			s.host.Deny(s.stranger.address, err)
			s.stranger.refuse(err) // not the session, which the packet may only pretend to be from
			return
		default:
			s.refuse(err)
		}
		if i+1 == len(s.parsed) || s.parsed[i+1].Time != message.Time {
			s.apply(message.Time)
		}
	}
}

func (s *Server) refuse(cause error) {
	c := s.sender()
	s.host.Refuse(c.session.Name, cause)
	c.refuse(cause)
}

// sender returns the client whose packet is being handled.
func (s *Server) sender() *client {
	if c := s.sessions[s.stranger.address]; c != nil {
		return c
	}
	return &s.stranger
}

func (s *Server) handle(message wire.Message) error {
	address := string(message.Address)
	if err := s.admit(address); err != nil {
		return err
	}
	s.args = message.AppendArgs(s.args[:0])
	if answer := requests[address]; answer != nil {
		return answer(s, message.Time, s.args)
	}
	var err error
	if s.values, err = appendValues(s.values[:0], s.args); err != nil {
		return err
	}
	return s.router.route(s.sender().session, address, s.values)
}

// apply hands the engine the messages that have been routed so far.
func (s *Server) apply(at wire.TimeTag) {
	messages := s.router.take()
	if len(messages) == 0 {
		return
	}
	frame := engine.Now
	if at != wire.Immediately {
		frame = s.host.FrameAt(at.Time(time.Now()))
	}
	c := s.sender()
	refusals := c.session.Apply(frame, messages...)
	if refusals != nil {
		// What fails a second time has been reported with the first.
		c.session.Apply(frame, salvage(messages, refusals, s.restoring)...)
	}
	for i, err := range refusals {
		if err == nil {
			continue
		}
		c.refuse(err)
		if c.link != nil && !slices.Contains(s.restoring, i) {
			s.drop(messages[i], "refused")
		}
	}
	s.restoring = s.restoring[:0]
}

func appendValues(values []engine.Value, args []wire.Arg) ([]engine.Value, error) {
	for i, arg := range args {
		switch {
		case arg.IsText():
			values = append(values, engine.Text(string(arg.Bytes)))
		case arg.Type == 'h' && math.Abs(arg.Number) >= 1<<53: // as an ID it needs all of its digits
			values = append(values, engine.Text(strconv.FormatInt(arg.Int, 10)))
		case arg.IsNumber():
			values = append(values, engine.Number(arg.Number))
		case arg.Type != 'I': // an impulse triggers, and carries no value
			return values, fmt.Errorf("argument %d has the OSC type %c; send a string (s) or a number (i h f d T F)", i+1, arg.Type)
		}
	}
	return values, nil
}
