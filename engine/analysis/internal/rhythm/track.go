package rhythm

import (
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// Costs are in nats, like the odds that they are weighed against.
var (
	tempoStep  = 0.02 // between neighbouring tempos, as a logarithm
	DriftCost  = 1.2  // of moving to a neighbouring tempo
	JumpCost   = 25.0 // the most that any change of tempo costs
	UsualBPM   = 125.0
	PriorCost  = 0.5 // for each second spent an octave from usualBPM
	BeatCredit = 1.0 // added to each beat's odds: the network's doubt about a beat is no proof against it
	Doubt      = 0.02
)

// A tempo is one state of the tracker. Its period is seldom a whole number of frames, so a beat may come after
// either of the two nearest.
type tempo struct {
	frames int
	costs  [2]float32 // of a beat after frames, and after one more
}

func newTempos(minBPM, maxBPM float64) []tempo {
	steps := int(math.Ceil(math.Log(maxBPM/minBPM) / tempoStep))
	tempos := make([]tempo, steps+1)
	for i := range tempos {
		bpm := minBPM * math.Pow(maxBPM/minBPM, float64(i)/float64(max(steps, 1)))
		period := 60 / bpm * spectral.FrameRate
		whole, part := math.Modf(period)
		octaves := math.Log2(bpm / UsualBPM)
		prior := PriorCost * octaves * octaves * 60 / bpm
		tempos[i] = tempo{int(whole), [2]float32{float32(prior + part*part/4), float32(prior + (1-part)*(1-part)/4)}}
	}
	return tempos
}

// A step says how the best path reached a beat at some tempo: the tempo at the beat before, and in the
// lowest bit whether the interval was the longer of its two.
type step uint8

// track finds the likeliest run of beats, by Viterbi's algorithm over the time of a beat and the tempo that led to it.
// There may be at most 128 tempos, which span a ratio of 12.
func track(odds []float32, minBPM, maxBPM float64) (beats []float64) {
	tempos, frames := newTempos(minBPM, maxBPM), len(odds)*spectral.FrameRate/CueRate
	n, longest := len(tempos), tempos[0].frames+1
	if frames == 0 {
		return nil
	}
	// For the latest frames: the best score with which to leave a beat there at each tempo, and the tempo it came at.
	const recent = 512
	leaving, came := make([]float64, recent*n), make([]step, recent*n)
	steps := make([]step, frames*n)
	best, bestFrame, bestTempo := math.Inf(-1), 0, 0
	for t := range frames {
		p := probability(at(odds, float64(t)/spectral.FrameRate))
		reward := math.Log((p+Doubt)/(1-p+Doubt)) + BeatCredit
		scores := leaving[t%recent*n:][:n]
		for i, tempo := range tempos {
			score := -float64(tempo.costs[0]) // of a first beat
			if before := t - tempo.frames - 1; before >= 0 {
				short, long := (before+1)%recent*n+i, before%recent*n+i
				score, steps[t*n+i] = leaving[short]-float64(tempo.costs[0]), came[short]<<1
				if other := leaving[long] - float64(tempo.costs[1]); other > score {
					score, steps[t*n+i] = other, came[long]<<1|1
				}
			}
			scores[i] = score + reward
			if t >= frames-longest && t+tempo.frames+1 >= frames && scores[i] > best {
				best, bestFrame, bestTempo = scores[i], t, i
			}
		}
		changeTempo(scores, came[t%recent*n:][:n])
	}
	for t, i := bestFrame, bestTempo; ; {
		beats = append(beats, float64(t)/spectral.FrameRate)
		if t <= tempos[i].frames {
			break
		}
		s := steps[t*n+i]
		t, i = t-tempos[i].frames-int(s&1), int(s>>1)
	}
	slices.Reverse(beats)
	return beats
}

// changeTempo replaces each tempo's score by the best that any tempo offers it, less the cost of the change.
func changeTempo(scores []float64, came []step) {
	top := 0
	for i, score := range scores {
		if came[i] = step(i); score > scores[top] {
			top = i
		}
		if i > 0 && scores[i-1]-DriftCost > score {
			scores[i], came[i] = scores[i-1]-DriftCost, came[i-1]
		}
	}
	for i := len(scores) - 1; i >= 0; i-- {
		if i+1 < len(scores) && scores[i+1]-DriftCost > scores[i] {
			scores[i], came[i] = scores[i+1]-DriftCost, came[i+1]
		}
		if jumped := scores[top] - JumpCost; jumped > scores[i] {
			scores[i], came[i] = jumped, step(top)
		}
	}
}
