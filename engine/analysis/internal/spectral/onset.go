package spectral

import (
	"math"
	"slices"
)

// An Onset is the start of a note or a hit.
type Onset struct {
	Seconds  float64
	Strength float64 // 0 to 1
}

const (
	peakReach   = 2  // frames to each side, of which a peak is the highest
	meanReach   = 8  // frames to each side, above whose mean it must stand
	stirReach   = 75 // frames to each side, over which the flux's background is taken
	closestPair = 3  // frames

	// An onset stands above the flux nearby by this much, and by so many times its background.
	leastRise, leastBackgrounds         = 0.016, 0.8
	leastBandRise, leastBandBackgrounds = 0.3, 2.5 // in a band of one channel

	// A band's knee is nearer its own level than the whole sound's is, so that it ignores the skirts of its neighbours.
	bandKneeDecibels = 16
	// What stays this far below a band's loud moments is taken to spill from another instrument.
	spillDecibels = 20
)

// Onsets finds the onsets of the whole sound, given its Flux.
func (f *Features) Onsets(flux []float32, sensitivity float64) []Onset {
	return pickOnsets(flux, leastRise/sensitivity, leastBackgrounds/sensitivity, func(t int) bool { return !f.endsAt(t, Range{0, Channels}) })
}

// BandOnsets finds the onsets within some channels, given their BandPower.
func (f *Features) BandOnsets(band Range, power []float32, sensitivity float64) []Onset {
	usual := around(power)
	share := float32(Decibels(float64(band.End - band.First))) // of each channel in the band's power
	knees := f.kneesAt(func(s int) float32 { return max(usual[s]-share-bandKneeDecibels, f.reference[s]-kneeDecibels+10) })
	// The fewer the channels, the more their mean wavers by chance. But one note moves only a few of many.
	wavering := 1 / math.Sqrt(float64(band.End-band.First))
	return pickOnsets(f.rise(band, 0, f.Frames, knees, forOnsets), leastBandRise*wavering/sensitivity, leastBandBackgrounds/sensitivity, func(t int) bool {
		s := t / StepFrames
		reached := Decibels(float64(slices.Max(power[s:min(s+2, len(power))])))
		return reached+2*Decibels(sensitivity) > float64(usual[s])-spillDecibels && !f.endsAt(t, band)
	})
}

// pickOnsets takes the peaks that stand above the flux nearby by least, and by some times its background.
func pickOnsets(flux []float32, least, backgrounds float64, genuine func(t int) bool) (onsets []Onset) {
	near := func(t, reach int) []float32 { return flux[max(t-reach, 0):min(t+reach+1, len(flux))] }
	last := -closestPair
	for t, height := range flux {
		if float64(height) < least || t-last < closestPair || height < slices.Max(near(t, peakReach)) {
			continue
		}
		nearby := near(t, meanReach) // beyond the ends lies silence
		excess := float64(height) - mean(nearby, math.MaxFloat32)*float64(len(nearby))/(2*meanReach+1)
		if excess < least {
			continue
		}
		wide := near(t, stirReach)
		background := mean(wide, float32(mean(wide, math.MaxFloat32))) // of the frames between the peaks
		if excess >= least+backgrounds*background && genuine(t) {
			onsets, last = append(onsets, Onset{PeakSeconds(flux, t), excess}), t
		}
	}
	scaleStrengths(onsets)
	return onsets
}

// mean leaves out the values above a ceiling.
func mean(values []float32, ceiling float32) float64 {
	var sum, count float32
	for _, x := range values {
		if x <= ceiling {
			sum, count = sum+x, count+1
		}
	}
	return float64(sum / max(count, 1))
}

// endsAt reports whether what rose in frame t is only the click of a sound that is cut off: then, a window later,
// hardly any channel is louder than before, and the whole is far quieter.
func (f *Features) endsAt(t int, band Range) bool {
	const apart = 3
	if t < apart {
		return false
	}
	if t+apart >= f.Frames {
		return true
	}
	var before, after, gained float32
	table := powers()
	for c := band.First; c < band.End; c++ {
		was, is := table[f.channel(c, t-apart)[0]], table[f.channel(c, t+apart)[0]]
		before, after, gained = before+was, after+is, gained+max(is-2*was, 0)
	}
	return after < 0.3*before && gained < 0.002*before
}

// PeakSeconds gives the time of the onset whose flux peaks in frame t, to a fraction of a frame.
func PeakSeconds(flux []float32, t int) float64 {
	at := float64(t)
	if t > 0 && t+1 < len(flux) {
		if bend := 2*flux[t] - flux[t-1] - flux[t+1]; bend > 0 {
			at += min(max(float64((flux[t+1]-flux[t-1])/bend)/2, -0.5), 0.5)
		}
	}
	return max(at/FrameRate-fluxDelay, 0)
}

// scaleStrengths gives 1 to the strongest twentieth.
func scaleStrengths(onsets []Onset) {
	if len(onsets) == 0 {
		return
	}
	strengths := make([]float64, len(onsets))
	for i, o := range onsets {
		strengths[i] = o.Strength
	}
	slices.Sort(strengths)
	full := strengths[len(strengths)*19/20]
	for i := range onsets {
		onsets[i].Strength = min(onsets[i].Strength/full, 1)
	}
}
