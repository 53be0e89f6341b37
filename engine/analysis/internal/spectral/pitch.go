package spectral

import (
	"math"
	"math/cmplx"
	"slices"

	"burble/engine/analysis/internal/lanes"
)

// Chroma is the strength of each pitch class, from C.
type Chroma = [12]float32

// Pitches is the tonal content of one step, in two registers that overlap around G3.
type Pitches struct{ Bass, Treble Chroma }

const (
	decimation = 4 // makes the transform's window 180 ms long

	lowestPitch, highestPitch = 38.0, 2500.0 // Hz
	bassKey, trebleKey        = 48, 60       // between these MIDI keys a note passes from one register to the other
	surroundings              = 8            // bins on each side, above whose mean a peak must stand
)

// A pitchTracker folds the peaks of a fine spectrum into pitch classes, following the song's own tuning.
type pitchTracker struct {
	transform *lanes.Transform
	hop       int
	binHertz  float64
	raw, slow []float32 // before and after decimation
	steps     []Pitches

	peaks  []peak
	detune complex128 // the peaks so far, each at the angle of its distance from equal temperament
	tuning float64    // semitones above A440
}

type peak struct {
	lane        int
	key, weight float64
}

func newPitchTracker(rate, steps int) *pitchTracker {
	return &pitchTracker{
		transform: lanes.NewTransform(lanes.Size), hop: rate / decimation / StepRate,
		binHertz: float64(rate) / decimation / lanes.Size,
		slow:     make([]float32, lanes.Size/2+1), steps: make([]Pitches, 0, steps+lanes.Width),
	}
}

func (p *pitchTracker) write(mono []float32) {
	p.raw = append(p.raw, mono...)
	raw, slow := p.raw, p.slow
	for at := 0; at+10 <= len(raw); at += decimation { // three moving averages in one, with zeros on what would fold to 0 Hz
		x := (*[10]float32)(raw[at:])
		slow = append(slow, (x[0]+x[9]+3*(x[1]+x[8])+6*(x[2]+x[7])+10*(x[3]+x[6])+12*(x[4]+x[5]))/64)
	}
	p.raw, p.slow = append(raw[:0], raw[decimation*(len(slow)-len(p.slow)):]...), slow
	for len(p.slow) >= p.transform.Span(p.hop) {
		p.transform.Take(p.slow, p.hop)
		p.findPeaks()
		p.fold()
		p.slow = slices.Delete(p.slow, 0, lanes.Width*p.hop)
	}
}

func (p *pitchTracker) findPeaks() {
	bins := p.transform.Magnitude
	var ones [2*surroundings + 1]float32
	for i := range ones {
		ones[i] = 1.0 / float32(len(ones))
	}
	p.peaks = p.peaks[:0]
	for k := int(lowestPitch / p.binHertz); k < int(highestPitch/p.binHertz); k++ {
		var mean [1]lanes.Row
		lanes.Product(mean[:], ones[:], 0, 1, bins[max(k-surroundings, 0):k+surroundings+1])
		key := 69 + 12*math.Log2(float64(k)*p.binHertz/440)
		for l, height := range &bins[k] {
			excess := height - 1.8*mean[0][l] // which noise seldom has
			if below, above := bins[k-1][l], bins[k+1][l]; excess > 1e-6 && height > below && height >= above {
				offset := float64(2*(above-below)/(below+2*height+above)) / float64(k) // exact for a Hann window
				p.peaks = append(p.peaks, peak{l, key + 12/math.Ln2*(offset-offset*offset/2), math.Sqrt(float64(excess))})
			}
		}
	}
}

func (p *pitchTracker) fold() {
	for i := 0; i < len(p.peaks); i += 5 { // a sample is plenty
		if peak := p.peaks[i]; peak.key > bassKey {
			p.detune += cmplx.Rect(peak.weight*peak.weight, 2*math.Pi*(peak.key-math.Floor(peak.key)))
		}
	}
	// Near a quarter tone, stay on the side that was chosen before.
	tuning := cmplx.Phase(p.detune) / (2 * math.Pi)
	if same := tuning + math.Round(p.tuning-tuning); math.Abs(same) < 0.6 {
		tuning = same
	}
	p.tuning = tuning

	p.steps = append(p.steps, make([]Pitches, lanes.Width)...)
	steps := p.steps[len(p.steps)-lanes.Width:]
	for _, peak := range p.peaks {
		key := int(peak.key - tuning + 0.5)
		off := peak.key - tuning - float64(key)
		weight := float32(peak.weight * (1 - 4*off*off))
		treble := float32(min(max(key-bassKey, 0), trebleKey-bassKey)) / (trebleKey - bassKey)
		steps[peak.lane].Bass[key%12] += weight * (1 - treble)
		steps[peak.lane].Treble[key%12] += weight * treble
	}
}
