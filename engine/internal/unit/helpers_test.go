package unit_test

import (
	"fmt"
	"math/cmplx"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"burble/engine"
	"burble/internal/measure"
)

var (
	near   = measure.Near
	within = measure.Within
	dB     = measure.DB
)

// headroom keeps a test's signal under the master's limiter. It is a power of two, so it is exact.
const headroom = 1024

// rig renders the body of an event.
type rig struct {
	*testing.T
	rate  float64
	score []step // for the instance a
	files map[string][]byte
}

type step struct {
	time    float64
	message string
}

func at48k(t *testing.T) rig { return rig{T: t, rate: 48000} }

func atEachRate(t *testing.T, test func(r rig)) {
	t.Parallel()
	for _, rate := range []float64{44100, 48000, 96000} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			t.Parallel()
			test(rig{T: t, rate: rate})
		})
	}
}

// all renders bodies one after another, on one engine. A body is statements, and last an expression.
// Mono comes out on both sides at unity.
func (r rig) all(seconds float64, bodies ...string) (lefts, rights []measure.Signal) {
	r.Helper()
	frames := int(seconds*r.rate + 0.5)
	period := (frames + int(r.rate/100)) &^ 63
	var patch, score strings.Builder
	for i, body := range bodies {
		last, start := strings.LastIndexAny(body, ";\n")+1, float64(i*period)/r.rate
		fmt.Fprintf(&patch, "event e%d {\n%s\nout = (%s) * [1, 1] / %d\n}\n", i, body[:last], body[last:], headroom)
		fmt.Fprintf(&score, "%.9f start a e%d\n", start, i)
		for _, step := range r.score {
			fmt.Fprintf(&score, "%.9f %s\n", start+step.time, step.message)
		}
		fmt.Fprintf(&score, "%.9f stop a now\n", start+float64(frames)/r.rate)
	}
	sound := measure.Job{
		Patch: patch.String(), Score: score.String(), Seconds: float64(len(bodies)*period) / r.rate, Rate: int(r.rate), Files: r.files,
	}.Render(r.T)
	for _, n := range sound.Notifications {
		if n.Type != engine.Started && n.Reason != "stopped" {
			r.Fatalf("%+v in\n%s", n, &patch)
		}
	}
	floats.Scale(headroom, sound.Left.Samples)
	floats.Scale(headroom, sound.Right.Samples)
	for i := range bodies {
		lefts, rights = append(lefts, sound.Left.Frames(i*period, i*period+frames)), append(rights, sound.Right.Frames(i*period, i*period+frames))
	}
	return lefts, rights
}

// batch gathers bodies and their checks, since making an engine takes longer than a short render.
type batch struct {
	bodies []string
	checks []func(measure.Signal)
}

func (b *batch) add(body string, check func(s measure.Signal)) {
	b.bodies, b.checks = append(b.bodies, body), append(b.checks, check)
}

func (b *batch) run(r rig, seconds float64) {
	r.Helper()
	lefts, _ := r.all(seconds, b.bodies...)
	for i, check := range b.checks {
		check(lefts[i])
	}
}

func (r rig) stereo(seconds float64, format string, args ...any) (left, right measure.Signal) {
	r.Helper()
	lefts, rights := r.all(seconds, fmt.Sprintf(format, args...))
	return lefts[0], rights[0]
}

func (r rig) mono(seconds float64, format string, args ...any) measure.Signal {
	r.Helper()
	left, _ := r.stereo(seconds, format, args...)
	return left
}

// follows checks every frame of a signal against a function of time.
func (r rig) follows(what string, s measure.Signal, tolerance float64, want func(time float64) float64) {
	r.Helper()
	near(r, "the error of "+what, s.Minus(measure.Generate(s.Rate, float64(len(s.Samples))/s.Rate, want)).Peak(), 0, tolerance)
}

// gainAt gives the gain of an impulse response, in decibels.
func gainAt(response measure.Signal, hz float64) float64 { return dB(cmplx.Abs(response.Response(hz))) }

// fall gives the decibels that a partial loses from one stretch of time to a later one.
func fall(s measure.Signal, hz, from, to, length float64) float64 {
	return dB(s.Between(from, from+length).Amplitude(hz) / s.Between(to, to+length).Amplitude(hz))
}

// refusal returns the error that an expression gives, or "".
func (r rig) refusal(expression string) string {
	project, err := measure.Job{Patch: "event e {\nparam p = 1\nout = " + expression + "\n}", Files: r.files}.Load()
	if err == nil {
		_, err = project.Verify(int(r.rate))
	}
	if err == nil {
		return ""
	}
	return err.Error()
}

func (r rig) refuses(expression, want string) {
	r.Helper()
	if got := r.refusal(expression); !strings.Contains(got, want) || !strings.HasPrefix(got, "test.burble:3:") {
		r.Errorf("%s gives %q, want %q at its line", expression, got, want)
	}
}
