package render_test

import (
	"fmt"
	"math"
	"testing"
)

func TestGainsByPlace(t *testing.T) {
	const centre = math.Sqrt2 / 2
	for name, c := range map[string]struct {
		project, settings, start, listener string
		left, right                        float64
	}{
		"no position":            {"", "", "", "x=9", centre, centre},
		"to the right":           {"", "", "x=5", "", 0, 1},
		"30 degrees left":        {"", "", "x=-1 z=-1.7320508", "", math.Sin(math.Pi / 3), 0.5},
		"inside the head":        {"", "", "x=0.5", "", 0.5, math.Sin(math.Pi / 3)},
		"a listener who moved":   {"", "", "x=5", "x=9", 1, 0},
		"a listener who turned":  {"", "", "z=-5", "fx=1", 1, 0},
		"a listener upside down": {"", "", "x=5", "uy=-1", 1, 0},
		"inverse":                {"", "distance 2..60 inverse", "x=8", "", 0, 0.25},
		"inverse, inside":        {"", "distance 2..60 inverse", "x=1.5", "", 0, 1},
		"inverse, at the edge":   {"", "distance 2..60 inverse", "x=60", "", 0, 0},
		"linear":                 {"", "distance 2..62 linear", "y=17", "", 0.75 * centre, 0.75 * centre},
		"a cone that faces":      {"", "cone 60..180 -20dB", "x=5 fx=-1", "", 0, 1},
		"a cone turned away":     {"", "cone 60..180 -20dB", "x=5 fx=1", "", 0, 0.1},
		"a cone half turned":     {"", "cone 60..180 -20dB", "x=5 fx=-1 fy=1.7320508", "", 0, 0.55},
		"occluded":               {"", "", "x=5 occlusion=1", "", 0, 0.25},
		"pixels":                 {"project { units_per_metre 100 }", "", "x=50", "", 0.5, math.Sin(math.Pi / 3)},
	} {
		t.Run(name, func(t *testing.T) {
			score := "0.01 start a e " + c.start
			if c.listener != "" {
				score += "; 0.01 set listener " + c.listener
			}
			k := play(t, c.project+"\nevent e { "+c.settings+"\n out = 0.5 }", score, 0.05)
			frames := []int{480, 2000}
			if name == "occluded" {
				frames = frames[1:] // its filter has to charge
			}
			for _, frame := range frames {
				near(t, "the left", k.left[frame]*2, c.left, 1e-4)
				near(t, "the right", k.right[frame]*2, c.right, 1e-4)
			}
		})
	}
}

func TestDoppler(t *testing.T) {
	for start, want := range map[string]float64{
		"0 start a e x=500 vx=-34.3":                    1 / 0.9,
		"0 start a e x=500 vx=34.3":                     1 / 1.1,
		"0 start a e x=500 vy=34.3":                     1,
		"0 start a e x=500; 0 set listener vx=34.3":     1.1,
		"0 start a e x=500 vx=99; 0 set listener vx=99": 1,
		"0 start a s x=500 vx=-34.3":                    1 / 0.9,
		"0 start a still x=500 vx=-34.3":                1,
	} {
		k := open(t, setup{files: corpusFiles, score: start, patch: `event e { out = sine(320Hz) * 0.5 }
			event s { out = sample("tone.wav", loop: true) }
			event still { doppler 0; out = sine(320Hz) * 0.5 }`}).until(0.3)
		near(t, start, pitch(k.right)*rate/320, want, 1e-4)
	}
}

func TestAirAndOcclusionTakeTheHighs(t *testing.T) {
	loss := func(settings, start string, hertz int) float64 {
		k := play(t, fmt.Sprintf("event e { %s\n out = sine(%d) * 0.5 }", settings, hertz), "0 start a e "+start, 0.2)
		return decibels(rms(k.right[4800:]) * 2 * math.Sqrt2)
	}
	near(t, "4 kHz through 100 m of air", loss("air 1", "x=100", 4000), -1.6e-9*4000*4000*100, 0.4)
	near(t, "100 Hz through 100 m of air", loss("air 1", "x=100", 100), 0, 0.01)
	near(t, "4 kHz with no air", loss("", "x=100", 4000), 0, 0.001)
	near(t, "800 Hz, occluded", loss("", "x=5 occlusion=1", 800), -12-6, 0.1)
}

func TestMovesAtSixtyASecondAreSmooth(t *testing.T) {
	score := "0 start a e x=-20 y=1;"
	for i := 1; i < 120; i++ {
		score += fmt.Sprintf("%.5f move a %.3f 1;", float64(i)/60, -20+float64(i)/3)
	}
	k := play(t, "event e { distance 1..30; out = 0.5 }", score, 2)
	if step := max(largestStep(k.left), largestStep(k.right)); step > 0.0004 || peak(k.left) < 0.35 {
		t.Errorf("the largest step is %g, and the peak %g", step, peak(k.left))
	}
}

func TestTheListenersFirstMoveDoesNotClick(t *testing.T) {
	for _, change := range []string{"move listener 10 0", "set listener fz=1"} {
		k := play(t, "event e { out = 0.5 }", "0 start a e x=5; 0.1025 "+change, 0.2)
		near(t, change, k.left[9000], 0.5, 0.001)
		near(t, "the largest step", max(largestStep(k.left), largestStep(k.right)), 0, 0.01)
	}
}
