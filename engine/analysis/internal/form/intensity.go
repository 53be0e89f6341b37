package form

import (
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// Intensity is, by step, how a moment compares with three stretches: 0.5 is like them, 0 far calmer, 1 far wilder.
type Intensity struct{ Song, Segment, Ahead []float32 }

const (
	aheadSeconds = 10

	// Drive is loudness in decibels, to which these are added for each doubling of the flux and of the centroid.
	stirDecibels, brightDecibels = 2.0, 1.5

	narrowest, widest = 3.0, 10.0 // decibels: the range of what takes the intensity from 0.5 to 0.88
)

// FindIntensity takes the momentary K-weighted power by step, and the flux by frame.
func FindIntensity(momentary, centroid, flux []float32, segments []Segment) Intensity {
	drive, spread := findDrive(momentary, centroid, flux)
	compare := func(x float32, usual float64) float32 { return float32(0.5 + math.Tanh((float64(x)-usual)/spread)/2) }
	n := len(drive)
	in := Intensity{make([]float32, n), make([]float32, n), make([]float32, n)}
	usual := quantile(drive, 0.5)
	for s, x := range drive {
		in.Song[s] = compare(x, usual)
		in.Ahead[s] = compare(x, mean(drive[s:min(s+aheadSeconds*spectral.StepRate, n)]))
	}
	for _, segment := range segments {
		usual := quantile(during(drive, spectral.StepRate, segment.Start, segment.End), 0.5)
		for s := int(segment.Start * spectral.StepRate); s < min(int(segment.End*spectral.StepRate)+1, n); s++ {
			in.Segment[s] = compare(drive[s], usual)
		}
	}
	for s, power := range momentary {
		if spectral.LUFS(float64(power)) < -70 && float64(drive[s]) < usual-3*spread {
			in.Song[s], in.Segment[s], in.Ahead[s] = 0, 0, 0 // silence is calm, even amid more silence
		}
	}
	return in
}

// findDrive gives each step's drive over the two seconds around it, and how widely the song's drive ranges.
func findDrive(momentary, centroid, flux []float32) (drive []float32, spread float64) {
	floor := spectral.Gated(momentary) * 1e-4
	drive = make([]float32, len(momentary))
	for s := range drive {
		t := float64(s) / spectral.StepRate
		from, to := max(t-1, 0), t+1
		power, brightness := during(momentary, spectral.StepRate, from, to), 0.0
		for i, hertz := range during(centroid, spectral.StepRate, from, to) {
			brightness += float64(hertz*power[i]) / float64(len(power))
		}
		loudness := mean(power) + floor + 1e-20
		drive[s] = float32(spectral.Decibels(loudness) + brightDecibels*math.Log2(brightness/loudness+200) +
			stirDecibels*math.Log2(mean(during(flux, spectral.FrameRate, from, to))+0.01))
	}
	return drive, min(max((quantile(drive, 0.9)-quantile(drive, 0.1))/2, narrowest), widest)
}

func quantile(values []float32, share float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return float64(sorted[int(share*float64(len(sorted)))])
}

// Energy is the mean of the song's intensity over a segment.
func (in Intensity) Energy(s Segment) float64 {
	return mean(during(in.Song, spectral.StepRate, s.Start, s.End))
}
