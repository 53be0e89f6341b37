package quantity

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text  string
		value float64
		unit  Unit
	}{
		{"3", 3, None}, {"-.5", -0.5, None}, {"+2.", 2, None}, {"1e3", 1000, None},
		{"440Hz", 440, Hertz}, {"440hz", 440, Hertz}, {"2kHz", 2000, Hertz}, {"2KHZ", 2000, Hertz},
		{"120ms", 0.12, Seconds}, {"2s", 2, Seconds}, {"2S", 2, Seconds}, {"1e-3s", 0.001, Seconds},
		{"-6dB", 0.501187, Decibels}, {"20DB", 10, Decibels},
		{"7st", 1.498307, Semitones}, {"-12st", 0.5, Semitones}, {"50%", 0.5, Percent},
		{"1beat", 1, Beats}, {"2Beats", 2, Beats}, {"1bar", 1, Bars}, {"2bars", 2, Bars},
		{"A4", 440, Hertz}, {"C#3", 138.591315, Hertz}, {"Eb2", 77.781746, Hertz},
		{"Cb4", 246.941651, Hertz}, {"B#3", 261.625565, Hertz},
	} {
		value, unit, err := Parse(c.text)
		if err != nil || unit != c.unit || math.Abs(value-c.value) > 1e-6 {
			t.Errorf("%s is %v %v (%v), want %v %v", c.text, value, unit, err, c.value, c.unit)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "Hz", "a4", "H4", "A", "A44", "Ax4", "0,5", "1 Hz", "NaN", "Inf", "0x10", "0x1p4", "1_000", "Inf%", "1s%", "--1"} {
		if _, _, err := Parse(text); !errors.Is(err, ErrNotNumber) {
			t.Errorf("%q gives %v, want ErrNotNumber", text, err)
		}
	}
	for text, want := range map[string]string{"2sec": "unknown unit", "1e999": "too large", "1e39": "too large", "9999dB": "too large"} {
		if _, _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
