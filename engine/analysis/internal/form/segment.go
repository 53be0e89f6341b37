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

	// A boundary must explain this many seconds' worth of the song's variance from beat to beat, and a little more.
	boundarySeconds = 4.0
	boundaryFloor   = 1.0
	offBarFactor    = 1.4 // a boundary that is not on a downbeat costs more
)

// Segments cuts a song into segments and finds its repeats.
func Segments(f *spectral.Features, flux []float32, beats, downbeats []float64, seconds float64) (segments []Segment) {
	cells := newCells(f, flux, beats, downbeats, seconds)
	parts := partition(cells)
	for i, kind := range group(parts) {
		last := parts[i][len(parts[i])-1]
		if i == 0 || kind != segments[len(segments)-1].Kind {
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
	before := make([]totals, len(cells)+1)
	for i, c := range cells {
		t := before[i]
		t.seconds += c.seconds
		for k, x := range c.sound {
			t.sums[k], t.squares = t.sums[k]+c.seconds*float64(x), t.squares+c.seconds*float64(x*x)
		}
		before[i+1] = t
	}
	price := boundaryFloor + boundarySeconds*usualVariance(before)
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

// usualVariance is the median variance of a run of 16 cells, which seldom holds a boundary.
func usualVariance(before []totals) float64 {
	run := min(16, len(before)-1)
	var variances []float64
	for i := 0; i+run < len(before); i += 4 {
		variances = append(variances, spread(&before[i], &before[i+run])/(before[i+run].seconds-before[i].seconds))
	}
	slices.Sort(variances)
	return variances[len(variances)/2]
}
