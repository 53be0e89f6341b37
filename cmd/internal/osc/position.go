package osc

import (
	"context"
	"errors"

	"burble/cmd/internal/osc/wire"
)

// The most requests that wait: of all senders, and of one.
const (
	maxWaitingPositions = 2048
	maxPositionsOfOne   = 16
)

type positionRequest struct {
	from   client
	serial int32
}

// position is answered after the next block, which the socket's reader must not wait for.
func (s *Server) position(_ wire.TimeTag, args []wire.Arg) error {
	c := s.sender()
	from := client{socket: c.socket, address: c.address, session: c.session, basic: c.basic, link: c.link, allowance: c.allowance}
	if s.asking[c.address] == maxPositionsOfOne || len(s.positions) == maxWaitingPositions {
		return errors.New("too many requests for the position are waiting")
	}
	s.asking[c.address]++
	s.positions <- &positionRequest{from, serialOf(args)}
	return nil
}

// answerPositions serves all the requests that wait from one look at the pieces.
func (s *Server) answerPositions(ctx context.Context) {
	for first := range s.positions {
		s.mu.Lock()
		requests := []*positionRequest{first}
		for range len(s.positions) {
			requests = append(requests, <-s.positions)
		}
		clear(s.asking)
		s.mu.Unlock()
		frame, pieces, err := s.host.Engine.Pieces(ctx)
		if err != nil {
			return
		}
		heard := s.host.Output.TimeOf(frame)
		for _, request := range requests {
			c := &request.from
			for _, p := range pieces {
				c.reply("/burble/position/piece").header(p.ID, frame, heard, p.Event, p.Child).
					position(p.MusicPosition, p.Session != c.session.Number()).
					number(p.Fraction).text(p.Next).text(p.Key).flag(p.Paused).flag(p.Leads).songSeconds(p.MusicPosition).send()
			}
			c.reply("/burble/position/done").integer(request.serial).integer(int32(len(pieces))).send()
		}
	}
}
