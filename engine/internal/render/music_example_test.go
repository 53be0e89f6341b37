package render_test

import (
	"fmt"
	"math"
	"testing"

	"burble/engine/internal/render"
)

// The example from the language's description.
const overworld = `
event chip {                       // an instrument is an event; each note is a child instance
  param freq = A4
  param velocity = 1
  out = pulse(freq) * adsr(gate, 2ms, 60ms, 0.6, 80ms) * velocity * 0.2
}

event overworld {
  tempo 105                        // any expression, so a param can drive it
  meter 4/4
  param size = 0 in 0..2
  param enemies = 0 in 0..10
  param danger = 0 in 0..1

  track lead plays chip
  track bass plays chip gain size / 2
  track drums gain enemies / 10

  section calm 2bars {             // the first section starts; a section repeats unless it says ` + "`then`" + `
    lead: notes("E4 G4 ~ [A4 B4] | D5 _ B4 ~")
    bass: midi("theme.mid", track: 2)
    drums: clip("calm_drums.wav")
  }
  section combat 4bars then shuffle([combat, calm]) {
    drums: clip("war_drums.wav")
  }

  track brass nearest [1 - danger, 0, danger] at beat fade 200ms {
    clip("brass_calm.wav") is [1, 0, 0]
    clip("brass_war.wav") is [0, 0.3, 1]
  }

  on fight { goto combat at bar fade 1beat }
  on relax { goto calm at bar }
  on hit { play laser() at beat within 1.5s }
  when enemies > 8 { goto combat at bar }
}`

func overworldFiles() map[string][]byte {
	hum := func(hertz float64) []byte {
		return floatWAV(rate, 2, 4*rate, func(frame, _ int) float64 { return tone(rate, hertz)(frame, 0) / 5 })
	}
	const bass = "MTrk\x00\x00\x00\x0c" + "\x00\x90\x2d\x7f" + "\x08\x80\x2d\x00" + "\x00\xff\x2f\x00" // A2 for two bars
	return map[string][]byte{
		"theme.mid":      []byte("MThd\x00\x00\x00\x06\x00\x01\x00\x02\x00\x01" + "MTrk\x00\x00\x00\x04\x00\xff\x2f\x00" + bass),
		"calm_drums.wav": hum(50), "war_drums.wav": hum(70), "brass_calm.wav": hum(150), "brass_war.wav": hum(250),
	}
}

// amplitude measures one frequency over a fifth of a second.
func (g *gig) amplitude(from, hertz float64) float64 {
	var sin, cos float64
	samples := g.left[int(from*rate):][:rate/5]
	for i, x := range samples {
		weight := 1 - math.Cos(2*math.Pi*float64(i)/float64(len(samples)))
		s, c := math.Sincos(2 * math.Pi * hertz * float64(i) / rate)
		sin, cos = sin+float64(x)*weight*s, cos+float64(x)*weight*c
	}
	return 2 * math.Hypot(sin, cos) / float64(len(samples))
}

func TestTheLanguagesExample(t *testing.T) {
	g := &gig{take: open(t, setup{patch: overworld, files: overworldFiles(), library: true, score: `0 start m overworld
		0.5 set m size=2 enemies=5; 1 set m danger=1; 3 set m enemies=10; 6 send m hit; 6.5 send m relax`})}
	g.to(8).want(render.Section, "0 calm, 219429 combat, 329143 calm").want(render.Started, "0, 301714")
	const note = 4 / math.Pi * 0.6 * 0.2 * math.Sqrt2 / 2
	for _, c := range []struct{ time, hertz, want float64 }{
		{0.25, 329.63, note}, {0.25, 110, 0}, {0.25, 50, 0}, {0.25, 150, 0.1},
		{0.8, 392, note}, {0.8, 110, note}, {0.8, 50, 0.05}, {1.4, 150, 0}, {1.4, 250, 0.1}, {1.4, 392, 0},
		{2.8, 587.33, note}, {5.5, 70, 0.1}, {5.5, 50, 0}, {7.1, 50, 0.1}, {7.1, 70, 0},
	} {
		near(t, fmt.Sprintf("%g Hz at %g s", c.hertz, c.time), g.amplitude(c.time, c.hertz), c.want, 0.003)
	}
}
