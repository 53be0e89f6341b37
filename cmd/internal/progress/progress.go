// Package progress shows how far a long task has come. A quick task shows nothing.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	firstDrawing = 500 * time.Millisecond
	redrawing    = 100 * time.Millisecond
	linePeriod   = 2 * time.Second
	steps        = 1000
)

// Meter is a bar on a terminal, and a line now and then elsewhere.
type Meter struct {
	lines io.Writer
	task  string
	bar   *progressbar.ProgressBar // nil away from a terminal
	next  time.Time
	drawn bool
}

// New makes a meter that writes to log.
func New(log io.Writer, task string) *Meter {
	if file, ok := log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &Meter{lines: log, task: task, next: time.Now().Add(linePeriod)}
	}
	return &Meter{
		task: task, next: time.Now().Add(firstDrawing),
		bar: progressbar.NewOptions(steps, progressbar.OptionSetWriter(log), progressbar.OptionClearOnFinish()),
	}
}

// OnTerminal makes a meter that shows nothing away from a terminal.
func OnTerminal(log io.Writer, task string) *Meter {
	m := New(log, task)
	m.lines = io.Discard
	return m
}

// Show takes the part that is done, from 0 to 1.
func (m *Meter) Show(done float64) {
	switch {
	case time.Until(m.next) > 0 || done >= 1:
	case m.bar == nil:
		m.next = time.Now().Add(linePeriod)
		fmt.Fprintf(m.lines, "%s: %d%%\n", m.task, int(100*done))
	default:
		m.next, m.drawn = time.Now().Add(redrawing), true
		_ = m.bar.Set(int(steps * done))
		m.bar.Describe(m.task) // redraws the times, which Set does only on a new percent
	}
}

// Clear takes the bar off the screen until it is next shown.
func (m *Meter) Clear() {
	if m.drawn {
		m.drawn = false
		_ = m.bar.Clear()
	}
}
