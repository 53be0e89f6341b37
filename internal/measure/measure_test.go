package measure

import (
	"math"
	"testing"

	"burble/engine"
)

func TestMeasuresOfASine(t *testing.T) {
	s := Sine(44100, 1, 997.3, 0.5)
	Near(t, "RMS", s.RMS(), 0.5/math.Sqrt2, 1e-4)
	Near(t, "peak", s.Peak(), 0.5, 1e-4)
	Near(t, "pitch", s.Pitch(), 997.3, 0.01)
	Near(t, "amplitude", s.Amplitude(997.3), 0.5, 1e-5)
	Near(t, "band", s.Spectrum().Band(990, 1005), 0.5/math.Sqrt2, 1e-5)
	Near(t, "centroid", s.Spectrum().Centroid(), 997.3, 0.01)
	Near(t, "largest step", s.LargestStep(), math.Sin(math.Pi*997.3/44100), 1e-4)
	Within(t, "leakage", DB(s.Spectrum().Band(1010, 22050)), -300, -90)
}

func TestAFileComesBackOnItsFrames(t *testing.T) {
	tone := Sine(48000, 0.1, 1000, 0.5)
	sound := Job{
		Patch: `event s { oneshot; out = sample("f.wav") }`, Score: "0.01 play s", Seconds: 0.2,
		Files: map[string][]byte{"f.wav": WAV(tone, tone)},
	}.Render(t)
	Near(t, "error", sound.Right.Between(0.01, 0.11).Minus(tone).Peak(), 0, 1e-6)
	Near(t, "onset", float64(sound.Left.Onset(0)), 481, 0)
	Near(t, "last frame", float64(sound.Left.Last(0.01)), 480+4799, 0)
	if ended := sound.Of(engine.Ended); len(ended) != 1 {
		t.Errorf("ended: %v", ended)
	}
}
