package engine

import (
	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

// Now is the frame of messages that land as soon as they can.
const Now int64 = -1

// Session is one client's namespace of IDs, with its notifications. It is safe for concurrent use.
type Session struct {
	client *control.Client
	engine *Engine
}

// Shared returns the session of every client that has not opened its own. It also gets the
// notifications of buses.
func (e *Engine) Shared() *Session { return &e.shared }

// Open makes a session whose IDs and notifications are its own.
func (e *Engine) Open() (*Session, error) {
	client, err := e.hub.Open()
	if err != nil {
		return nil, err
	}
	return &Session{client, e}, nil
}

// Apply lands messages together on a frame, or Now. One that has passed lands at once and counts as
// late. The result is nil if all were accepted, and otherwise holds an error or nil for each: a
// refused message changes nothing, and the others go on. The messages may be reused afterwards.
func (s *Session) Apply(frame int64, messages ...Message) []error {
	return s.client.Apply(render.Frame(max(frame, Now)), messages)
}

// Notifications appends the unread notifications to dst, oldest first, and never waits. A live
// session holds a limited number; later ones are dropped and counted in Status.
func (s *Session) Notifications(dst []Notification) []Notification { return s.client.Take(dst) }

// Ready receives when there may be notifications to read. It is closed when the session is.
func (s *Session) Ready() <-chan struct{} { return s.client.Ready() }

// IDs lists the session's instances that are alive or waiting, in order, and then the reserved IDs.
func (s *Session) IDs() []string { return s.client.IDs() }

// Controls lists the params and commands of an ID, or nothing if the ID is not known.
func (s *Session) Controls(id string) (params, commands []string) { return s.client.Controls(id) }

// Number identifies the session in a Census. The shared one is 0.
func (s *Session) Number() int { return s.client.Number() }

// Close fades the session's instances, withdraws its waiting messages and frees its uploads. The
// shared session does that too, but stays open.
func (s *Session) Close() {
	s.client.Close()
	s.discard(func(string) bool { return true })
}
