package control

import (
	"fmt"
	"strings"

	"burble/engine/internal/render"
)

// NotificationType says what a notification reports.
type NotificationType string

// The types of notification.
const (
	Started NotificationType = "started"
	Ended   NotificationType = "ended"
	Dropped NotificationType = "dropped"
	Emit    NotificationType = "emit"
	Error   NotificationType = "error"
)

// Notification tells a client what happened on a frame.
type Notification struct {
	Type    NotificationType `json:"type"`
	Frame   int64            `json:"frame"`
	ID      string           `json:"id,omitempty"` // for a child, of the instance that a message started
	Event   string           `json:"event,omitempty"`
	Child   bool             `json:"child,omitempty"`   // about an instance that a handler started
	Reason  string           `json:"reason,omitempty"`  // ended and dropped
	Name    string           `json:"name,omitempty"`    // emit
	Args    []Value          `json:"args,omitzero"`     // emit
	Message string           `json:"message,omitempty"` // error
}

var notificationTypes = [...]NotificationType{
	render.Started: Started, render.Ended: Ended, render.Dropped: Dropped,
	render.Emitted: Emit, render.Failed: Error,
}

func notificationOf(n *render.Notice) Notification {
	out := Notification{Type: notificationTypes[n.Kind], Frame: int64(n.Frame), ID: n.ID, Event: n.Event, Child: n.Child}
	switch n.Kind {
	case render.Emitted:
		out.Name, out.Args = n.Name, make([]Value, n.NArgs)
		for i := range out.Args {
			out.Args[i] = ValueOf(n.Args[i])
		}
	case render.Failed:
		out.Message = failure(n)
	default:
		out.Reason = n.Reason
	}
	return out
}

// failure words a Failed notice, which the audio thread could only give in pieces.
func failure(n *render.Notice) string {
	var text strings.Builder
	if n.Event != "" {
		text.WriteString(n.Event + ": ")
	}
	text.WriteString(n.Reason)
	if n.Name != "" {
		fmt.Fprintf(&text, " %s", show(n.Name))
	}
	for _, arg := range n.Args[:n.NArgs] {
		fmt.Fprintf(&text, " (%s)", ValueOf(arg))
	}
	return text.String()
}
