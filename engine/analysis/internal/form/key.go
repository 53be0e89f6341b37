// Package form describes a song at large: its key, its segments and its intensity.
package form

import (
	"math"

	"burble/engine/analysis/internal/spectral"
)

// A Key is a tonic, as a pitch class from C, and a mode.
type Key struct {
	Tonic      int
	Minor      bool
	Confidence float64 // the correlation of the song with the key's profile
}

func (k Key) String() string {
	if k.Minor {
		return [...]string{"C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"}[k.Tonic] + " minor"
	}
	return [...]string{"C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"}[k.Tonic] + " major"
}

// profiles is how well each pitch class fits a major and a minor key, as Krumhansl and Kessler's listeners rated it.
var profiles = [2][12]float64{
	{6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88},
	{6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17},
}

// FindKey gives the key that fits best. It finds none in noise, or where all pitch classes are used alike.
func FindKey(pitches []spectral.Pitches) (best Key, found bool) {
	const leastContrast, leastFit, leastLasting = 0.15, 0.45, 0.3
	var classes [12]float64
	var total, lasting float64
	for s := range pitches {
		for class := range classes {
			// A note lasts. The chance peaks of noise and drums are gone a window later.
			const window = 4
			now, then := &pitches[s], &pitches[max(s-window, 0)]
			weight := float64(now.Bass[class] + now.Treble[class])
			classes[class], total = classes[class]+weight, total+weight
			lasting += min(weight, float64(then.Bass[class]+then.Treble[class]))
		}
	}
	shape, contrast := standardise(classes)
	for mode, profile := range profiles {
		profile, _ = standardise(profile)
		for tonic := range 12 {
			fit := 0.0
			for degree, weight := range profile {
				fit += weight * shape[(tonic+degree)%12] / 12
			}
			if fit > best.Confidence {
				best = Key{tonic, mode == 1, fit}
			}
		}
	}
	return best, contrast > leastContrast && best.Confidence > leastFit && lasting > leastLasting*total
}

// standardise gives values a mean of 0 and a deviation of 1. Contrast is their deviation over their mean.
func standardise(values [12]float64) (shape [12]float64, contrast float64) {
	var mean, square float64
	for _, x := range values {
		mean, square = mean+x/12, square+x*x/12
	}
	deviation := math.Sqrt(max(square-mean*mean, 0)) + 1e-12
	for i, x := range values {
		shape[i] = (x - mean) / deviation
	}
	return shape, deviation / (mean + 1e-9)
}
