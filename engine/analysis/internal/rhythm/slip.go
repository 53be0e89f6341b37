package rhythm

import (
	"math"
	"slices"
)

// A run is some beats, from first to last, that keep one tempo.
type run struct {
	first, last int
	period      float64
	shifted     bool // it lies half a beat off the first run of its chain
}

// mendSlips undoes slips onto the off-beat. Where a passage stresses its off-beats the tracker may hurry by half a
// beat to join them, but music that keeps exactly one tempo hardly ever drops half a beat. So among steady runs that lie
// on one grid of half beats, those with less belief behind them move into step with the others.
func mendSlips(beats []float64, odds []float32) (mended []float64) {
	runs, done := findRuns(beats), 0
	for len(runs) > 0 {
		n := chain(runs, beats)
		linked := runs[:n]
		runs = runs[n:]
		var support float64 // for the shifted runs, against the others
		for _, r := range linked {
			for _, t := range beats[r.first:r.last] {
				lead := probability(at(odds, t)) - probability(at(odds, t+r.period/2))
				if !r.shifted {
					lead = -lead
				}
				support += lead
			}
		}
		slipped := slices.ContainsFunc(linked, func(r run) bool { return r.shifted })
		for i, r := range linked {
			times := beats[r.first : r.last+1]
			if slipped && r.shifted != (support > 0) {
				times = midpoints(times)
			}
			if i > 0 {
				mended = bridge(mended, times[0], r.period)
			} else {
				mended = append(mended, beats[done:r.first]...)
			}
			mended, done = append(mended, times...), r.last+1
		}
	}
	return append(mended, beats[done:]...)
}

func findRuns(beats []float64) (runs []run) {
	const shortest, stray = 8, 0.022 // beats, and seconds from where the run's tempo would put the next
	for first := 0; first+shortest < len(beats); first++ {
		last := first + 2
		for ; last+1 < len(beats); last++ {
			from := max(first, last-3)
			period := (beats[last] - beats[first]) / float64(last-first)
			if math.Abs(beats[last+1]-beats[from]-period*float64(last+1-from)) > stray {
				break
			}
		}
		if last-first >= shortest {
			runs = append(runs, run{first: first, last: last, period: (beats[last] - beats[first]) / float64(last-first)})
			first = last
		}
	}
	return runs
}

// chain counts the leading runs that share a grid of half beats, and marks those that are shifted.
func chain(runs []run, beats []float64) (n int) {
	const widestGap, sameTempo, onGrid = 24, 0.01, 0.09 // beats, a ratio, and a share of a beat
	for n = 1; n < len(runs); n++ {
		before, r := runs[n-1], &runs[n]
		gap := (beats[r.first] - beats[before.last]) / ((before.period + r.period) / 2)
		halves := math.Round(2 * gap)
		if gap > widestGap || math.Abs(r.period/before.period-1) > sameTempo || math.Abs(gap-halves/2) > onGrid {
			break
		}
		r.shifted = before.shifted != (int(halves)%2 == 1)
	}
	return n
}

func midpoints(times []float64) []float64 {
	between := make([]float64, len(times)-1)
	for i := range between {
		between[i] = (times[i] + times[i+1]) / 2
	}
	return between
}

// bridge adds even beats up to, but not including, a time.
func bridge(beats []float64, to, period float64) []float64 {
	from := beats[len(beats)-1]
	count := math.Round((to - from) / period)
	for i := 1.0; i < count; i++ {
		beats = append(beats, from+(to-from)*i/count)
	}
	return beats
}
