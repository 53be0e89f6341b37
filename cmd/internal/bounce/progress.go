package bounce

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	firstDrawing = 500 * time.Millisecond // a render that is over by then shows no bar
	redrawing    = 100 * time.Millisecond
)

// progress draws a bar for a long render. It is nil, and does nothing, away from a terminal.
type progress struct {
	bar   *progressbar.ProgressBar
	rate  int64
	next  time.Time
	drawn bool
}

func newProgress(w io.Writer, frames int64, rate int) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &progress{
		next: time.Now().Add(firstDrawing),
		rate: int64(rate),
		bar:  progressbar.NewOptions64(frames, progressbar.OptionSetWriter(w), progressbar.OptionClearOnFinish()),
	}
}

func (p *progress) show(frame int64) {
	if p != nil && time.Until(p.next) < 0 {
		p.next, p.drawn = time.Now().Add(redrawing), true
		_ = p.bar.Set64(frame)
		p.bar.Describe(fmt.Sprintf("rendering %d s", frame/p.rate)) // redraws, which Set does only on a new percent
	}
}

func (p *progress) clear() {
	if p != nil && p.drawn {
		p.drawn = false
		_ = p.bar.Clear()
	}
}
