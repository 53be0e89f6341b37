package live

import "math"

const (
	fading = 0.9977 // of a power with each hop: 2.5 dB a second

	narrowest = 100.0 // Hz: what the window can tell apart
	topHertz  = 24000.0

	// A channel is compared with its greatest level from 12 to 48 ms ago. That spans a period of the lowest notes,
	// whose pulses the short window sees one by one.
	lag, memory = 3, 12 // hops
	rest        = 12    // hops after an onset in which there is no other

	// Levels fade out below these shares of the band's recent power, and of the whole sound's, and below silence.
	bandKnee, wholeKnee, silenceKnee = 3e-3, 3e-4, 1e-8
)

// A Detector finds the onsets of one band.
type Detector struct {
	edges       []float64 // of its channels, in Hz
	past        [][memory]float64
	sensitivity float64
	hops        int
	quietUntil  int
	lately      float64 // the band's greatest recent power, fading
	background  float64 // the usual rise
}

// NewDetector parts a band into channels of about a third of an octave.
func NewDetector(low, high, sensitivity float64) *Detector {
	high = min(high, topHertz)
	if middle, half := (low+high)/2, narrowest/8; high-low < 2*half {
		low, high = max(middle-half, 0), middle+half
	}
	d := &Detector{edges: []float64{low}, sensitivity: sensitivity}
	for edge := low; edge < high; {
		width := max(narrowest, edge*0.26)
		if edge += width; edge+width/2 > high {
			edge = high
		}
		d.edges = append(d.edges, edge)
	}
	d.past = make([][memory]float64, len(d.edges)-1)
	return d
}

// Power is the band's mean square.
func (d *Detector) Power(w *Window) float64 { return w.Power(d.edges[0], d.edges[len(d.edges)-1]) }

// Hear must be called each time the window moves. It gives the strength of an onset, up to 1, or else 0.
func (d *Detector) Hear(w *Window) (strength float64) {
	d.lately = max(d.Power(w), d.lately*fading, 1e-20)
	knee := max(d.lately*bandKnee, w.lately*wholeKnee, silenceKnee)
	var rise, now, before float64
	for c := range d.past {
		power, was := w.Power(d.edges[c], d.edges[c+1]), 0.0
		for age := lag; age <= memory; age++ {
			was = max(was, d.past[c][(d.hops+memory-age)%memory])
		}
		d.past[c][d.hops%memory] = power
		if now, before = now+power, before+was; power > was {
			rise += 10 * math.Log10((power+knee)/(was+knee)) / float64(len(d.past))
		}
	}
	d.hops++
	// In decibels. The fewer the channels, the more their mean wavers by chance.
	needed := (0.5 + 5.5/math.Sqrt(float64(len(d.past))) + 5*d.background) / d.sensitivity
	d.background += (min(rise, needed/2)-d.background)*hopSeconds + 1e-12
	if rise < needed || now < before || d.hops < d.quietUntil { // the click of a note's end spreads power, but adds none
		return 0
	}
	d.quietUntil = d.hops + rest
	return math.Sqrt(now / d.lately)
}
