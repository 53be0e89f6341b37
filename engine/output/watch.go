package output

import (
	"errors"
	"time"
)

const (
	// How often a card's clock is read, and a lost card looked for.
	watchInterval = 200 * time.Millisecond
	// A card that asks for no sound during this many readings is lost, and
	// after silentReopen it is closed and opened again. The second is long
	// because wireless speakers take seconds to wake.
	silentLost, silentReopen = 8, 25
	// Close waits no longer than this, beyond the buffer, for a card to play out.
	drainLimit = time.Second
)

var errSilent = errors.New("the device has stopped taking sound")

// A watch keeps one card playing: it follows its clock, notices its loss and opens it again.
type watch struct {
	*Stream
	backEnd backEnd
	card    card // nil while it is gone
	seen    int64
	silent  int // readings since the last pull
}

func (s *Stream) openCard(b backEnd) (attendant, error) {
	w := &watch{Stream: s, backEnd: b}
	return w.attend, w.plug()
}

func (w *watch) plug() error {
	card, err := w.backEnd.open(w.config, w.pump)
	if err != nil {
		return err
	}
	w.card, w.silent = card, 0
	w.depth.Store(card.depth())
	w.alarm.ring()
	return nil
}

func (w *watch) unplug() {
	w.depth.Store(0)
	w.alarm.ring()
	w.card.close()
	w.card, w.seen = nil, w.pulls.Load()
}

func (w *watch) attend(ended <-chan struct{}) error {
	tick := time.NewTicker(watchInterval)
	defer tick.Stop()
	for {
		var news <-chan struct{}
		if w.card != nil {
			news = w.card.news()
		}
		select {
		case <-ended:
			w.playOut()
			return nil
		case <-news:
			w.readClock()
		case <-tick.C:
			if w.card == nil {
				_ = w.plug() // the loss has been reported, and the next tick tries again
			} else if w.readClock() {
				w.checkPulls()
			}
		}
	}
}

// readClock reports whether the card is still there.
func (w *watch) readClock() bool {
	origin, ok, err := w.card.origin()
	if err != nil {
		w.unplug()
		w.setLost(err)
		return false
	}
	w.depth.Store(w.card.depth())
	if ok && !w.unplugged.Load() {
		w.clock.follow(origin)
	}
	return true
}

func (w *watch) checkPulls() {
	if pulls := w.pulls.Load(); pulls != w.seen {
		w.seen, w.silent = pulls, 0
		if w.lost.Swap(false) {
			w.report(Back, nil)
		}
		return
	}
	switch w.silent++; w.silent {
	case silentLost:
		w.setLost(errSilent)
	case silentReopen:
		w.unplug()
	}
}

func (w *watch) setLost(cause error) {
	if !w.lost.Swap(true) {
		w.report(Lost, cause)
	}
}

// playOut waits until the last frame has been heard, and closes the card.
func (w *watch) playOut() {
	if w.card == nil {
		return
	}
	if !w.lost.Load() {
		deadline := w.clock.now() + w.buffer + drainLimit
		for w.fifo.queued() > 0 && w.clock.now() < deadline {
			time.Sleep(time.Millisecond)
		}
		// One buffer more covers a gap that the clock has not seen yet.
		heard := max(w.clock.heardAt(w.fifo.written.Load()), w.clock.now()+w.buffer) + w.buffer
		time.Sleep(min(heard, deadline) - w.clock.now())
	}
	w.card.close()
}
