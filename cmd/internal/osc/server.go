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
	tenders sync.WaitGroup // one for each session, and one for the positions

	positions chan positionRequest
	giveUp    context.CancelFunc // on those

	mu        sync.Mutex // held for a whole packet
	sessions  map[netip.AddrPort]*client
	stranger  client // whoever sent this packet, if they have no session
	router    router
	restoring []int // which of the router's messages are restores
	parsed    []wire.Message
	args      []wire.Arg
	values    []engine.Value
}

// Serve answers on the sockets until Close, which closes them too.
func Serve(h *host.Host, sockets ...*net.UDPConn) *Server {
	s := &Server{host: h, sockets: sockets, sessions: map[netip.AddrPort]*client{}}
	s.stranger = client{session: h.Shared(), errors: newErrorLimit()}
	s.router.engine = h.Engine
	ctx, giveUp := context.WithCancel(context.Background())
	s.positions, s.giveUp = make(chan positionRequest, maxWaitingPositions), giveUp
	s.tenders.Go(func() { s.answerPositions(ctx) })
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
			s.receive(packet[:size], socket, from)
		case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, net.ErrClosed):
			return
		}
	}
}

func (s *Server) receive(packet []byte, socket *net.UDPConn, from netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.parsed, err = wire.Parse(s.parsed[:0], packet); err != nil {
		s.host.Malformed(from.String(), err)
		return
	}
	s.stranger.socket, s.stranger.address = socket, from
	if c := s.sessions[from]; c != nil {
		c.heard = time.Now()
	}
	if len(s.parsed) == 0 || string(s.parsed[0].Address) != batchAddress {
		s.dispatch()
	} else if err := s.receiveBatch(packet); err != nil {
		s.refuse(err)
	}
	s.flush(s.sender())
}

// dispatch handles the messages that have been parsed.
func (s *Server) dispatch() {
	// Messages for one moment must reach the engine together, even with another bundle between them.
	slices.SortStableFunc(s.parsed, func(a, b wire.Message) int { return cmp.Compare(a.Time, b.Time) })
	s.router.budget = matchBudget
	for i, message := range s.parsed {
		if err := s.handle(message); err != nil {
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
