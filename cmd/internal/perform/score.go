package perform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"burble/engine"
)

const (
	// lead is how far ahead of the renderer a score is fed, so that a busy machine makes nothing late.
	lead = 200 * time.Millisecond
	tick = 20 * time.Millisecond
)

// Score plays a score for a number of seconds, or until ctx ends, and writes each caption when its
// line is heard. The error lists the lines that were refused.
func (p *Player) Score(ctx context.Context, name string, score []engine.ScoreLine, seconds float64, captions io.Writer) error {
	var refusals []error
	rate, origin := p.engine.Rate(), p.engine.Frame()+p.frames(lead)
	unsent, unheard := score, score
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		horizon := p.engine.Frame() + p.frames(lead) - origin
		for ; len(unsent) > 0 && unsent[0].Frame(rate) <= horizon; unsent = unsent[1:] {
			if refused := p.engine.Shared().Apply(origin+unsent[0].Frame(rate), unsent[0].Message); refused != nil {
				refusals = append(refusals, fmt.Errorf("%s:%d: %w", name, unsent[0].Line, refused[0]))
			}
		}
		heard := p.stream.FrameAt(time.Now()) - origin
		for ; len(unheard) > 0 && unheard[0].Frame(rate) <= heard; unheard = unheard[1:] {
			Caption(captions, unheard[0])
		}
		if ctx.Err() != nil || float64(heard) >= seconds*float64(rate) {
			return errors.Join(refusals...)
		}
		<-ticker.C
	}
}

// Caption writes a line's caption after its time, if it has one.
func Caption(w io.Writer, line engine.ScoreLine) {
	if line.Caption != "" {
		seconds := int(line.Seconds)
		fmt.Fprintf(w, "%d:%02d  %s\n", seconds/60, seconds%60, strings.ReplaceAll(line.Caption, "\n", "\n      "))
	}
}
