package patches_test

import (
	"math"
	"testing"

	"burble/internal/measure"
)

func semitones(from, to float64) float64 { return 12 * math.Log2(to/from) }

func TestLaserDivesAndFollowsItsPitch(t *testing.T) {
	s := newStage(t)
	zap := s.hear("laser length=1.5s grit=0", 1.5)
	for at := 0.0; at < 0.8; at += 0.2 {
		exceeds(t, "pitch", zap.Between(at, at+0.05).Pitch(), zap.Between(at+0.2, at+0.25).Pitch(), 1.1)
	}
	higher := s.hear("laser length=1.5s grit=0 pitch=1760Hz", 1.5)
	measure.Near(t, "semitones", semitones(zap.Between(0.9, 1).Pitch(), higher.Between(0.9, 1).Pitch()), 12, 2.5)
}

func TestShieldHumsSagsAndRings(t *testing.T) {
	s := newStage(t)
	full := s.hear("shield", 4, "3 send a hit")
	measure.Near(t, "hum", full.Between(1, 3).Spectrum().Strongest(50, 160), 110, 1.5)
	measure.Near(t, "drained hum", s.hear("shield strength=0", 3).Between(1, 3).Spectrum().Strongest(50, 130), 82.5, 1.5)
	exceeds(t, "level of a hit", full.Between(3, 3.05).RMS(), full.Between(1, 3).RMS(), 1.5)
}

func TestJumpRisesWithItsHeight(t *testing.T) {
	s := newStage(t)
	rise := func(hop measure.Signal) float64 {
		end := lasts(hop)
		return semitones(220, hop.Between(end-0.04, end).Pitch())
	}
	measure.Near(t, "semitones of a low jump", rise(s.hear("jump height=0", 0.5)), 0.8*12, 1.5)
	measure.Near(t, "semitones of a high jump", rise(s.hear("jump height=1", 0.5)), 1.8*12, 1.5)
}

func TestChimesPlayTheirNotes(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct {
		event         string
		first, second float64 // semitones above A4
	}{
		{"pickup pitch=A4", 0, 5},
		{"pickup pitch=A4 streak=4", 7, 12},
		{"menu_select pitch=A4", 0, 7},
		{"menu_back pitch=A4", 0, -7},
		{"menu_move pitch=A4", 0, 0},
	} {
		chime := s.hear(c.event, 0.2)
		measure.Near(t, c.event+": first note", semitones(440, chime.Between(0, 0.055).Pitch()), c.first, 0.25)
		measure.Near(t, c.event+": second note", semitones(440, chime.Between(0.08, 0.15).Pitch()), c.second, 0.25)
	}
}

func TestMenuErrorBuzzesTwice(t *testing.T) {
	buzz := newStage(t).hear("menu_error", 0.4)
	first, gap, second := buzz.Between(0, 0.08), buzz.Between(0.105, 0.12), buzz.Between(0.13, 0.23)
	exceeds(t, "level of both buzzes", min(first.RMS(), second.RMS()), gap.RMS(), 30)
	measure.Within(t, "pitch", buzz.Pitch(), 150, 170)
}
