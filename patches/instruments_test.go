package patches_test

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
	"burble/internal/measure"
	"burble/patches"
)

func instruments(t testing.TB) []engine.EventInfo {
	t.Helper()
	return slices.DeleteFunc(library(t).Describe().Events, func(e engine.EventInfo) bool { return path.Dir(e.File) != "instruments" })
}

func eachInstrument(t *testing.T, test func(t *testing.T, event engine.EventInfo)) {
	for _, event := range instruments(t) {
		t.Run(event.Name, func(t *testing.T) {
			t.Parallel()
			test(t, event)
		})
	}
}

func takesParam(event engine.EventInfo, name string) bool {
	return slices.ContainsFunc(event.Params, func(p engine.ParamInfo) bool { return p.Name == name })
}

func without(params []engine.ParamInfo, names ...string) []engine.ParamInfo {
	return slices.DeleteFunc(slices.Clone(params), func(p engine.ParamInfo) bool { return slices.Contains(names, p.Name) })
}

func TestInstrumentsAreDocumentedAndStandAlone(t *testing.T) {
	if n := len(instruments(t)); n < 8 {
		t.Fatalf("there are only %d instruments", n)
	}
	for _, event := range instruments(t) {
		source, err := fs.ReadFile(patches.Library, "instruments/"+event.Name+".burble")
		if err != nil {
			t.Fatal(err)
		}
		if tidy, err := engine.Format(event.File, source); err != nil || string(tidy) != string(source) {
			t.Errorf("run burble fmt on %s (%v)", event.File, err)
		}
		if project, err := engine.LoadFS(fstest.MapFS{event.File: {Data: source}}); err != nil {
			t.Error(err)
		} else if project.Warnings() != "" {
			t.Error(project.Warnings())
		}
		for _, param := range event.Params {
			if event.Doc == "" || param.Doc == "" || param.Min == nil {
				t.Errorf("%s and its %s need comments, and a range", event.Name, param.Name)
			}
		}
	}
}

// The pitch is the mean of the fundamental's band over both sides, since an ensemble spreads around it.
func TestInstrumentsAreInTune(t *testing.T) {
	eachInstrument(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		if !takesParam(event, "freq") {
			return
		}
		for key := 33.0; key <= 96; key += 21 {
			want := 440 * math.Exp2((key-69)/12)
			sound, _ := s.take(fmt.Sprint(event.Name, " freq=", want), 1.3)
			var power, moment float64
			for _, side := range []measure.Signal{sound.Left, sound.Right} {
				spectrum := side.Spectrum()
				for bin := int(0.85 * want / spectrum.BinHz); bin < int(1.15*want/spectrum.BinHz); bin++ {
					power += spectrum.Power[bin]
					moment += spectrum.Power[bin] * float64(bin) * spectrum.BinHz
				}
			}
			measure.Near(t, fmt.Sprint("cents off key ", key), 100*semitones(want, moment/power), 0, 3)
		}
	})
}

func TestInstrumentsMatchInLoudness(t *testing.T) {
	eachInstrument(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		lufs := func(params string) float64 {
			sound, _ := s.take(event.Name+params, 1)
			return loudness(sound)
		}
		measure.Near(t, "LUFS", lufs(""), targetLUFS, 1.5)
		if takesParam(event, "freq") {
			for _, note := range []string{"A2", "A3", "A4", "A5"} {
				measure.Near(t, "LUFS at "+note, lufs(" freq="+note), targetLUFS, 2.5)
			}
		}
	})
}

// Level goes as the square of velocity, so half is 12 dB down, and a little more where the tone dulls.
func TestInstrumentsFollowVelocity(t *testing.T) {
	eachInstrument(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		hard, soft := s.hear(event.Name, 1), s.hear(event.Name+" velocity=0.5", 1)
		measure.Within(t, "dB at half", measure.DB(soft.RMS()/hard.RMS()), -15.5, -10)
		measure.Near(t, "peak at 0", s.hear(event.Name+" velocity=0", 0.2).Peak(), 0, 0)
		if event.Name == "chip_lead" { // the hardware had only a volume
			return
		}
		treble := func(note measure.Signal) float64 { return share(note, 2.2*hard.Pitch(), 24000) }
		exceeds(t, "share of overtones", treble(hard.Between(0, 0.2)), treble(soft.Between(0, 0.2)), 1.05)
	})
}

