package output

import (
	"math"
	"sync/atomic"
	"time"
)

// earliest keeps the best of the clock readings that a card's callback makes
// between two looks. A callback can run late but never early, so the earliest
// is the truest.
type earliest struct {
	// The reading, counted back from the end of time, so that the zero value holds none.
	lead atomic.Int64
}

const endOfTime = math.MaxInt64 / 2

func (e *earliest) offer(origin time.Duration) {
	if lead := endOfTime - int64(origin); lead > e.lead.Load() {
		e.lead.Store(lead)
	}
}

func (e *earliest) take() (origin time.Duration, ok bool) {
	lead := e.lead.Swap(0)
	return time.Duration(endOfTime - lead), lead != 0
}

// callLimit bounds a call into a sound library, some of which never return once their server has died.
const callLimit = 3 * time.Second

// finishes reports whether done is closed within callLimit.
func finishes(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(callLimit):
		return false
	}
}
