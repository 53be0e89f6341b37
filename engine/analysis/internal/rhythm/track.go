package rhythm

import (
	"context"
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// Costs are in nats, like the odds that they are weighed against.
const (
	tempoStep  = 0.02 // between neighbouring tempos, as a logarithm
	driftCost  = 2.0  // of moving to a neighbouring tempo
	jumpCost   = 25.0 // the most that any change of tempo costs
	usualBPM   = 125.0
	rarityCost = 0.5 // for each second spent an octave from usualBPM
)

// early is how many frames before the song the search starts, so that a beat on its first sample is not missed.
const early = 3

// A score is the worth of a path in fixed point, with its last step in the lowest byte: twice the tempo at the beat
// before, plus 1 if the interval was the longer of its two. So max both picks a path and remembers it, with no branch.
type score int64

const (
	stepBits = 0xff
	nat      = 1 << 20
)

func nats(x float64) score { return score(x*nat) &^ stepBits }

// A tempo is one state of the tracker. Its period is seldom a whole number of frames, so a beat may come after
// either of the two nearest.
type tempo struct {
	frames          int
	shorter, longer score // the cost of a beat after frames, and after one more, which also sets the lowest bit
	rarity          score // the cost of each beat for being far from the usual tempo
}

func newTempos(minBPM, maxBPM float64) []tempo {
	steps := int(math.Ceil(math.Log(maxBPM/minBPM) / tempoStep))
	tempos := make([]tempo, steps+1)
	for i := range tempos {
		bpm := minBPM * math.Pow(maxBPM/minBPM, float64(i)/float64(max(steps, 1)))
		whole, part := math.Modf(60 / bpm * spectral.FrameRate)
		octaves := math.Log2(bpm / usualBPM)
		tempos[i] = tempo{int(whole), nats(part * part / 4), nats((1-part)*(1-part)/4) - 1, nats(rarityCost * octaves * octaves * 60 / bpm)}
	}
	return tempos
}

// trackPieces tracks ten minutes at a time, to bound its memory. With a margin on each side, neighbours agree where they meet.
func trackPieces(ctx context.Context, clues []clue, minBPM, maxBPM float64) (beats []float64) {
	const piece, margin = 600 * spectral.FrameRate, 40 * spectral.FrameRate
	for at := 0; at < len(clues) && ctx.Err() == nil; at += piece {
		first := max(at-margin, 0)
		for _, t := range track(clues[first:min(at+piece+margin, len(clues))], minBPM, maxBPM) {
			t += float64(first) / spectral.FrameRate
			if t*spectral.FrameRate < float64(at+piece) && (len(beats) == 0 || t > beats[len(beats)-1]+45/maxBPM) {
				beats = append(beats, t)
			}
		}
	}
	return beats
}

// track finds the likeliest run of beats, by Viterbi's algorithm over the time of a beat and the tempo that led to it.
// The tempos may span a ratio of 12, and go down to 24 beats a minute.
func track(clues []clue, minBPM, maxBPM float64) (beats []float64) {
	const recent = 256 + 8 // frames, indexed by a byte, and padding that keeps the tempos off one line of the cache
	tempos, frames := newTempos(minBPM, maxBPM), len(clues)+early
	n := len(tempos)
	leaving := make([][recent]score, n) // by tempo: the best with which to leave a beat in each recent frame
	scores, steps := make([]score, n), make([]uint8, frames*n)
	best, bestFrame, bestTempo := score(math.MinInt64), 0, 0
	for t := range frames {
		c := clues[max(t-early, 0)]
		reward, share, taken := nats(float64(c.reward)), score(c.presence*256), steps[t*n:][:n]
		for i := range tempos {
			tempo, past := &tempos[i], &leaving[i]
			s := max(past[uint8(t-tempo.frames)]-tempo.shorter, past[uint8(t-tempo.frames-1)]-tempo.longer)
			if t <= tempo.frames { // a first beat
				s = 0
			}
			taken[i] = uint8(s)
			s = (s+(reward-tempo.rarity)*share>>8)&^stepBits | score(2*i)
			if scores[i] = s; t+tempo.frames+1 >= frames && s > best {
				best, bestFrame, bestTempo = s, t, i
			}
		}
		changeTempo(scores)
		for i, s := range scores {
			leaving[i][uint8(t)] = s
		}
	}
	for t, i := bestFrame, bestTempo; ; {
		beats = append(beats, float64(max(t-early, 0))/spectral.FrameRate)
		if t <= tempos[i].frames {
			break
		}
		step := int(steps[t*n+i])
		t, i = t-tempos[i].frames-step%2, step/2
	}
	slices.Reverse(beats)
	return beats
}

// changeTempo replaces each tempo's score by the best that any tempo offers it, less the cost of the change.
func changeTempo(scores []score) {
	drift := nats(driftCost)
	top, offer := scores[0], scores[0]
	for i, s := range scores {
		top, offer = max(top, s), max(offer-drift, s)
		scores[i] = offer
	}
	jumped := top - nats(jumpCost)
	for i := len(scores) - 1; i >= 0; i-- {
		offer = max(offer-drift, scores[i])
		scores[i] = max(offer, jumped)
	}
}
