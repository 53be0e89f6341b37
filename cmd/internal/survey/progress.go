package survey

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far a long task has come: as a bar on a terminal, and as a line now and then elsewhere.
// A quick task shows nothing.
type progress struct {
	log   io.Writer
	task  string
	bar   *progressbar.ProgressBar // nil away from a terminal
	every time.Duration
	next  time.Time
	drawn bool
}

func newProgress(log io.Writer, task string) *progress {
	if file, ok := log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &progress{log: log, task: task, every: 2 * time.Second, next: time.Now().Add(2 * time.Second)}
	}
	return &progress{
		every: 100 * time.Millisecond, next: time.Now().Add(500 * time.Millisecond),
		bar: progressbar.NewOptions(1000,
			progressbar.OptionSetWriter(log), progressbar.OptionSetDescription(task), progressbar.OptionClearOnFinish()),
	}
}

func (p *progress) show(done float64) {
	if time.Until(p.next) > 0 || done >= 1 {
		return
	}
	p.next = time.Now().Add(p.every)
	if p.bar == nil {
		fmt.Fprintf(p.log, "%s: %d%%\n", p.task, int(100*done))
		return
	}
	p.drawn = true
	_ = p.bar.Set(int(1000 * done))
}

func (p *progress) clear() {
	if p.drawn {
		_ = p.bar.Clear()
	}
}
