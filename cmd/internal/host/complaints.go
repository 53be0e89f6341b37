package host

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// A game repeats a mistake on every frame, so the log takes a burst and then a trickle.
const (
	complaintBurst    = 20
	complaintsASecond = 2
)

// complaint is put into words only if it is logged.
type complaint struct {
	level         slog.Level
	what          string
	client, cause any
}

// complaints logs clients' mistakes from a goroutine of its own, so that a log that nobody reads
// cannot hold up a server.
type complaints struct {
	log      *slog.Logger
	limit    *rate.Limiter
	queue    chan complaint
	unlogged atomic.Int64
}

func newComplaints(log *slog.Logger, closing <-chan struct{}) *complaints {
	c := &complaints{log: log, limit: rate.NewLimiter(complaintsASecond, complaintBurst), queue: make(chan complaint, complaintBurst)}
	go func() {
		for {
			select {
			case next := <-c.queue:
				details := []any{"client", fmt.Sprint(next.client)}
				if next.cause != nil {
					details = append(details, "cause", fmt.Sprint(next.cause))
				}
				if count := c.unlogged.Swap(0); count > 0 {
					details = append(details, "not_logged", count)
				}
				log.Log(context.Background(), next.level, next.what, details...)
			case <-closing:
				return
			}
		}
	}()
	return c
}

// Complain logs something that went wrong for a client, unless too much has. It never waits.
func (h *Host) Complain(what string, client, cause any) {
	if c := h.complaints; c.limit.Allow() {
		c.offer(complaint{slog.LevelWarn, what, client, cause})
	} else {
		c.unlogged.Add(1)
	}
}

// trace logs a client's comings and goings, if the log's level asks for them. It never waits.
func (h *Host) trace(what, client string) {
	if c := h.complaints; c.log.Enabled(context.Background(), slog.LevelDebug) {
		c.offer(complaint{level: slog.LevelDebug, what: what, client: client})
	}
}

func (c *complaints) offer(next complaint) {
	select {
	case c.queue <- next:
	default:
		c.unlogged.Add(1)
	}
}
