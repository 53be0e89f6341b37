package patches_test

import (
	"math"
	"testing"

	"burble/internal/measure"
)

// kWeighting holds b0, b1, b2, a1 and a2 of the two filters of ITU-R BS.1770 at 48 kHz.
var kWeighting = [2][5]float64{
	{1.53512485958697, -2.69169618940638, 1.19839281085285, -1.69065929318241, 0.73248077421585},
	{1, -2, 1, -1.99004745483398, 0.99007225036621},
}

// loudness gives the BS.1770 loudness of the loudest 400 ms, in LUFS: the momentary maximum.
func loudness(sound measure.Sound) float64 {
	const window = 19200
	power := make([]float64, len(sound.Left.Samples))
	for _, channel := range []measure.Signal{sound.Left, sound.Right} {
		var state [2][2]float64
		for i, x := range channel.Samples {
			for stage, c := range kWeighting {
				y := c[0]*x + state[stage][0]
				state[stage] = [2]float64{c[1]*x - c[3]*y + state[stage][1], c[2]*x - c[4]*y}
				x = y
			}
			power[i] += x * x
		}
	}
	var sum, most float64
	for i := range power {
		if sum += power[i]; i >= window {
			sum -= power[i-window]
		}
		most = max(most, sum)
	}
	return -0.691 + 10*math.Log10(most/window)
}

// The standard's own check: a full-scale sine of 997 Hz in one channel reads -3.01.
func TestLoudnessMeterIsCalibrated(t *testing.T) {
	tone := measure.Sound{Left: measure.Sine(48000, 1, 997, 1), Right: measure.Sine(48000, 1, 997, 0)}
	measure.Near(t, "LUFS", loudness(tone), -3.01, 0.02)
}

// contour gives a signal's RMS over steps of this many seconds.
func contour(s measure.Signal, step float64) measure.Signal {
	frames := int(step * s.Rate)
	levels := measure.Signal{Rate: s.Rate / float64(frames)}
	for at := 0; at+frames <= len(s.Samples); at += frames {
		levels.Samples = append(levels.Samples, s.Frames(at, at+frames).RMS())
	}
	return levels
}

// onsets gives the times at which a signal's contour rises past a share of its peak, having been below half of that.
func onsets(s measure.Signal, step, share float64) (times []float64) {
	levels := contour(s, step)
	threshold, armed := levels.Peak()*share, true
	for i, level := range levels.Samples {
		if armed && level > threshold {
			times, armed = append(times, float64(i)/levels.Rate), false
		}
		armed = armed || level < threshold/2
	}
	return times
}

// lasts gives the time at which a signal is last within 40 dB of its peak.
func lasts(s measure.Signal) float64 { return float64(s.Last(s.Peak()/100)) / s.Rate }

func brightness(s measure.Signal) float64 { return s.Spectrum().Centroid() }

func crest(s measure.Signal) float64 { return s.Peak() / s.RMS() }

// share gives the part of a signal's power that lies between two frequencies.
func share(s measure.Signal, low, high float64) float64 {
	spectrum := s.Spectrum()
	return math.Pow(spectrum.Band(low, high)/spectrum.Band(0, s.Rate/2), 2)
}

// exceeds fails a test unless one measure is more than factor times another.
func exceeds(t testing.TB, what string, more, less, factor float64) {
	t.Helper()
	if !(more > less*factor) {
		t.Errorf("%s: %.4g is not above %g times %.4g", what, more, factor, less)
	}
}
