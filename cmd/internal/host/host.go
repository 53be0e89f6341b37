// Package host holds what the daemon's servers share: the engine, the clock of its output, the
// names of its clients, its status and the log of what went wrong.
package host

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"burble/engine"
	"burble/engine/output"
)

// Output is the part of an output.Stream that the servers use.
type Output interface {
	Name() string
	Stats() output.Stats
	TimeOf(frame int64) time.Time
	FrameAt(time.Time) int64
}

// Host is safe for concurrent use.
type Host struct {
	Engine *engine.Engine
	Output Output
	Gate   Gate // set before any server starts

	complaints *complaints
	malformed  atomic.Int64
	denied     atomic.Int64
	discarded  atomic.Int64
	witness    atomic.Pointer[Witness]
	readers    sync.WaitGroup
	closing    chan struct{}

	mu        sync.Mutex
	names     map[int]string // of the open sessions, by number
	lastTime  time.Time
	lastFrame int64
}

// New makes a host for an engine that out is playing.
func New(e *engine.Engine, out Output, log *slog.Logger) *Host {
	h := &Host{Engine: e, Output: out, names: map[int]string{}, closing: make(chan struct{})}
	h.complaints = newComplaints(log, h.closing)
	h.readers.Go(h.readShared)
	return h
}

// Close ends the host's goroutines. The engine and the output stay open.
func (h *Host) Close() {
	close(h.closing)
	h.readers.Wait()
}

// readShared stands in for the clients of the shared namespace, who get no notifications, so that
// their errors are logged and the rest do not count as lost.
func (h *Host) readShared() {
	shared := h.Shared()
	var notifications []engine.Notification
	for open := true; open; {
		select {
		case _, open = <-shared.Ready():
			notifications = shared.Notifications(notifications[:0])
		case <-h.closing:
			return
		}
	}
}

// FrameAt returns the frame on which to land something that is to be heard at t.
func (h *Host) FrameAt(t time.Time) int64 {
	t = t.Round(0)
	h.mu.Lock()
	defer h.mu.Unlock()
	// The output's clock is corrected all the time. Asking it twice could put a set one frame
	// before the start that was sent ahead of it for the same moment.
	if t.Sub(h.lastTime).Abs() > time.Microsecond {
		// A time before the first frame is late like any other, and must not be taken for engine.Now.
		h.lastTime, h.lastFrame = t, max(h.Output.FrameAt(t), 0)
	}
	return h.lastFrame
}

// Refuse counts and logs a message that could not be read, and so never reached the engine.
func (h *Host) Refuse(client string, cause error) {
	h.Engine.CountRefusal()
	h.show(client, nil, []error{cause})
	h.Complain("refused", client, cause)
}

// Malformed counts and logs a packet that is not OSC.
func (h *Host) Malformed(client string, cause error) {
	h.malformed.Add(1)
	h.show(client, nil, []error{cause})
	h.Complain("malformed packet", client, cause)
}

// Deny counts and logs a packet, a call or a connection that was not let in.
func (h *Host) Deny(from fmt.Stringer, cause error) {
	h.denied.Add(1)
	h.Complain("denied", from, cause)
}

// Discard counts and logs a packet of a flood.
func (h *Host) Discard(from fmt.Stringer) {
	h.discarded.Add(1)
	h.Complain("flood", from, "it sends more than can be applied, so only its stops are")
}
