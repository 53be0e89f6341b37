package host

import (
	"errors"
	"fmt"

	"burble/engine"
)

// MaxName is the most bytes in a client's name.
const MaxName = 256

// Session is an engine session that has a name, and logs what goes wrong in it.
type Session struct {
	*engine.Session
	Name   string
	host   *Host
	shared bool
}

// Shared returns the namespace of the clients that have no session.
func (h *Host) Shared() *Session { return &Session{h.Engine.Shared(), "shared", h, true} }

// Open makes a session for the client that is called name.
func (h *Host) Open(name string) (*Session, error) {
	if len(name) > MaxName {
		return nil, fmt.Errorf("the name has %d bytes; the limit is %d", len(name), MaxName)
	}
	session, err := h.Engine.Open()
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.names[session.Number()] = name
	h.trace("session opened", name)
	return &Session{session, name, h, false}, nil
}

// Close fades the session's instances.
func (s *Session) Close() {
	s.Session.Close()
	s.host.mu.Lock()
	defer s.host.mu.Unlock()
	delete(s.host.names, s.Number())
	s.host.trace("session closed", s.Name)
}

var errNeedsSession = errors.New("needs a session, since the shared namespace gets no notifications; open one with /burble/hello or the Session call")

// Admit refuses a verb that is of no use to this session.
func (s *Session) Admit(verb engine.Verb) error {
	if s.shared && (verb == engine.Forecast || verb == engine.Subscribe) {
		return fmt.Errorf("%s %w", verb, errNeedsSession)
	}
	return nil
}

// Apply is engine.Session.Apply, with its refusals logged.
func (s *Session) Apply(frame int64, messages ...engine.Message) []error {
	refusals := s.Session.Apply(frame, messages...)
	s.host.show(s.Name, messages, refusals)
	for _, err := range refusals {
		if err != nil {
			s.host.Complain("refused", s.Name, err)
		}
	}
	return refusals
}

// Notifications is engine.Session.Notifications, with the errors among them logged.
func (s *Session) Notifications(dst []engine.Notification) []engine.Notification {
	all := s.Session.Notifications(dst)
	for _, n := range all[len(dst):] {
		if n.Type == engine.Error {
			s.host.Complain("failed", s.Name, n.Message)
		}
	}
	return all
}
