package rhythm

import (
	"math"

	"burble/engine/analysis/internal/spectral"
)

// snapFrames is how far a beat may move to meet an onset.
const snapFrames = 4

// lines are the beats to each side that a line is fitted to, and the seconds by which they may stray from it.
// Over a long line even a slight drift would stray far, so what is left there is the players' feel.
var lines = [...]struct {
	reach int
	stray float64
}{{32, 0.013}, {16, 0.010}, {8, 0.007}, {4, 0.005}, {2, 0.006}}

// refine takes beats from whole frames to the time of their onsets, and then onto the longest straight
// line that fits them. So a steady song gets an even grid, and one that bends is still followed.
func refine(beats []float64, flux []float32) []float64 {
	heard, weights := make([]float64, len(beats)), make([]float64, len(beats))
	for i, t := range beats {
		frame := min(int(math.Round(t*spectral.FrameRate)), len(flux)-1)
		first, last := max(frame-snapFrames, 0), min(frame+snapFrames, len(flux)-1)
		peak, lowest := frame, flux[frame]
		for j := first; j <= last; j++ {
			if lowest = min(lowest, flux[j]); flux[j] > flux[peak] {
				peak = j
			}
		}
		const slightRise = 0.02
		heard[i], weights[i] = t, slightRise/10
		if rise := float64(flux[peak] - lowest); rise > slightRise && max(peak-frame, frame-peak) < snapFrames {
			heard[i], weights[i] = spectral.PeakSeconds(flux, peak), math.Sqrt(rise*slightRise)
		}
	}
	refined := make([]float64, len(beats))
	for i := range beats {
		refined[i] = heard[i]
		for _, line := range lines {
			from := max(min(i-line.reach, len(beats)-2*line.reach-1), 0)
			to := min(from+2*line.reach+1, len(beats))
			if onLine, stray := fitLine(heard[from:to], weights[from:to], i-from); stray < line.stray {
				refined[i] = max(onLine, 0)
				break
			}
		}
	}
	return refined
}

// fitLine gives the weighted least-squares line's value at an index, and the RMS distance of the values from it.
func fitLine(values, weights []float64, index int) (onLine, stray float64) {
	var total, x, y, xx, xy, yy float64
	for i, w := range weights {
		dx, dy := float64(i-index), values[i]-values[index]
		total, x, y, xx, xy, yy = total+w, x+w*dx, y+w*dy, xx+w*dx*dx, xy+w*dx*dy, yy+w*dy*dy
	}
	x, y = x/total, y/total
	xx, xy, yy = xx/total-x*x, xy/total-x*y, yy/total-y*y
	slope := xy / xx
	return values[index] + y - slope*x, math.Sqrt(max(yy-slope*xy, 0))
}
