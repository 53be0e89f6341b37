package survey

import (
	"math"
	"slices"
	"sort"

	"burble/engine/analysis"
)

const (
	clickSeconds             = 0.04
	beatHertz, downbeatHertz = 1000, 2000
	songGain                 = 0.5 // leaves room for the clicks at full scale
)

// addClicks marks the beats in a stereo piece of a song that starts at a frame. The clicks stand
// out by about as much in a quiet song as in a loud one.
func addClicks(piece []float32, first int64, rate int, song *analysis.Song) {
	for i := range piece {
		piece[i] *= songGain
	}
	gain := min(max(4*math.Pow(10, song.Loudness/20), 0.05), 1-songGain)
	end := first + int64(len(piece)/2)
	for _, beat := range song.Beats[sort.SearchFloat64s(song.Beats, float64(first)/float64(rate)-clickSeconds):] {
		start := int64(math.Round(beat * float64(rate)))
		if start >= end {
			break
		}
		hertz := float64(beatHertz)
		if _, down := slices.BinarySearch(song.Downbeats, beat); down {
			hertz = downbeatHertz
		}
		for frame := max(start, first); frame < min(start+int64(clickSeconds*float64(rate)), end); frame++ {
			age := float64(frame-start) / float64(rate)
			fade := 1 - age/clickSeconds
			x := float32(gain * fade * fade * math.Sin(2*math.Pi*hertz*age))
			piece[2*(frame-first)] += x
			piece[2*(frame-first)+1] += x
		}
	}
}
