package rhythm

import (
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

const fewestBeats = 4

// A song has a pulse if the confidence in all of its beats passes the first of these, or that in a passage the second.
const (
	leastConfidence, leastInPassage = 0.35, 0.6
	passageBeats                    = 48
)

// trim drops the beats before the music's first onset and after its last, and the runs of mere guesses at either end.
func trim(beats []float64, odds []float32, onsets []spectral.Onset) []float64 {
	const slack, guess = 0.07, 0.12
	if len(onsets) == 0 {
		return nil
	}
	beats = slices.DeleteFunc(beats, func(t float64) bool {
		return t < onsets[0].Seconds-slack || t > onsets[len(onsets)-1].Seconds+slack && at(odds, t) < 2
	})
	for range 2 {
		sum, least, cut := 0.0, 0.0, 0
		for i, t := range beats {
			if sum += probability(at(odds, t)) - guess; sum < least {
				least, cut = sum, i+1
			}
		}
		beats = beats[cut:]
		slices.Reverse(beats)
	}
	return beats
}

// judge gives the confidence in some beats, and whether they are a pulse at all.
func judge(beats []float64, odds []float32) (confidence float64, pulse bool) {
	confidence = belief(beats, odds) * evenness(beats)
	pulse = confidence >= leastConfidence
	for from := 0; from+passageBeats <= len(beats) && !pulse; from += passageBeats / 4 {
		passage := beats[from:][:passageBeats]
		pulse = belief(passage, odds)*evenness(passage) >= leastInPassage
	}
	return confidence, pulse
}

// belief is the network's mean belief in the beats. Of each two it takes the likelier, since a tempo
// that the user has doubled by its range is no less sure.
func belief(beats []float64, odds []float32) (sum float64) {
	for i := 1; i < len(beats); i++ {
		sum += probability(max(at(odds, beats[i-1]), at(odds, beats[i])))
	}
	return sum / float64(len(beats)-1)
}

// evenness is 1 if the tempo holds or bends smoothly, and falls as it lurches, which it must to meet chance sounds.
func evenness(beats []float64) float64 {
	const lurch = 0.05 // seconds by which a beat may come before or after its time, on average, for an evenness of 1/2
	sum := 0.0
	for i := 4; i < len(beats); i++ {
		sum += min(math.Abs(beats[i]-2*beats[i-2]+beats[i-4]), 2*lurch)
	}
	mean := sum / float64(max(len(beats)-4, 1)) / lurch
	return 1 / (1 + mean*mean*mean*mean)
}

func Debug(odds Odds, on []spectral.Onset) (n int, b, e float64) {
	beats := trim(track(odds.Beat, 45, 215), odds.Beat, on)
	if len(beats) < 5 {
		return
	}
	for i := 4; i < len(beats); i++ {
		e += min(math.Abs(beats[i]-2*beats[i-2]+beats[i-4]), 0.1) / float64(len(beats)-4)
	}
	return len(beats), belief(beats, odds.Beat), e
}
