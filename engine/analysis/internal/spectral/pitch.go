package spectral

import (
	"math"
	"math/bits"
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
	slow      []float32 // after decimation
	steps     []Pitches

	keys    []float64   // of each bin that is searched
	lowest  int         // the first of those bins
	scratch []lanes.Row // a smoothed signal, or the floors under the bins
	masks   []uint32

	peaks  []peak
	detune complex128 // the peaks so far, each at the angle of its distance from equal temperament
	tuning float64    // semitones above A440
}

type peak struct {
	lane        int
	key, weight float64
}

func newPitchTracker(space *lanes.Workspace, rate, steps int) *pitchTracker {
	hop, binHertz := rate/decimation/StepRate, float64(rate)/decimation/lanes.Size
	p := &pitchTracker{
		transform: lanes.NewTransform(space, lanes.Size, hop), hop: hop, lowest: int(lowestPitch / binHertz),
		slow: make([]float32, lanes.Size/2+1, 48*hop), steps: make([]Pitches, 0, steps+2*lanes.Width),
	}
	for k := p.lowest; k < int(highestPitch/binHertz); k++ {
		p.keys = append(p.keys, 69+12*math.Log2(float64(k)*binHertz/440))
	}
	p.scratch, p.masks = make([]lanes.Row, len(p.keys)), make([]uint32, len(p.keys))
	return p
}

var (
	// smoothing is three moving averages in one, with zeros on what would fold to 0 Hz.
	smoothing = []float32{1. / 64, 3. / 64, 6. / 64, 10. / 64, 12. / 64, 12. / 64, 10. / 64, 6. / 64, 3. / 64, 1. / 64}
	// flooring gives the height that a peak must pass, which noise seldom does.
	flooring = slices.Repeat([]float32{1.8 / (2*surroundings + 1)}, 2*surroundings+1)
)

// write takes some rows of a signal, and reads a few samples past them.
func (p *pitchTracker) write(mono []float32, rows int) {
	const run = 64 // rows that stay in the cache
	for row := 0; row < rows; row += run {
		smooth := p.scratch[:min(run, rows-row)]
		lanes.Filter(smooth, smoothing, mono[row*lanes.Width:], 1)
		for i := range smooth {
			x := &smooth[i]
			p.slow = append(p.slow, x[0], x[4], x[8], x[12], x[16], x[20], x[24], x[28])
		}
	}
	for len(p.slow) >= p.transform.Span() {
		p.takeSteps()
	}
}

func (p *pitchTracker) finish(steps int) []Pitches {
	for len(p.steps) < steps {
		p.slow = append(p.slow, make([]float32, p.transform.Span()-len(p.slow))...)
		p.takeSteps()
	}
	return p.steps[:steps]
}

func (p *pitchTracker) takeSteps() {
	p.transform.Take(p.slow)
	p.findPeaks()
	p.fold()
	p.slow = slices.Delete(p.slow, 0, lanes.Width*p.hop)
}

func (p *pitchTracker) findPeaks() {
	bins, floors := p.transform.Magnitude, p.scratch
	cramped := max(surroundings-p.lowest, 0) // bins with too few below them, which share the floor of the next
	lanes.Filter(floors[cramped:], flooring, lanes.Flat(bins[p.lowest+cramped-surroundings:]), lanes.Width)
	for i := range cramped {
		floors[i] = floors[cramped]
	}
	lanes.Peaks(p.masks, bins[p.lowest-1:], floors)
	p.peaks = p.peaks[:0]
	for i, mask := range p.masks {
		for k := p.lowest + i; mask != 0; mask &= mask - 1 {
			l := bits.TrailingZeros32(mask) % lanes.Width
			below, height, above := bins[k-1][l], bins[k][l], bins[k+1][l]
			if excess := height - floors[i][l]; excess > 1e-6 {
				offset := float64(2 * (above - below) / ((below + 2*height + above) * float32(k))) // exact for a Hann window
				p.peaks = append(p.peaks, peak{l, p.keys[i] + 12/math.Ln2*(offset-offset*offset/2), math.Sqrt(float64(excess))})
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
