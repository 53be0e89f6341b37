package plot

import (
	"math"
	"testing"
)

const rate = 48000

// burst is 4 s from a start of 10 s, with a sine in its second half.
func burst(hertz float64, left, right float32) *Picture {
	s := NewSound(rate, 10, 4*rate)
	s.Write(make([]float32, 2*2*rate))
	for i := range 2 * rate {
		x := float32(math.Sin(2 * math.Pi * hertz * float64(i) / rate))
		s.Write([]float32{left * x, right * x})
	}
	return s.Draw("burst")
}

func TestASineIsDrawnAtItsTimePitchAndLevel(t *testing.T) {
	for _, hertz := range []float64{200, 1000, 12000} {
		p := burst(hertz, 0.1, -0.1)
		levels, loudest := p.sound.levels[p.X(13)-marginLeft], 0
		for row, level := range levels {
			if level > levels[loudest] {
				loudest = row
			}
		}
		// A Hann window loses up to 1.42 dB between two bins, and a bin is 11.7 Hz wide.
		if level := decibels(float64(levels[loudest])); level > -19.9 || level < -21.5 {
			t.Errorf("%g Hz: the level is %.1f dB, want -20", hertz, level)
		}
		if y := p.Spectrum.Max.Y - 1 - loudest; y < p.Y(hertz+12)-1 || y > p.Y(hertz-12)+1 {
			t.Errorf("%g Hz is on row %d, but its label on %d", hertz, y, p.Y(hertz))
		}
		if p.RGBAAt(p.X(11.9), p.Y(hertz)) != panel || p.RGBAAt(p.X(12.05), p.Y(hertz)).R < 200 {
			t.Errorf("%g Hz does not begin at 12 s", hertz)
		}
	}
}

func TestEachChannelHasItsOwnWaveform(t *testing.T) {
	p := burst(1000, 0.5, 0)
	if p.RGBAAt(p.X(13), p.Waves[0].Min.Y+2) != peakInk || p.RGBAAt(p.X(13), p.Waves[1].Min.Y+2) != panel {
		t.Error("only the left should reach the top of its panel")
	}
}

func TestTinySoundsAreDrawn(t *testing.T) {
	for _, frames := range []int64{0, 1, 100} {
		s := NewSound(8000, 0, frames)
		s.Write(make([]float32, 2*frames))
		if p := s.Draw(""); p.RGBAAt(p.Spectrum.Min.X, p.Y(1000)) != panel {
			t.Errorf("%d silent frames are not dark", frames)
		}
	}
}
