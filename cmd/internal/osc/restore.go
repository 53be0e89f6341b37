package osc

import (
	"errors"
	"slices"
	"time"

	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

var (
	errRestore = errors.New("write /burble/restore ID EVENT [NAME VALUE ...]")
	errLine    = errors.New("write /burble/line TEXT")
)

// restore brings back what a client had in a session that it lost. It is a start that passes over
// oneshots, or with no event, a set of each param.
func (s *Server) restore(_ wire.TimeTag, args []wire.Arg) error {
	values, err := appendValues(nil, args)
	if err != nil {
		return err
	}
	if len(values) < 2 {
		return errRestore
	}
	start, err := engine.NewMessage(engine.Start, values...)
	if err != nil {
		return err
	}
	switch event, known := s.router.event(start.Event); {
	case start.Event == "":
		s.router.messages = append(s.router.messages, setsOf(start)...)
	case event.Oneshot:
		s.drop(start, "disconnected")
	case known:
		s.restoring = append(s.restoring, len(s.router.messages))
		fallthrough
	default:
		s.router.messages = append(s.router.messages, start)
	}
	return nil
}

// drop tells the sender that a start or a cue has come to nothing, so that it waits for neither.
func (s *Server) drop(m engine.Message, reason string) {
	n := engine.Notification{Type: engine.Dropped, Frame: s.host.Engine.Frame(), ID: m.ID, Event: m.Event, Reason: reason}
	if m.Verb == engine.Cue {
		n.Verb, n.Tag = m.Verb, m.Tag
	} else if m.Verb != engine.Start {
		return
	}
	s.sender().notify(n, time.Now())
}

// setsOf gives each of a message's params a set of its own, to be refused alone.
func setsOf(m engine.Message) (sets []engine.Message) {
	for params := range slices.Chunk(m.Params, 1) {
		sets = append(sets, engine.Message{Verb: engine.Set, ID: m.ID, Params: params})
	}
	return sets
}

// salvage returns a second try for the restores that were refused, so that one bad param cannot
// keep a loop away: a bare start, each param, and what the batch went on to say to that ID.
func salvage(messages []engine.Message, refusals []error, restoring []int) (again []engine.Message) {
	for _, i := range restoring {
		start := messages[i]
		if refusals[i] == nil || len(start.Params) == 0 {
			continue
		}
		again = append(again, engine.Message{Verb: engine.Start, ID: start.ID, Event: start.Event})
		again = append(again, setsOf(start)...)
		for _, m := range messages[i+1:] {
			if m.ID == start.ID && m.At == nil {
				again = append(again, m)
			}
		}
	}
	return again
}

// line takes a message as a score writes it.
func (s *Server) line(_ wire.TimeTag, args []wire.Arg) error {
	if len(args) != 1 || !args[0].IsText() {
		return errLine
	}
	message, err := engine.ParseMessage(string(args[0].Bytes))
	if err == nil {
		err = s.sender().session.Admit(message.Verb)
	}
	if err == nil {
		s.router.messages = append(s.router.messages, message)
	}
	return err
}
