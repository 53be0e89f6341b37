// Package bounce renders a score to files, as fast as it can.
package bounce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"burble/cmd/internal/progress"
	"burble/engine"
)

const (
	// chunkFrames is rendered between looks at the clock and the notifications. It fits the L1 cache.
	chunkFrames = 32 * engine.BlockFrames
	// mostPrinted keeps a score that repeats one slip from burying the terminal.
	mostPrinted = 50
)

// Job describes one render.
type Job struct {
	Project   *engine.Project
	Options   engine.Options
	Score     []engine.ScoreLine
	ScoreName string

	From, Seconds float64 // the output is the sound between these two times

	// The files to write. Events (JSON Lines) and Plot (PNG) may be empty.
	Output, Events, Plot string

	// Log gets each error of the score or a patch, and a progress bar if it is a terminal.
	Log io.Writer
}

// Run renders the job and returns how many errors it logged on the way. The files are replaced
// only if it returns nil, which it does whenever the render is whole.
func Run(ctx context.Context, job Job) (logged int, err error) {
	job.Options.Offline = true
	e, err := engine.New(job.Project, job.Options)
	if err != nil {
		return 0, err
	}
	defer e.Close()
	r := &run{Job: job, engine: e, from: frameAt(job.From, e.Rate()), end: frameAt(job.Seconds, e.Rate())}
	defer r.files.discard()
	if err := r.files.create(job, e.Rate(), r.end-r.from); err != nil {
		return 0, err
	}
	r.progress = progress.OnTerminal(job.Log, "rendering")
	defer r.progress.Clear()
	if err := r.render(ctx); err != nil {
		return r.logged, err
	}
	return r.logged, r.files.commit()
}

func frameAt(seconds float64, rate int) int64 { return int64(math.Round(seconds * float64(rate))) }

type run struct {
	Job
	engine    *engine.Engine
	from, end int64
	files     files
	progress  *progress.Meter

	batch         []engine.Message
	notifications []engine.Notification
	logged        int
}

func (r *run) render(ctx context.Context) error {
	buffer := make([]float32, 2*chunkFrames)
	for frame := int64(0); frame < r.end; {
		if ctx.Err() != nil {
			return errors.New("interrupted, so no file was written")
		}
		// A message is applied just before its block, so it is checked against the instances of its time.
		next := r.applyBefore(min(frame+engine.BlockFrames, r.end))
		until := min(frame+chunkFrames, next-next%engine.BlockFrames, r.end)
		sound := buffer[:2*(until-frame)]
		r.engine.Render(sound)
		if until > r.from {
			if err := r.files.writeSound(sound[2*max(r.from-frame, 0):]); err != nil {
				return err
			}
		}
		if err := r.passOnNotifications(); err != nil {
			return err
		}
		frame = until
		r.progress.Show(float64(frame) / float64(r.end))
	}
	return nil
}

// applyBefore applies the lines that come before a frame, and returns the frame of the next one.
func (r *run) applyBefore(limit int64) int64 {
	rate := r.engine.Rate()
	for len(r.Score) > 0 {
		frame := r.Score[0].Frame(rate)
		if frame >= r.end {
			break
		}
		if frame >= limit {
			return frame
		}
		r.batch = r.batch[:0]
		for len(r.batch) < len(r.Score) && r.Score[len(r.batch)].Frame(rate) == frame {
			r.batch = append(r.batch, r.Score[len(r.batch)].Message)
		}
		for i, refusal := range r.engine.Shared().Apply(frame, r.batch...) {
			if refusal != nil {
				r.refuse(r.Score[i], frame, refusal)
			}
		}
		r.Score = r.Score[len(r.batch):]
	}
	return math.MaxInt64
}

func (r *run) refuse(line engine.ScoreLine, frame int64, refusal error) {
	r.log("%s:%d: %v", r.ScoreName, line.Line, refusal)
	r.notifications = append(r.notifications, engine.Notification{
		Type: engine.Error, Frame: frame, ID: line.Message.ID, Message: refusal.Error(),
	})
}

func (r *run) passOnNotifications() error {
	refusals := len(r.notifications)
	all := r.engine.Shared().Notifications(r.notifications)
	r.notifications = all[:0]
	for _, n := range all[refusals:] {
		if n.Type == engine.Error && n.Frame < r.end {
			r.log("at %.3f s: %s", float64(n.Frame)/float64(r.engine.Rate()), n.Message)
		}
	}
	if r.Events == "" {
		return nil
	}
	slices.SortStableFunc(all, func(a, b engine.Notification) int { return cmp.Compare(a.Frame, b.Frame) })
	for i := 0; i < len(all) && all[i].Frame < r.end; i++ {
		if err := r.files.writeEvent(&all[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) log(format string, args ...any) {
	r.logged++
	if r.logged <= mostPrinted {
		r.progress.Clear()
		fmt.Fprintf(r.Log, format+"\n", args...)
	} else if r.logged == mostPrinted+1 {
		fmt.Fprintf(r.Log, "there are more: only the first %d are shown, and --events lists all\n", mostPrinted)
	}
}
