package rhythm

import (
	"math"

	"burble/engine/analysis/internal/spectral"
)

const (
	// The network has heard only made-up songs, so it is never taken to be surer than this.
	doubt = 0.02

	// These are added to the network's odds, in nats.
	onsetCredit  = 1.5 // for a beat on a clear onset
	silenceCost  = 1.0 // against one on which nothing starts
	changeCredit = 3.0 // for each unit by which the notes change on it
	barCredit    = 3.0 // for one that begins a bar, which a tempo at half speed must not skip

	clearRise = 0.04 // of the flux
)

// A clue is what a beat in one frame is worth, in nats, and how much that counts. Where the network hears no beat
// anywhere near, as in a break, it counts for nothing, so the tempo carries on.
type clue struct{ reward, presence float32 }

func weigh(odds Odds, flux []float32) []clue {
	clues := make([]clue, len(flux))
	for t := range clues {
		seconds := float64(t) / spectral.FrameRate
		p, sounding := probability(at(odds.Beat, seconds)), min(float64(greatest(flux, t, 3))/clearRise, 1)
		reward := math.Log((p+doubt)/(1-p+doubt)) + onsetCredit*sounding - silenceCost*(1-sounding)
		reward += barCredit * p * probability(at(odds.Downbeat, seconds))
		reward += changeCredit * sounding * at(odds.Change, seconds)
		near := greatest(odds.Beat, t*CueRate/spectral.FrameRate, CueRate*3/4)
		clues[t] = clue{float32(reward), float32(min(2*probability(float64(near)), 1))}
	}
	return clues
}

// greatest gives the greatest value within reach of an index.
func greatest(values []float32, index, reach int) float32 {
	best := values[index]
	for _, x := range values[max(index-reach, 0):min(index+reach+1, len(values))] {
		if x > best {
			best = x
		}
	}
	return best
}
