package engine_test

import (
	"math"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

// Each of these patches uses many forms together, as a first project would.

func TestALaserSweepsIsLimitedAndEnds(t *testing.T) {
	const patch = `bus sfx
	event laser {
		param pitch = 880Hz in 100Hz..4kHz
		oneshot
		bus sfx
		limit 32 steal oldest cooldown 20ms
		priority 1
		distance 2..60 inverse

		env = decay(start, 150ms)
		out = saw(pitch * (0.3 + env)).lowpass(3kHz, q: 2) * env
	}`
	sound := measure.Render(t, patch, "0 play laser pitch=9kHz\n0.01 play laser\n0.5 play laser x=60", 1)
	measure.Near(t, "where the sweep from the top of its range ends", sound.Left.Between(0.13, 0.16).Pitch(), 0.3*4000, 10)
	measure.Near(t, "the peak from 60 away", sound.Right.Between(0.5, 1).Peak(), 0, 0)
	if dropped, ended := sound.Of(engine.Dropped), sound.Of(engine.Ended); len(dropped) != 1 || dropped[0].Reason != "cooldown" || len(ended) != 2 {
		t.Errorf("got %+v", sound.Notifications)
	}
}

func TestACarRevsBackfiresAndRingsOut(t *testing.T) {
	const patch = `def firing(rpm, cylinders = 4) = rpm / 60 * cylinders / 2
	event car {
		param rpm = 900 in 600..8000 smooth 80ms
		param load = 0 in 0..1
		var bang = 0

		on backfire(force = 1) { bang = force }

		tone = curve(rpm, [600, 8000], [400Hz, 5kHz])
		body = pulse(firing(rpm), width: 0.3).drive(1 + 4 * load).lowpass(tone)
		pop = noise().bandpass(900Hz, q: 3) * decay(backfire, 90ms) * bang
		out = (body * 0.4 + pop) * adsr(gate, 50ms, 0s, 1, 300ms)
	}`
	pop := func(command string) measure.Sound {
		return measure.Render(t, patch, "0 start c car\n0.5 set c rpm=3000\n1 stop c\n"+command, 1.6)
	}
	plain := pop("")
	measure.Near(t, "the idle", plain.Left.Between(0.1, 0.5).Pitch(), 30, 0.5)
	measure.Near(t, "the revs", plain.Left.Between(0.6, 1).Pitch(), 100, 0.5)
	measure.Within(t, "the end of its release", float64(plain.Of(engine.Ended)[0].Frame)/48000, 1.3, 1.5)
	full, half := pop("0.7 send c backfire").Left.Minus(plain.Left), pop("0.7 send c backfire 0.5").Left.Minus(plain.Left)
	measure.Near(t, "the backfire's frame", float64(full.Onset(1e-5)), 33600, 2)
	measure.Near(t, "half the force", half.RMS()/full.RMS(), 0.5, 0.001)
}

func TestAWalkerIsSilentAndItsStepsOverlap(t *testing.T) {
	const patch = `event squelch { param force = 0; out = [force, 0] }
	event tap { param pitch = 1; on start { emit pitch(pitch) } }
	event walker {
		on step(surface = "stone", force = 0.5) {
			if surface == "mud" { play squelch(force: force) } else { play tap(pitch: random(-1st, 1st)) }
		}
	}`
	sound := measure.Render(t, patch, "0 start w walker\n"+strings.Repeat("0.01 send w step\n", 100)+"0.02 send w step mud\n0.03 send w step \"mud\" 0.25", 0.04)
	measure.Near(t, "the walker", sound.Left.Between(0, 0.02).Peak(), 0, 0)
	measure.Near(t, "two steps", sound.Left.Samples[1900], 0.75, 1e-6)
	lowest, highest := math.Inf(1), 0.0
	for _, n := range sound.Of(engine.Emit) {
		lowest, highest = min(lowest, n.Args[0].Number()), max(highest, n.Args[0].Number())
	}
	measure.Within(t, "the lowest tap, in semitones", 12*math.Log2(lowest), -1, -0.8)
	measure.Within(t, "the highest", 12*math.Log2(highest), 0.8, 1)
}

func TestAMixerDucksSendsAndGoesUnderwater(t *testing.T) {
	const patch = `bus dialogue
	bus sfx   { send hall -18dB }
	bus hall  { out = input.reverb(time: 2.4s) }
	bus music {
		param muffle = 20kHz in 100Hz..20kHz
		duck under dialogue by -12dB attack 80ms hold 400ms release 600ms
		out = input.lowpass(muffle)
	}
	bus steps into sfx
	snapshot underwater fade 300ms { music.muffle = 600Hz; sfx.gain = -6dB }
	event tune { bus music; out = sine(2400Hz) * [0.2, 0.2] }
	event talk { bus dialogue; out = sine(200Hz) * 0.2 }
	event step { bus steps; out = sine(5kHz) * [0.2, 0.2] }`
	level := func(score string, hertz float64) float64 {
		return measure.DB(measure.Render(t, patch, score, 0.6).Left.Between(0.4, 0.6).Amplitude(hertz) / 0.2)
	}
	const dry, under = "0 set bus.hall gain=0\n0 play step\n", "0 set snapshot.underwater intensity=1\n"
	measure.Near(t, "the music", level("0 play tune", 2400), 0, 0.05)
	measure.Near(t, "the music under a voice", level("0 play tune\n0 play talk", 2400), -12, 0.05)
	measure.Near(t, "the music two octaves above the muffle", level(under+"0 play tune", 2400), -24.2, 0.2)
	measure.Near(t, "a step", level(dry, 5000), 0, 0.05)
	measure.Near(t, "a step under water", level(under+dry, 5000), -6, 0.05)
	measure.Within(t, "a step's echo", level("0 start s step\n0.3 stop s", 5000), -70, -15)
}
