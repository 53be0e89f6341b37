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
	Score     *engine.Score
	ScoreName string

	From, Seconds float64 // the output is the sound between these two times

	// The files to write. Events (JSON Lines) and Plot (PNG) may be empty.
	Output, Events, Plot string

	// Log gets each error of the score or a patch, and a progress bar if it is a terminal.
	Log io.Writer
}

// Run renders the job and returns how many errors it logged, up to a recording's first mark. The files
// are replaced only if it returns nil, which it does whenever the render is whole.
func Run(ctx context.Context, job Job) (logged int, err error) {
	job.Options.Offline = true
	e, err := engine.New(job.Project, job.Options)
	if err != nil {
		return 0, err
	}
	defer e.Close()
	r := &run{Job: job, engine: e, from: frameAt(job.From, e.Rate()), end: frameAt(job.Seconds, e.Rate())}
	r.playback, r.exactUntil = e.Play(job.Score), math.MaxInt64
	if recording := job.Score.Recording; recording != nil {
		for _, doubt := range e.Doubts(recording) {
			fmt.Fprintf(job.Log, "warning: %s: %s\n", job.ScoreName, doubt)
		}
		if recording.Mark != "" {
			r.exactUntil = frameAt(recording.MarkSeconds, e.Rate())
		}
	}
	defer r.files.discard()
	if err := r.files.create(job, e.Rate(), r.end-r.from); err != nil {
		return 0, err
	}
	r.progress = progress.OnTerminal(job.Log, "rendering")
	defer r.progress.Clear()
	if err := r.render(ctx); err != nil {
		return r.failed, err
	}
	return r.failed, r.files.commit()
}

func frameAt(seconds float64, rate int) int64 { return int64(math.Round(seconds * float64(rate))) }

type run struct {
	Job
	engine    *engine.Engine
	from, end int64
	files     files
	progress  *progress.Meter

	playback       *engine.Playback
	notifications  []engine.Notification
	logged, failed int
	exactUntil     int64 // later errors may be due to what a recording could not hold
}

func (r *run) render(ctx context.Context) error {
	buffer := make([]float32, 2*chunkFrames)
	for frame := int64(0); frame < r.end; {
		if ctx.Err() != nil {
			return errors.New("interrupted, so no file was written")
		}
		// A message is applied just before its block, so it is checked against the instances of its time.
		next := r.feed(min(frame+engine.BlockFrames, r.end))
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

// feed applies the lines that are sent before a frame, and returns the frame of the next one.
func (r *run) feed(before int64) int64 {
	next, refusals := r.playback.Feed(before)
	for _, refusal := range refusals {
		frame := refusal.Frame(r.engine.Rate())
		r.log(frame, "%s:%d: %v", r.ScoreName, refusal.Line, refusal.Err)
		r.notifications = append(r.notifications, engine.Notification{
			Type: engine.Error, Frame: frame, Session: refusal.Session, ID: refusal.Message.ID, Message: refusal.Err.Error(),
		})
	}
	if next >= r.end {
		return math.MaxInt64
	}
	return next
}

func (r *run) passOnNotifications() error {
	refusals := len(r.notifications)
	all := r.playback.Notifications(r.notifications)
	r.notifications = all[:0]
	for _, n := range all[refusals:] {
		if n.Type == engine.Error && n.Frame < r.end {
			r.log(n.Frame, "at %.3f s: %s", float64(n.Frame)/float64(r.engine.Rate()), n.Message)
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

func (r *run) log(frame int64, format string, args ...any) {
	if r.logged++; frame < r.exactUntil {
		r.failed++
	}
	if r.logged <= mostPrinted {
		r.progress.Clear()
		fmt.Fprintf(r.Log, format+"\n", args...)
	} else if r.logged == mostPrinted+1 {
		fmt.Fprintf(r.Log, "there are more: only the first %d are shown, and --events lists all\n", mostPrinted)
	}
}
