package rhythm

import (
	"math"
	"slices"
)

// A meter is a number of beats in a bar, and its cost for each beat, which keeps the rare ones for clear cases.
type meter struct {
	beats int
	cost  float64
}

var meters = []meter{{4, 0}, {3, 0.02}, {5, 0.1}, {7, 0.1}}

// Costs in nats.
const (
	oddBarCost      = 8.0 // of a bar that is cut short
	meterChangeCost = 14.0
)

// downbeatChance is how likely a beat is to begin a bar. The network's answer means little where it hears no beat.
func downbeatChance(odds Odds, seconds float64) float64 {
	trust := min(probability(at(odds.Beat, seconds))*5, 1)
	return doubt + (1-2*doubt)*trust*probability(at(odds.Downbeat, seconds))
}

// findBars counts the beats into bars, by Viterbi's algorithm over the meter and the place in the bar.
func (g *Grid) findBars(odds Odds, known int) {
	type place struct {
		meter
		beat int
	}
	choices := meters
	if known != 0 {
		choices = []meter{{known, 0}}
	}
	var places []place
	for _, m := range choices {
		for beat := range m.beats {
			places = append(places, place{m, beat})
		}
	}
	n := len(places)
	scores, next, came := make([]float64, n), make([]float64, n), make([]uint8, n*len(g.Beats))
	chances := make([]float64, len(g.Beats))
	for b, t := range g.Beats {
		chances[b] = downbeatChance(odds, t)
		for i, p := range places {
			if p.beat > 0 {
				next[i], came[b*n+i] = scores[i-1]+math.Log(1-chances[b])-p.cost, uint8(i-1)
				continue
			}
			next[i] = math.Inf(-1)
			for j, before := range places {
				score := scores[j] + math.Log(chances[b]) - p.cost
				if before.beat != before.beats-1 {
					score -= oddBarCost
				}
				if before.meter != p.meter {
					score -= meterChangeCost
				}
				if score > next[i] {
					next[i], came[b*n+i] = score, uint8(j)
				}
			}
			if b == 0 {
				next[i] += 0.5 // when nothing else decides, a song starts with its bar
			}
		}
		scores, next = next, scores
	}

	beatsIn, agreement := map[int]int{}, 0.0
	for b, i := len(g.Beats)-1, slices.Index(scores, slices.Max(scores)); b >= 0; b, i = b-1, int(came[b*n+i]) {
		p := places[i]
		if beatsIn[p.beats]++; beatsIn[p.beats] > beatsIn[g.Meter] {
			g.Meter = p.beats
		}
		if p.beat == 0 {
			g.Downbeats, agreement = append(g.Downbeats, g.Beats[b]), agreement+chances[b]
		}
	}
	slices.Reverse(g.Downbeats)
	g.MeterConfidence = agreement / float64(max(len(g.Downbeats), 1)) * float64(beatsIn[g.Meter]) / float64(len(g.Beats))
}
