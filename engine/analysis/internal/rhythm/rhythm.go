// Package rhythm finds beats and bars. A small network gives the odds of each at every moment, and two Viterbi
// decoders find the tempo and the meter that explain those odds best.
package rhythm

import (
	"context"
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// Hints are what a user knows of a song.
type Hints struct {
	MinBPM, MaxBPM float64
	Factor         float64 // 0.5, 1 or 2: applied to the tempo that is found
	Meter          int     // or 0
}

// A Grid is a song's beats and bars, in seconds. With no pulse it holds only its Confidence.
type Grid struct {
	Beats, Downbeats []float64
	Confidence       float64
	Meter            int
	MeterConfidence  float64
}

// Odds holds, by row, the network's output as logarithms, and how much the notes change from just before to just after.
type Odds struct{ Beat, Downbeat, Change []float32 }

// Listen runs the network over a song, a piece at a time to bound its memory.
func Listen(ctx context.Context, f *spectral.Features) (Odds, error) {
	const piece, margin = 6000, reach + 2*CueRate
	rows := f.Frames / 2
	odds := Odds{make([]float32, rows), make([]float32, rows), make([]float32, rows)}
	for at := 0; at < rows && ctx.Err() == nil; at += piece {
		first := max(at-margin, 0)
		cues := Cues(f, first, min(at+piece+margin, rows))
		centred := slices.Clone(cues)
		centre(centred, firstChange, firstChange+2)
		out := trained().Run(cues)
		for row := at; row < min(at+piece, rows); row++ {
			odds.Change[row] = (centred[row-first][firstChange] + centred[row-first][firstChange+1]) / 2
			odds.Beat[row], odds.Downbeat[row] = out[row-first][BeatLane], out[row-first][DownbeatLane]
		}
	}
	return odds, ctx.Err()
}

// at reads odds between rows.
func at(odds []float32, seconds float64) float64 {
	position := min(max(seconds*CueRate, 0), float64(len(odds)-1))
	row := int(position)
	return float64(odds[row]) + (position-float64(row))*float64(odds[min(row+1, len(odds)-1)]-odds[row])
}

func probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Find decodes the grid. Flux is the sound's spectral flux, by frame, and onsets are its onsets.
// If ctx ends, the grid is incomplete.
func Find(ctx context.Context, odds Odds, flux []float32, onsets []spectral.Onset, hints Hints) Grid {
	beats := trim(trackPieces(ctx, weigh(odds, flux), hints.MinBPM, hints.MaxBPM), odds.Beat, onsets)
	if len(beats) < fewestBeats {
		return Grid{}
	}
	confidence, pulse := judge(beats, odds.Beat, flux)
	grid := Grid{Confidence: confidence}
	if !pulse {
		return grid
	}
	grid.Beats = refine(mendSlips(beats, odds, flux), flux)
	switch hints.Factor {
	case 2:
		grid.Beats = doubled(grid.Beats)
	case 0.5:
		grid.Beats = halved(grid.Beats, odds)
	}
	grid.findBars(odds, hints.Meter)
	return grid
}

func doubled(beats []float64) []float64 {
	twice := []float64{beats[0]}
	for i := 1; i < len(beats); i++ {
		twice = append(twice, (beats[i-1]+beats[i])/2, beats[i])
	}
	return twice
}

// halved keeps every other beat: those on which more bars begin.
func halved(beats []float64, odds Odds) []float64 {
	var kept [2][]float64
	var weight [2]float64
	for i, t := range beats {
		kept[i%2] = append(kept[i%2], t)
		weight[i%2] += downbeatChance(odds, t)
	}
	if weight[1] > weight[0] {
		return kept[1]
	}
	return kept[0]
}

// BPM gives the tempo that most of some beats keep, or 0 if they are too few.
func BPM(beats []float64) float64 {
	if len(beats) < 2 {
		return 0
	}
	intervals := make([]float64, len(beats)-1)
	for i := range intervals {
		intervals[i] = beats[i+1] - beats[i]
	}
	slices.Sort(intervals)
	median, sum, count := intervals[len(intervals)/2], 0.0, 0.0
	for _, interval := range intervals {
		if math.Abs(interval/median-1) < 0.06 {
			sum, count = sum+interval, count+1
		}
	}
	return 60 * count / sum
}
