package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"burble/cmd/internal/bounce"
	"burble/engine"
)

// longestRender is a year, in seconds.
const longestRender = 365 * 24 * 3600

type renderCmd struct {
	projectArg `embed:""`
	Score      string  `required:"" placeholder:"FILE" help:"The messages to play, one a line after its time."`
	Seconds    float64 `placeholder:"N" help:"Render up to this time. Only a recording may leave it out."`
	Output     string  `required:"" short:"o" placeholder:"OUT.wav" help:"The file to write: stereo, 32-bit float."`
	From       float64 `placeholder:"SECONDS" help:"Render the sound before this time, but do not write it."`
	Rate       int     `default:"48000" placeholder:"HZ" help:"Sample rate (default ${default}, or a recording's)."`
	Events     string  `placeholder:"FILE" help:"Write the notifications here, as JSON Lines."`
	Plot       string  `placeholder:"FILE.png" help:"Draw the waveform and the spectrogram here."`

	engineFlags `embed:""`
}

func (*renderCmd) Help() string {
	return `The same input always gives the same bytes. A message that is refused is reported with its line, the render goes on, and the exit status is 1.

A score from 'serve --record' brings its own seed, rate and length.

Example:

  echo '0 play laser pitch=440Hz' > zap.score
  burble render --score zap.score --seconds 1 -o zap.wav --plot zap.png`
}

func (r *renderCmd) Validate(flags *kong.Context) error {
	switch {
	case !(r.Seconds >= 0 && r.Seconds <= longestRender):
		return fmt.Errorf("--seconds must be from 0 to %d", longestRender)
	case !(r.From >= 0 && (r.From <= r.Seconds || !given(flags, "seconds"))):
		return errors.New("--from must be between 0 and --seconds, which counts from the start of the score")
	case engine.IsAsset(r.Output) && !strings.EqualFold(filepath.Ext(r.Output), ".wav"):
		return fmt.Errorf("cannot write %s: the output is a WAV file, so end its name in .wav", r.Output)
	}
	taken := map[string]bool{}
	for i, path := range []string{r.Score, r.Output, r.Events, r.Plot} {
		absolute, _ := filepath.Abs(path)
		if path != "" && path != os.DevNull && (taken[absolute] || i > 0 && engine.IsPatch(path)) {
			return fmt.Errorf("writing %s would overwrite a patch, the score or another output", path)
		}
		taken[absolute] = true
	}
	return nil
}

func (r *renderCmd) Run(ctx context.Context, c console, flags *kong.Context) error {
	putOffCollection()
	project, projectErr := r.load(c)
	score, scoreErr := readScore(r.Score)
	if err := errors.Join(projectErr, scoreErr); err != nil {
		return err
	}
	if err := r.takeDefaults(flags, score.Recording); err != nil {
		return err
	}
	if score.Empty() {
		fmt.Fprintf(c.err, "warning: %s has no messages\n", r.Score)
	}
	logged, err := bounce.Run(ctx, bounce.Job{
		Project: project, Options: engine.Options{Rate: r.Rate, Seed: r.Seed, Threads: r.Threads, CacheDir: analysisCache()},
		Score: score, ScoreName: r.Score, From: r.From, Seconds: r.Seconds,
		Output: r.Output, Events: r.Events, Plot: r.Plot, Log: c.err,
	})
	if err == nil && logged > 0 {
		return errReported
	}
	return err
}

// takeDefaults fills in the flags that were left out from the recording, if the score is one.
func (r *renderCmd) takeDefaults(flags *kong.Context, recording *engine.Recording) error {
	if recording == nil && !given(flags, "seconds") {
		return usageError{errors.New("missing flags: --seconds=N")}
	} else if recording == nil {
		return nil
	}
	if !given(flags, "seed") {
		r.Seed = recording.Seed
	}
	if !given(flags, "rate") {
		r.Rate = recording.Rate
	}
	if !given(flags, "seconds") {
		r.Seconds = min(recording.Seconds, longestRender)
	}
	if r.From > r.Seconds {
		return usageError{fmt.Errorf("--from is past the end of the recording, at %.3f s", r.Seconds)}
	}
	return nil
}

func given(flags *kong.Context, name string) bool {
	return slices.ContainsFunc(flags.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == name })
}

// putOffCollection holds back the first garbage collection until the heap is about 100 MB. The engine
// reserves large tables that a short render never touches, and scanning them would double its start.
func putOffCollection() {
	usual := debug.SetGCPercent(2500)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

func readScore(path string) (*engine.Score, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the score %s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return engine.LoadScore(path, file)
}
