package rhythm

import (
	"math"
	"slices"
	"sort"

	"burble/engine/analysis/internal/spectral"
)

const fewestBeats = 4

// trim drops the beats before the music's first onset and after its last, and the runs of mere guesses at either end.
func trim(beats []float64, odds []float32, onsets []spectral.Onset) []float64 {
	const slack, guess = 0.07, 0.04
	if len(onsets) == 0 {
		return nil
	}
	beats = slices.DeleteFunc(beats, func(t float64) bool {
		return t < onsets[0].Seconds-slack || t > onsets[len(onsets)-1].Seconds+slack && at(odds, t) < 2
	})
	for range 2 {
		sum, least, cut := 0.0, 0.0, 0
		for i, t := range beats {
			next := sort.Search(len(onsets), func(o int) bool { return onsets[o].Seconds > t-slack/2 })
			if next < len(onsets) && onsets[next].Seconds < t+slack/2 {
				sum += 2 * guess
			}
			if sum += probability(at(odds, t)) - guess; sum < least {
				least, cut = sum, i+1
			}
		}
		beats = beats[cut:]
		slices.Reverse(beats)
	}
	return beats
}

// judge gives the confidence in some beats, and whether they, or a passage of them, are a pulse at all.
// The network alone is not trusted with that, since the tracker picks out whatever it believed by chance.
func judge(beats []float64, odds, flux []float32) (confidence float64, pulse bool) {
	// Sounds at random reach a confidence of about 0.2, and more in few beats or in the luckiest of many passages.
	const chance, passage, leastInPassage = 0.26, 48, 0.5
	rate := func(beats []float64) (confidence float64) {
		for _, t := range beats {
			confidence += probability(at(odds, t)) / float64(len(beats))
		}
		return (confidence + recurrence(beats, flux)) / 2
	}
	confidence = rate(beats)
	pulse = confidence >= chance+2/float64(len(beats))
	for from := 0; from+passage <= len(beats) && !pulse; from += passage / 4 {
		pulse = rate(beats[from:][:passage]) >= leastInPassage
	}
	return confidence, pulse
}

// recurrence is how well the flux repeats from beat to beat or from bar to bar: its correlation at the best lag,
// in a time that the beats measure, so that a bending tempo does no harm.
func recurrence(beats []float64, flux []float32) (best float64) {
	const parts = 16 // of a beat
	var warped []float64
	for i := 1; i < len(beats); i++ {
		frame := func(part int) int {
			t := beats[i-1] + (beats[i]-beats[i-1])*(float64(part)-0.5)/parts
			return min(max(int(t*spectral.FrameRate+0.5), 0), len(flux)-1)
		}
		first, mean := len(warped), 0.0
		for part := range parts {
			var peak float32
			for _, x := range flux[frame(part) : frame(part+1)+1] {
				peak = max(peak, x)
			}
			warped = append(warped, math.Sqrt(float64(peak)))
			mean += warped[first+part] / parts
		}
		for part := range parts {
			warped[first+part] -= mean
		}
	}
	for _, lag := range []int{1, 2, 3, 4} {
		var both, squares float64
		for j := lag * parts; j < len(warped); j++ {
			a, b := warped[j], warped[j-lag*parts]
			both, squares = both+a*b, squares+(a*a+b*b)/2
		}
		best = max(best, both/(squares+1e-9))
	}
	return best
}