func TestInstrumentsAreCleanAtTheirExtremes(t *testing.T) {
	eachInstrument(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		loud := event
		loud.Params = without(event.Params, "velocity")
		for _, start := range corners(loud) {
			sound, _ := s.take(start, 0.25)
			measure.Within(t, start+": peak", max(sound.Left.Peak(), sound.Right.Peak()), 0, ceiling)
			measure.Within(t, start+": the first frame", sound.Left.Frames(0, 1).Peak(), 0, 0.02)
		}
	})
}

func TestInstrumentsRingOutAndEnd(t *testing.T) {
	eachInstrument(t, func(t *testing.T, event engine.EventInfo) {
		s := newStage(t)
		var later []string
		if !event.Oneshot {
			later = []string{"0.5 stop a"}
		}
		sound, reason := s.take(event.Name, 4, later...)
		if reason == "" {
			t.Fatal("it did not end")
		}
		end := len(sound.Left.Samples)
		measure.Within(t, "seconds", float64(end)/sound.Left.Rate, 0.54, 4)
		measure.Within(t, "peak of the last frames", sound.Left.Frames(end-8, end).Peak(), 0, 0.001)
		measure.Near(t, "DC", sound.Left.Mean(), 0, 0.002)
	})
}

func TestWoodwindsHaveTheirHarmonics(t *testing.T) {
	s := newStage(t)
	reed, flute := s.hear("clarinet freq=220", 1), s.hear("flute freq=440 vibrato=0", 1)
	exceeds(t, "a clarinet's third harmonic against its second", share(reed, 640, 680), share(reed, 420, 460), 10)
	measure.Within(t, "a flute's fundamental", share(flute, 420, 460), 0.8, 0.95)
}

func TestDrumKitFollowsGeneralMIDI(t *testing.T) {
	s := newStage(t)
	drum := func(key int) measure.Signal { return s.hear(fmt.Sprint("drum_kit note=", key), 1.5) }
	for key := 35; key <= 81; key++ {
		measure.Within(t, fmt.Sprint("peak of key ", key), s.hear(fmt.Sprint("drum_kit note=", key), 0.1).Peak(), 0.02, ceiling)
	}
	measure.Near(t, "peak outside the kit", max(drum(34).Peak(), drum(82).Peak()), 0, 0)

	const kick, snare, hat, open, crash = 36, 38, 42, 46, 49
	measure.Within(t, "the kick's share below 150 Hz", share(drum(kick).Between(0, 0.2), 0, 150), 0.9, 1)
	measure.Within(t, "the snare's share above 1 kHz", share(drum(snare).Between(0, 0.1), 1000, 24000), 0.3, 0.9)
	measure.Within(t, "the hat's share above 5 kHz", share(drum(hat).Between(0, 0.1), 5000, 24000), 0.8, 1)
	exceeds(t, "length of the open hat", lasts(drum(open)), lasts(drum(hat)), 3)
	exceeds(t, "length of the crash", lasts(drum(crash)), lasts(drum(open)), 3)
	below := 0.0
	for _, tom := range []int{41, 43, 45, 47, 48, 50} {
		pitch := drum(tom).Between(0.1, 0.3).Pitch()
		exceeds(t, "pitch of the next tom", pitch, below, 1.1)
		below = pitch
	}
}

// BenchmarkInstruments reports what one note among many costs:
//
//	go test ./patches -run '^$' -bench Instruments -benchtime 1x
func BenchmarkInstruments(b *testing.B) {
	for _, event := range instruments(b) {
		b.Run(event.Name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(cost(b, event), "ns/frame")
			}
		})
	}
}

func TestManualListsTheInstrumentsAsTheyAre(t *testing.T) {
	const file = "../docs/instruments.md"
	page, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	events := instruments(t)
	for i, event := range events {
		events[i].Params = without(event.Params, "freq", "velocity")
	}
	want := strings.NewReplacer(" (loop)", "", "| event | param or command |", "| instrument | param |").Replace(table(events))
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), tableStart)
	switch written, after, found := strings.Cut(rest, tableEnd); {
	case !found:
		t.Fatal("the marks around the table are gone")
	case *update:
		if err := os.WriteFile(file, []byte(before+tableStart+want+tableEnd+after), 0o666); err != nil {
			t.Fatal(err)
		}
	case written != want:
		t.Error("docs/instruments.md is out of date: go test ./patches -run Manual -update")
	}
}
