package rhythm

import (
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// sixteenths is the number of places in a beat that a slip can land on.
const sixteenths = 4

// A run is some beats, from first to last, that keep one tempo.
type run struct {
	first, last int
	start, end  float64 // the times of those two, on the line through all
	shift       int     // how many sixteenths it lies after the beats of the first run in its chain
}

func (r run) period() float64 { return (r.end - r.start) / float64(r.last-r.first) }

// moved gives the run's beats at another shift.
func (r run) moved(beats []float64, shift int) []float64 {
	share := float64((shift-r.shift+sixteenths)%sixteenths) / sixteenths
	if share == 0 {
		return beats[r.first : r.last+1]
	}
	times := make([]float64, r.last-r.first)
	for i := range times {
		times[i] = beats[r.first+i] + share*(beats[r.first+i+1]-beats[r.first+i])
	}
	return times
}

// mendSlips undoes slips off the beat. Where a passage stresses its off-beats the tracker may hurry to join them,
// but music that keeps exactly one tempo hardly ever drops part of a beat. So steady runs that lie on one grid of
// sixteenths all move to the place in it that has the most evidence.
func mendSlips(beats []float64, odds Odds, flux []float32) (mended []float64) {
	done := 0
	for runs := findRuns(beats); len(runs) > 0; {
		linked := runs[:chain(runs)]
		runs = runs[len(linked):]
		shift, mend := bestShift(linked, beats, odds, flux)
		if !mend {
			continue
		}
		if head := &linked[0]; head.first == 1 { // the song's first and last beats move with their runs
			head.first, head.start = 0, head.start-head.period()
		}
		if tail := &linked[len(linked)-1]; tail.last == len(beats)-2 {
			tail.last, tail.end = tail.last+1, tail.end+tail.period()
		}
		mended = append(mended, beats[done:linked[0].first]...)
		for _, r := range linked {
			times := r.moved(beats, shift)
			mended, done = append(bridge(mended, times[0], r.period()), times...), r.last+1
		}
	}
	return append(mended, beats[done:]...)
}

// bestShift chooses among the shifts of some runs. It mends nothing if they agree, or if that would move
// a run to where little starts, since then the music itself has moved.
func bestShift(runs []run, beats []float64, odds Odds, flux []float32) (shift int, mend bool) {
	if !slices.ContainsFunc(runs, func(r run) bool { return r.shift != 0 }) {
		return 0, false
	}
	measure := func(r run, shift int) (evidence, rise float64) {
		for _, t := range r.moved(beats, shift) {
			evidence += probability(at(odds.Beat, t)) + at(odds.Change, t)
			rise += float64(greatest(flux, min(int(t*spectral.FrameRate), len(flux)-1), 3))
		}
		return evidence, rise
	}
	most := math.Inf(-1)
	for candidate := range sixteenths {
		total, possible := 0.0, slices.ContainsFunc(runs, func(r run) bool { return r.shift == candidate })
		for _, r := range runs {
			evidence, rise := measure(r, candidate)
			_, ownRise := measure(r, r.shift)
			total, possible = total+evidence, possible && rise > ownRise/3
		}
		if possible && total > most {
			shift, mend, most = candidate, true, total
		}
	}
	return shift, mend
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
			times := beats[first+1 : last] // the ends may have begun to slip
			weights := slices.Repeat([]float64{1}, len(times))
			start, _ := fitLine(times, weights, 0)
			end, _ := fitLine(times, weights, len(times)-1)
			runs = append(runs, run{first: first + 1, last: last - 1, start: start, end: end})
			first = last
		}
	}
	return runs
}

// chain counts the leading runs that share a grid of sixteenths, and sets their shifts.
func chain(runs []run) (n int) {
	const widestGap, sameTempo, onGrid = 24, 0.01, 0.07 // beats, a ratio, and a share of a beat
	for n = 1; n < len(runs); n++ {
		before, r := runs[n-1], &runs[n]
		gap := (r.start - before.end) / ((before.period() + r.period()) / 2)
		steps := math.Round(sixteenths * gap)
		if gap > widestGap || math.Abs(r.period()/before.period()-1) > sameTempo || math.Abs(gap-steps/sixteenths) > onGrid {
			break
		}
		r.shift = (before.shift + int(steps)) % sixteenths
	}
	return n
}

// bridge adds even beats up to, but not including, a time.
func bridge(beats []float64, to, period float64) []float64 {
	if len(beats) == 0 {
		return beats
	}
	from := beats[len(beats)-1]
	count := math.Round((to - from) / period)
	for i := 1.0; i < count; i++ {
		beats = append(beats, from+(to-from)*i/count)
	}
	return beats
}
