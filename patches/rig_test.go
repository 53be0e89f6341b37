package patches_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const blockSamples = 2 * engine.BlockFrames

var loadLibrary = sync.OnceValues(func() (*engine.Project, error) { return engine.Load("") })

func library(t testing.TB) *engine.Project {
	t.Helper()
	project, err := loadLibrary()
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// effects lists the sound effects: the events at the top of the library's folder.
func effects(t testing.TB) (events []engine.EventInfo) {
	t.Helper()
	for _, event := range library(t).Describe().Events {
		if path.Dir(event.File) == "." {
			events = append(events, event)
		}
	}
	return events
}

func eachEffect(t *testing.T, test func(t *testing.T, event engine.EventInfo)) {
	for _, event := range effects(t) {
		t.Run(event.Name, func(t *testing.T) {
			t.Parallel()
			test(t, event)
		})
	}
}

// A stage plays one take after another on one engine, since making an engine takes longer than most sounds.
type stage struct {
	t      *testing.T
	engine *engine.Engine
	tape   *[]float32 // the latest take, interleaved
}

func newStage(t *testing.T) stage { return newStageAt(t, engine.DefaultRate) }

func newStageAt(t *testing.T, rate int) stage {
	return stage{t, measure.Job{Project: library(t), Rate: rate}.Start(t), new([]float32)}
}

// take starts an event, whose params may follow its name, as the instance `a`. Later messages are lines of a score.
// The recording stops after so many seconds, or on the frame where the instance ends, and then gives the reason.
func (s stage) take(event string, seconds float64, later ...string) (sound measure.Sound, reason string) {
	s.t.Helper()
	reason = s.record(event, seconds, later)
	frames := len(*s.tape) / 2
	return measure.Sound{Left: s.channel(0, frames), Right: s.channel(1, frames)}, reason
}

// hear gives the left channel of a take, with silence after its end.
func (s stage) hear(event string, seconds float64, later ...string) measure.Signal {
	s.t.Helper()
	s.record(event, seconds, later)
	return s.channel(0, int(seconds*float64(s.engine.Rate())))
}

func (s stage) record(event string, seconds float64, later []string) (reason string) {
	s.t.Helper()
	began, samples := s.engine.Frame(), 2*int(seconds*float64(s.engine.Rate()))
	s.apply(append([]string{"0 start a " + event}, later...)...)
	tape := slices.Grow((*s.tape)[:0], samples+blockSamples)[:samples+blockSamples]
	for at := 0; at < samples; at += blockSamples {
		if ended := s.render(tape[at : at+blockSamples]); ended.Reason != "" {
			*s.tape = tape[:2*(ended.Frame-began)]
			return ended.Reason
		}
	}
	*s.tape = tape[:samples]
	for s.apply("0 stop a now"); s.engine.Status().Instances > 0; {
		s.render(make([]float32, blockSamples))
	}
	return ""
}

func (s stage) channel(side, frames int) measure.Signal {
	samples := make([]float64, frames)
	for i := range min(frames, len(*s.tape)/2) {
		samples[i] = float64((*s.tape)[2*i+side])
	}
	return measure.Signal{Samples: samples, Rate: float64(s.engine.Rate())}
}

func (s stage) apply(score ...string) {
	s.t.Helper()
	lines, err := engine.ReadScore("score", strings.NewReader(strings.Join(score, "\n")))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, line := range lines {
		if refusals := s.engine.Shared().Apply(s.engine.Frame()+int64(line.Frame(s.engine.Rate())), line.Message); refusals != nil {
			s.t.Fatal(refusals)
		}
	}
}

func (s stage) render(block []float32) (ended engine.Notification) {
	s.engine.Render(block)
	for _, n := range s.engine.Shared().Notifications(nil) {
		if n.Type == engine.Ended {
			ended = n
		} else if n.Type != engine.Started {
			s.t.Errorf("notified of %+v", n)
		}
	}
	return ended
}

// choices gives an event with each of its named choices, or alone if it has none.
func choices(event engine.EventInfo) (starts []string) {
	for _, param := range event.Params {
		for _, choice := range param.Choices {
			starts = append(starts, fmt.Sprintf("%s %s=%s", event.Name, param.Name, choice))
		}
	}
	if starts == nil {
		return []string{event.Name}
	}
	return starts
}

// corners gives an event with every mix of its choices and of the ends of its params' ranges.
func corners(event engine.EventInfo) []string {
	starts := choices(event)
	for _, param := range event.Params {
		if param.Min == nil {
			continue
		}
		var both []string
		for _, start := range starts {
			for _, value := range []float64{*param.Min, *param.Max} {
				both = append(both, fmt.Sprintf("%s %s=%g", start, param.Name, value))
			}
		}
		starts = both
	}
	return starts
}
