package testrig

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"sync"
	"time"
)

const frameBytes = 8 // two float32 samples

// A Recording is what parec has heard at a sink's monitor so far.
type Recording struct {
	mu       sync.Mutex
	partial  []byte
	left     []float32
	right    []float32
	arrivals []arrival
}

// An arrival says that the frames before end had come by a time.
type arrival struct {
	end int
	at  time.Time
}

// Record listens to a sink until the test ends. It returns once frames are coming.
func (p *Pulse) Record(sink string) *Recording {
	p.t.Helper()
	r := new(Recording)
	cmd := p.command("parec", "--device="+sink+".monitor", "--raw", "--format=float32le",
		"--rate=48000", "--channels=2", "--latency-msec=5")
	cmd.Stdout = r
	start(p.t, cmd)
	Eventually(p.t, "parec to record", func() bool { return r.Frames() > 0 })
	return r
}

// Write takes parec's output.
func (r *Recording) Write(data []byte) (int, error) {
	now := time.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.partial = append(r.partial, data...); len(r.partial) >= frameBytes; r.partial = r.partial[frameBytes:] {
		r.left = append(r.left, math.Float32frombits(binary.LittleEndian.Uint32(r.partial)))
		r.right = append(r.right, math.Float32frombits(binary.LittleEndian.Uint32(r.partial[4:])))
	}
	r.arrivals = append(r.arrivals, arrival{len(r.left), now})
	return len(data), nil
}

// Frames is the length so far.
func (r *Recording) Frames() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.left)
}

// Since returns both channels from a frame on.
func (r *Recording) Since(frame int) (left, right []float32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.left[frame:]), slices.Clone(r.right[frame:])
}

// Onset returns the first frame, not before from, whose left sample is above level in size.
func (r *Recording) Onset(from int, level float32) (frame int, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for frame = from; frame < len(r.left); frame++ {
		if max(r.left[frame], -r.left[frame]) > level {
			return frame, true
		}
	}
	return 0, false
}

// Arrival returns when a recorded frame came from parec. A null sink gives its
// monitor about 5 ms at a time, as the first of those frames starts to play.
func (r *Recording) Arrival(frame int) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.arrivals[sort.Search(len(r.arrivals), func(i int) bool { return r.arrivals[i].end > frame })].at
}

// Pitch returns the frequency in Hz of a plain tone, or 0 for silence. It takes
// the median period, so a few gaps in the sound do not move it.
func Pitch(samples []float32) float64 {
	var periods []float64
	previous := -1.0
	for i := 1; i < len(samples); i++ {
		if a, b := float64(samples[i-1]), float64(samples[i]); a < 0 && b >= 0 {
			crossing := float64(i) - b/(b-a)
			if previous >= 0 {
				periods = append(periods, crossing-previous)
			}
			previous = crossing
		}
	}
	if len(periods) == 0 {
		return 0
	}
	slices.Sort(periods)
	return Rate / periods[len(periods)/2]
}
