package patches_test

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
	"burble/internal/measure"
	"burble/patches"
)

const (
	targetLUFS = -24
	// ceiling is what a centred sound may reach, if it is to stay under full scale when panned to one side.
	ceiling = math.Sqrt2 / 2
)

// A copy in a project can see neither the library's other files nor its private names.
func TestEachEffectIsOneTidyFileThatStandsAlone(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		source, err := fs.ReadFile(patches.Library, event.Name+".burble")
		if err != nil {
			t.Fatal(err)
		}
		if tidy, err := engine.Format(event.File, source); err != nil || string(tidy) != string(source) {
			t.Errorf("run burble fmt on %s (%v)", event.File, err)
		}
		project, err := engine.LoadFS(fstest.MapFS{event.File: {Data: source}})
		if err != nil {
			t.Fatal(err)
		}
		if warnings, err := project.Verify(engine.DefaultRate); warnings != "" || err != nil {
			t.Error(warnings, err)
		}
	})
}

func TestEverythingIsDocumentedAndBounded(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		if event.Doc == "" || len(event.Params) == 0 {
			t.Error("it needs a comment, and a param")
		}
		for _, param := range event.Params {
			if param.Doc == "" || param.Min == nil && param.Choices == nil {
				t.Errorf("%s needs a comment, and a range or choices", param.Name)
			}
		}
		for _, command := range event.Commands {
			if command.Doc == "" {
				t.Errorf("%s needs a comment", command.Name)
			}
		}
	})
}

func TestLoudnessIsMatchedAndPlaysDiffer(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		const plays = 6
		s := newStage(t)
		for _, start := range choices(event) {
			var mean float64
			var last measure.Signal
			for i := range plays {
				sound, _ := s.take(start, 6)
				lufs, opening := loudness(sound), sound.Left.Between(0, 0.1)
				measure.Near(t, start+": LUFS of one play", lufs, targetLUFS, 4)
				mean += lufs / plays
				if i > 0 {
					exceeds(t, start+": the change from the last play", opening.Minus(last).RMS(), last.RMS(), 0.002)
				}
				last = opening
			}
			measure.Near(t, start+": mean LUFS", mean, targetLUFS, 1)
		}
	})
}

const stopTime = 2

// life plays an event to its end. A loop gets each of its commands, far too hard, and is then stopped.
func (s stage) life(event engine.EventInfo, start string) measure.Sound {
	s.t.Helper()
	var later []string
	want := "finished"
	if !event.Oneshot {
		for _, command := range event.Commands {
			later = append(later, "1 send a "+command.Name+" 1000")
		}
		later, want = append(later, fmt.Sprint(stopTime, " stop a")), "stopped"
	}
	sound, reason := s.take(start, 16, later...)
	if reason != want {
		s.t.Fatalf("%s ended as %q, not %q", start, reason, want)
	}
	return sound
}

func TestExtremesAreCleanFromStartToEnd(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		for _, start := range append(corners(event), choices(event)...) {
			sound := s.life(event, start)
			end := len(sound.Left.Samples)
			for _, channel := range []measure.Signal{sound.Left, sound.Right} {
				measure.Within(t, start+": peak", channel.Peak(), 0, ceiling)
				measure.Near(t, start+": DC", channel.Mean(), 0, 0.001)
				measure.Within(t, start+": peak of the last frames", channel.Frames(end-8, end).Peak(), 0, 0.001)
			}
			if event.Oneshot {
				heard := float64(sound.Left.Last(1e-5)) / sound.Left.Rate
				exceeds(t, start+": peak", sound.Left.Peak(), 0.01, 1)
				measure.Within(t, start+": seconds until it ends", float64(end)/sound.Left.Rate, heard, 0.2+1.3*heard)
			}
		}
	})
}

func TestLoopsFadeInAndRingOut(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		if event.Oneshot {
			return
		}
		sound := newStage(t).life(event, event.Name).Left
		exceeds(t, "the peak, against that of the first frames", sound.Peak(), sound.Frames(0, 16).Peak(), 100)
		measure.Within(t, "seconds from the stop to the end", float64(len(sound.Samples))/sound.Rate-stopTime, 0.25, 3)
	})
}

// A game may throw a param from end to end on every frame of its own.
func TestLoopsBearWildParams(t *testing.T) {
	eachEffect(t, func(t *testing.T, event engine.EventInfo) {
		if event.Oneshot {
			return
		}
		var sets []string
		settings := corners(event)
		for i := range 120 {
			sets = append(sets, fmt.Sprintf("%g set a%s", float64(i)/60, strings.TrimPrefix(settings[i*i/7%len(settings)], event.Name)))
		}
		sound, reason := newStage(t).take(event.Name, 2, sets...)
		measure.Within(t, "peak", sound.Left.Peak(), 0.01, ceiling)
		if reason != "" {
			t.Errorf("it ended as %q", reason)
		}
	})
}

// White noise is spread over the whole band, so a filtered one is 3 dB weaker at twice the rate.
// Each rate draws other plays, which the margins allow for.
func TestOtherSampleRatesKeepTheLevel(t *testing.T) {
	t.Parallel()
	level := func(s stage, event string) float64 {
		var power float64
		for range 4 {
			power += math.Pow(s.hear(event, 1).RMS(), 2)
		}
		return 10 * math.Log10(power)
	}
	usual, lower, higher := newStage(t), newStageAt(t, 44100), newStageAt(t, 96000)
	for _, event := range effects(t) {
		want := level(usual, event.Name)
		measure.Near(t, event.Name+": dB at 44.1 kHz", level(lower, event.Name), want, 3)
		measure.Near(t, event.Name+": dB at 96 kHz", level(higher, event.Name), want-1.5, 4.5)
	}
}
