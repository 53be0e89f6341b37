package form

import (
	"math"
	"slices"

	"burble/engine/analysis/internal/spectral"
)

// A Segment is a stretch that sounds alike throughout. Those that repeat each other are of one Kind, from 0.
type Segment struct {
	Start, End float64
	Kind       int
}

const (
	shortestSegment = 3.5 // seconds
	longestSearch   = 400 // cells; longer segments come of joining

	// A boundary must explain this much variance, in seconds times each feature's usual variance.
	price        = 130.0
	offBarFactor = 1.4 // a boundary that is not on a downbeat costs more
)

// Segments cuts a song into segments and finds its repeats.
func Segments(f *spectral.Features, flux []float32, beats, downbeats []float64, seconds float64) (segments []Segment) {
	cells := newCells(f, flux, beats, downbeats, seconds)
	parts := partition(cells)
	for i, kind := range group(parts) {
		last := parts[i][len(parts[i])-1]
		// Like neighbours are joined if it may be the limit of the search that parted them.
		if i == 0 || kind != segments[len(segments)-1].Kind || len(parts[i-1])+len(parts[i]) <= longestSearch {
			segments = append(segments, Segment{Start: parts[i][0].start, Kind: kind})
		}
		segments[len(segments)-1].End = last.start + last.seconds
	}
	return segments
}

// totals sums up the cells before some point, each weighted by its length.
type totals struct {
	seconds, squares float64
	sums             [len(sound{})]float64
}

// spread is the variance of the cells between two totals, times their length.
func spread(from, to *totals) float64 {
	squaredSum := 0.0
	for k := range to.sums {
		d := to.sums[k] - from.sums[k]
		squaredSum += d * d
	}
	return to.squares - from.squares - squaredSum/(to.seconds-from.seconds)
}

// partition finds the boundaries that leave the least variance within the parts, at a price for each boundary.
func partition(cells []cell) (parts [][]cell) {
	before, factors := make([]totals, len(cells)+1), scales(cells)
	for i, c := range cells {
		t := before[i]
		t.seconds += c.seconds
		for k, x := range c.sound {
			scaled := factors[k] * float64(x)
			t.sums[k], t.squares = t.sums[k]+c.seconds*scaled, t.squares+c.seconds*scaled*scaled
		}
		before[i+1] = t
	}
	costs, starts := make([]float64, len(before)), make([]int, len(before))
	for end := 1; end < len(before); end++ {
		costs[end] = math.Inf(1)
		for start := max(end-longestSearch, 0); start < end && before[end].seconds-before[start].seconds >= shortestSegment; start++ {
			cost := costs[start] + price
			if start > 0 && !cells[start].downbeat {
				cost += price * (offBarFactor - 1)
			}
			if cost >= costs[end] {
				continue
			}
			if cost += spread(&before[start], &before[end]); cost < costs[end] {
				costs[end], starts[end] = cost, start
			}
		}
	}
	for end := len(cells); end > 0; end = starts[end] {
		parts = append(parts, cells[starts[end]:end])
	}
	slices.Reverse(parts)
	return parts
}

// scales gives each feature the factor that makes its usual variance 1. That is taken between neighbouring runs of
// cells, so a change of chord or a drum pattern that comes round all the time counts for little.
func scales(cells []cell) (factors [len(sound{})]float64) {
	const run, leastVariance = 8, 0.006
	for k := range factors {
		var squares []float64
		for i := run; i+run <= len(cells); i += run / 4 {
			step := 0.0
			for j := range run {
				step += float64(cells[i+j].sound[k]-cells[i-1-j].sound[k]) / run
			}
			squares = append(squares, step*step/2)
		}
		slices.Sort(squares)
		variance, usual := leastVariance, squares[:len(squares)*4/5] // the rest may be the boundaries
		for _, square := range usual {
			variance += 2 * square / float64(len(usual)) // which leaves about half of it
		}
		factors[k] = 1 / math.Sqrt(variance)
	}
	return factors
}
