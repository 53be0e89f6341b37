package render

import "burble/engine/internal/program"

// NoticeKind says what a notice reports.
type NoticeKind uint8

// The kinds of notice. Every Start order leads to exactly one Ended, Dropped or Merged that is not
// a Child's, and the renderer keeps room for that one: it is never lost.
const (
	Started NoticeKind = iota
	Ended              // Reason: finished, stopped, stolen, replaced, disconnected, removed or not finite
	Dropped            // a start that never sounded. Reason: limit, cooldown, cancelled, instances, memory, depth, rate or removed
	Merged             // a start that met a live instance of its event and only set params; not for clients
	Emitted            // Name and Args
	Failed             // something could not be done. Reason says why and Name to what; Args may hold the value
)

// Notice tells the control side what happened on a frame.
type Notice struct {
	Kind   NoticeKind
	Frame  Frame
	Client Client
	ID     string // of the instance, or for a child of the instance that a message started; empty after `play`
	Child  bool   // a handler started it
	Event  string
	Reason string
	Name   string
	Args   [program.MaxArguments]program.Value
	NArgs  int
}
