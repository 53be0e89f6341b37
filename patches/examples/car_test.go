package examples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

// revving takes the engine from 2,000 to 6,000 rpm in 2 s. Each message comes up to 12 ms late.
func revving() string {
	var score strings.Builder
	jitter := rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(&score, "0 start c car rpm=2000")
	for frame := 1.0; frame <= 120; frame++ {
		fmt.Fprintf(&score, "%f set c rpm=%f load=%f\n", frame*gameFrame+0.012*jitter.Float64(), 2000+4000*frame/120, frame/120)
	}
	return score.String()
}

// frequencies measures a plain tone over each run of some cycles.
func frequencies(tone measure.Signal, cycles int) (hertz []float64) {
	var crossings []float64
	for i, x := range tone.Samples[1:] {
		if before := tone.Samples[i]; before < 0 && x >= 0 {
			crossings = append(crossings, float64(i)+before/(before-x))
		}
	}
	for i := cycles; i < len(crossings); i += cycles {
		hertz = append(hertz, float64(cycles)*tone.Rate/(crossings[i]-crossings[i-cycles]))
	}
	return hertz
}

func TestCarPitchFollowsTheRevs(t *testing.T) {
	sound := example(t, "car", revving(), 3).Render(t).Left
	for at := 0.5; at < 2; at += 0.25 {
		const lag = 0.08 // the param's smoothing
		firing := (2000 + 2000*(at-lag)) / 30
		measure.Near(t, fmt.Sprint("pitch at ", at), sound.Between(at-0.08, at+0.08).Pitch(), firing, 0.015*firing)
	}
	measure.Near(t, "last pitch", sound.Between(2.2, 3).Pitch(), 200, 0.05)
}

// The engine's note is too low to be timed between two messages, so the test listens to its tenth harmonic alone.
func TestCarPitchHasNoSteps(t *testing.T) {
	// pace gives the slowest and the fastest rise of the pitch over about 4 ms, as shares of its mean rise.
	pace := func(smoothing string) (slowest, fastest float64) {
		job := example(t, "car", revving(), 2)
		edit(t, job, "car.burble", "out = (exhaust + intake)", "out = sine(firing * 10)\n whole = (exhaust + intake)")
		edit(t, job, "car.burble", "smooth 80ms", smoothing)
		const cycles, meanRise = 6, 10 * 2000.0 / 30
		hertz := frequencies(job.Render(t).Left.Between(0.5, 2), cycles)
		var rises []float64
		for i := 1; i < len(hertz); i++ {
			rises = append(rises, (hertz[i]-hertz[i-1])/(cycles/hertz[i])/meanRise)
		}
		return slices.Min(rises), slices.Max(rises)
	}
	slowest, fastest := pace("smooth 80ms")
	measure.Within(t, "slowest rise", slowest, 0.6, 1)
	measure.Within(t, "fastest rise", fastest, 1, 1.4)
	if slowest, fastest := pace("smooth 0"); slowest > 0.1 || fastest < 2 {
		t.Errorf("the measure misses the steps of an unsmoothed param: it gives %.2f to %.2f", slowest, fastest)
	}
}

func TestCarLoadMakesItLouderAndBrighter(t *testing.T) {
	sound := example(t, "car", "0 start c car rpm=3000\n0.5 set c load=1", 1).Render(t).Left
	coasting, pulling := sound.Between(0.1, 0.5), sound.Between(0.6, 1)
	measure.Within(t, "rise in level", measure.DB(pulling.RMS()/coasting.RMS()), 4, 15)
	measure.Within(t, "rise above 1 kHz", measure.DB(pulling.Spectrum().Band(1000, 8000)/coasting.Spectrum().Band(1000, 8000)), 15, 60)
}

func TestCarBackfiresOnTheFrameOfItsCommand(t *testing.T) {
	const running = "0 start c car rpm=2000 x=-8\n"
	plain := example(t, "car", running, 1.5).Render(t)
	var peaks []float64
	for _, force := range []string{"1", "0.5"} {
		sound := example(t, "car", running+"0.2503 send c backfire "+force, 1.5).Render(t)
		bang := sound.Left.Minus(plain.Left)
		if ended := sound.Of(engine.Ended); bang.Onset(1e-6) != 12014 || len(ended) != 1 || ended[0].Event != "bang" {
			t.Errorf("it sounds from frame %d, and these end: %v", bang.Onset(1e-6), ended)
		}
		measure.Near(t, "on the side away from the car", sound.Right.Minus(plain.Right).Peak(), 0, 1e-6)
		peaks = append(peaks, bang.Peak())
	}
	measure.Within(t, "peak over the engine's", peaks[0]/plain.Left.Peak(), 2, 20)
	measure.Near(t, "half the force", peaks[1]/peaks[0], 0.5, 1e-3)
}

func TestCarPassesWithDopplerShift(t *testing.T) {
	const speed, aside, speedOfSound, firing = 30.0, 4.0, 343.0, 4500.0 / 30
	x := func(time float64) float64 { return speed * (time - 3) }
	moved := fmt.Sprintf("0 start c car rpm=4500 load=0.8 x=%v z=%v vx=%v\n", x(0), -aside, speed)
	for time := gameFrame; time < 6; time += gameFrame {
		moved += fmt.Sprintf("%f move c %f 0\n", time, x(time))
	}
	for name, score := range map[string]string{"by the game": moved, "by a patch": "0 start c drive_by x=-90 z=-4"} {
		sound := example(t, "car", score, 6).Render(t)
		for _, at := range []float64{0.5, 1.5, 2.5, 3.5, 4.5, 5.5} {
			near, far := sound.Left.Between(at-0.1, at+0.1), sound.Right.Between(at-0.1, at+0.1)
			if x(at) > 0 {
				near, far = far, near
			}
			receding := speed * x(at) / math.Hypot(x(at), aside)
			measure.Near(t, fmt.Sprint("moved ", name, ", ratio at ", at), near.Pitch()/firing, speedOfSound/(speedOfSound+receding), 0.001)
			measure.Within(t, "the near side over the far", measure.DB(near.RMS()/far.RMS()), 12, 60)
		}
	}
}
