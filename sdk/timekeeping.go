package sdk

import (
	"context"
	"time"

	pb "burble/proto/burble/v1"
)

const (
	syncPeriod     = time.Second
	positionPeriod = 200 * time.Millisecond // while music plays
	syncsKept      = 8
)

// A clockSync pairs a time here with the same on the daemon's clock.
type clockSync struct {
	here  time.Time
	there int64
	trip  time.Duration
}

// nudge has the pieces' positions fetched soon.
func (l *link) nudge() {
	if l != nil {
		signal(l.poll)
	}
}

// keepTime follows the daemon's clock and its pieces, and so also notices a daemon that hangs.
func (l *link) keepTime() error {
	const landing = 15 * time.Millisecond // for the batch that prompted a nudge
	for synced := time.Now(); ; {
		ctx, cancel := context.WithTimeout(l.ctx, patience)
		response, err := l.api.Position(ctx, &pb.PositionRequest{})
		if err == nil && time.Since(synced) >= syncPeriod {
			synced, err = time.Now(), l.syncClock(ctx)
		}
		cancel()
		if err != nil {
			return err
		}
		if len(l.client.inbox) < inboxSize/4 { // a game that is not updating has no use for it
			l.post(func() { l.client.located(l, response) })
		}
		period := syncPeriod
		if len(response.Pieces) > 0 {
			period = positionPeriod
		}
		select {
		case <-l.poll:
			time.Sleep(landing)
		case <-time.After(period):
		case <-l.ctx.Done():
			return nil
		}
	}
}

// syncClock reads the daemon's clock, and trusts the quickest of the recent readings.
func (l *link) syncClock(ctx context.Context) error {
	before := time.Now()
	response, err := l.api.SyncClock(ctx, &pb.SyncClockRequest{})
	if err != nil {
		return err
	}
	trip := time.Since(before)
	best := clockSync{before.Add(trip / 2), response.UnixNanos, trip}
	// If the answer lies within the trip, the two clocks agree as far as anyone can tell.
	if into := time.Duration(response.UnixNanos - before.UnixNano()); into >= 0 && into <= trip {
		best.here = before.Add(into)
	}
	l.syncs = append(l.syncs[max(len(l.syncs)-syncsKept+1, 0):], best)
	for _, s := range l.syncs {
		if s.trip < best.trip {
			best = s
		}
	}
	l.best.Store(&best)
	return nil
}

// local converts a time on the daemon's clock.
func (l *link) local(unixNanos int64) time.Time {
	s := l.best.Load()
	return s.here.Add(time.Duration(unixNanos - s.there))
}
