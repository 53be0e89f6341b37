//go:build !linux

package output

import "time"

// An alarm is what the audio thread sleeps on.
type alarm struct {
	rung  chan struct{}
	timer *time.Timer
}

func newAlarm() *alarm {
	return &alarm{rung: make(chan struct{}, 1), timer: time.NewTimer(0)}
}

// ring ends the current wait, or else the next. It never blocks.
func (a *alarm) ring() {
	select {
	case a.rung <- struct{}{}:
	default:
	}
}

// wait sleeps until a ring, for limit at most.
func (a *alarm) wait(limit time.Duration) {
	a.timer.Reset(limit)
	select {
	case <-a.rung:
	case <-a.timer.C:
	}
}
