package host

import (
	"log/slog"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// A game repeats a mistake on every frame, so the log takes a burst and then a trickle.
const (
	complaintBurst    = 20
	complaintsASecond = 2
)

type complaint struct{ what, client, cause string }

// complaints logs clients' mistakes from a goroutine of its own, so that a log that nobody reads
// cannot hold up a server.
type complaints struct {
	limit    *rate.Limiter
	queue    chan complaint
	unlogged atomic.Int64
}

func newComplaints(log *slog.Logger, closing <-chan struct{}) *complaints {
	c := &complaints{limit: rate.NewLimiter(complaintsASecond, complaintBurst), queue: make(chan complaint, complaintBurst)}
	go func() {
		for {
			select {
			case next := <-c.queue:
				details := []any{"client", next.client, "cause", next.cause}
				if count := c.unlogged.Swap(0); count > 0 {
					details = append(details, "not_logged", count)
				}
				log.Warn(next.what, details...)
			case <-closing:
				return
			}
		}
	}()
	return c
}

// Complain logs something that went wrong for a client, unless too much has. It never waits.
func (h *Host) Complain(what, client, cause string) {
	c := h.complaints
	if c.limit.Allow() {
		select {
		case c.queue <- complaint{what, client, cause}:
			return
		default:
		}
	}
	c.unlogged.Add(1)
}
