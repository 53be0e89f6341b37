package osc

import (
	"bytes"
	"slices"

	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

// keepStops leaves, of the parsed messages, only those that end a sound or a session. Nothing is
// left of a reliable session's batch, which its client sends again.
func (s *Server) keepStops() {
	if s.isBatch() {
		s.parsed = s.parsed[:0]
	}
	s.parsed = slices.DeleteFunc(s.parsed, func(m wire.Message) bool { return !s.stops(m) })
}

func (s *Server) stops(message wire.Message) bool {
	address := string(message.Address)
	if address == byeAddress || bytes.HasSuffix(message.Address, []byte("/stop")) {
		return true
	}
	if address != lineAddress && address != "/burble/at" {
		return false
	}
	s.args = message.AppendArgs(s.args[:0])
	if address == lineAddress && len(s.args) == 1 && mayStop(s.args[0].Bytes) {
		line, err := engine.ParseMessage(string(s.args[0].Bytes))
		return err == nil && line.Verb == engine.Stop
	}
	return slices.ContainsFunc(s.args, func(arg wire.Arg) bool { return slices.ContainsFunc(bytes.Fields(arg.Bytes), isStop) })
}

func isStop(word []byte) bool { return string(word) == string(engine.Stop) }
