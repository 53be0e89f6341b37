package rhythm

import (
	"math"

	"burble/engine/analysis/internal/lanes"
	"burble/engine/analysis/internal/spectral"
)

// CueRate is the network's rows a second. Row n covers the spectrogram's frames 2n and 2n+1.
const CueRate = spectral.FrameRate / 2

// The lanes of a row of cues: what rises, what sounds, and how much the harmony changes, over short and long spans.
var (
	riseEdges   = [...]int{0, 2, 4, 7, 11, 17, 24, 31, 39, 47, 56, 65, 73, 81} // channels
	heightEdges = [...]int{0, 4, 9, 17, 29, 41, 53, 67, 81}
	changeSpans = [...]int{3, 7, 14, 28, 50} // steps
)

const (
	firstHeight = len(riseEdges) - 1
	firstChange = firstHeight + len(heightEdges) - 1
	allRises    = firstChange + 2*len(changeSpans)
)

// Cues gives the network's input for the rows from first up to end. They name no pitch and no instrument,
// so that what is learned from synthetic songs carries over to real ones.
func Cues(f *spectral.Features, first, end int) []lanes.Row {
	rows := make([]lanes.Row, end-first)
	for i := range firstHeight {
		rises := f.Rise(spectral.Range{First: riseEdges[i], End: riseEdges[i+1]}, 2*first, 2*end)
		for r := range rows {
			rows[r][i] = 2 * (rises[2*r] + rises[2*r+1])
			rows[r][allRises] += 2 * rows[r][i] / float32(firstHeight)
		}
	}
	for i := range len(heightEdges) - 1 {
		heights := f.Height(spectral.Range{First: heightEdges[i], End: heightEdges[i+1]}, 2*first, 2*end)
		for r := range rows {
			rows[r][firstHeight+i] = heights[2*r] + heights[2*r+1]
		}
	}
	centre(rows, firstHeight, firstChange)
	addChanges(rows, f.Pitches, first)
	return rows
}

// centre takes from some lanes their mean over the seconds around, which is the sound of the mix and not its rhythm.
func centre(rows []lanes.Row, firstLane, endLane int) {
	const reach = 2 * CueRate
	sums := make([]float32, len(rows)+1)
	for lane := firstLane; lane < endLane; lane++ {
		for i := range rows {
			sums[i+1] = sums[i] + rows[i][lane]
		}
		for i := range rows {
			from, to := max(i-reach, 0), min(i+reach, len(rows))
			rows[i][lane] -= (sums[to] - sums[from]) / float32(to-from)
		}
	}
}

// addChanges compares the pitch classes before each row with those after it, in the bass and in the treble.
func addChanges(rows []lanes.Row, pitches []spectral.Pitches, firstRow int) {
	const rowsPerStep = CueRate / spectral.StepRate
	longest := changeSpans[len(changeSpans)-1]
	from := max(firstRow/rowsPerStep-longest, 0)
	pitches = pitches[from:min((firstRow+len(rows))/rowsPerStep+longest+1, len(pitches))]
	sums := make([][2]spectral.Chroma, len(pitches)+1)
	for s, p := range pitches {
		for class := range 12 {
			sums[s+1][0][class], sums[s+1][1][class] = sums[s][0][class]+p.Bass[class], sums[s][1][class]+p.Treble[class]
		}
	}
	for i := range rows {
		if i > 0 && (firstRow+i)%rowsPerStep != 0 {
			copy(rows[i][firstChange:allRises], rows[i-1][firstChange:])
			continue
		}
		s := (firstRow+i)/rowsPerStep - from
		for n, span := range changeSpans {
			before, after := &sums[max(s-span, 0)], &sums[min(s+1+span, len(pitches))]
			for register := range 2 {
				rows[i][firstChange+2*n+register] = 2 * change(&before[register], &sums[s][register], &sums[s+1][register], &after[register])
			}
		}
	}
}

// change is 0 if the chroma from a to b has the same shape as that from c to d, and 1 if they share nothing.
func change(a, b, c, d *spectral.Chroma) float32 {
	var both, first, second float32
	for class := range 12 {
		x, y := b[class]-a[class], d[class]-c[class]
		both, first, second = both+x*y, first+x*x, second+y*y
	}
	slack := 0.02*(first+second) + 1e-9 // a register that is nearly empty on one side says little
	return float32(math.Sqrt(max(0, 1-float64(both+slack)/math.Sqrt(float64(first+slack)*float64(second+slack)))))
}
