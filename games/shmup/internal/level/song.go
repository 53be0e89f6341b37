// Package level turns what is known of a song into waves of enemies and trails of bonuses.
package level

import (
	"math"
	"slices"
	"sort"
)

// Lanes is the number of heights at which things arrive: one for each pitch class, from the tonic up.
const Lanes = 12

// A Song is what the game needs of an analysis. Times are seconds from its start.
type Song struct {
	Seconds   float64
	Key       string
	Tonic     int // semitones above C
	Beats     []float64
	Downbeats []float64
	Segments  []Segment
	Onsets    []Onset

	Intensity Curve    // from 0 to 1, against the whole song
	Ahead     Curve    // the same against the next ten seconds: low before a climax
	Bands     [3]Curve // low, mid and high, in dB
	Chroma    [12]Curve
}

// A Segment is a stretch that sounds alike throughout. Repeats share a label.
type Segment struct {
	Start, End float64
	Label      string
	Energy     float64
}

// An Onset is the start of a note or a hit, with a strength from 0 to 1.
type Onset struct{ Time, Strength float64 }

// A Curve holds Rate values a second.
type Curve struct {
	Rate   float64
	Values []float32
}

// At returns the value at a time, or the nearer end's outside the song.
func (c Curve) At(t float64) float64 {
	if len(c.Values) == 0 {
		return 0
	}
	place := max(0, min(t*c.Rate, float64(len(c.Values)-1)))
	i := int(place)
	here, next := float64(c.Values[i]), float64(c.Values[min(i+1, len(c.Values)-1)])
	return here + (next-here)*(place-float64(i))
}

// Mean returns the average between two times.
func (c Curve) Mean(from, to float64) float64 {
	steps := max(1, int((to-from)*c.Rate))
	var sum float64
	for i := range steps {
		sum += c.At(from + (to-from)*(float64(i)+0.5)/float64(steps))
	}
	return sum / float64(steps)
}

// playable fills in what an analysis may lack. Music with no pulse gets 120 in 4/4, as the daemon's clock does.
func (s Song) playable() *Song {
	if len(s.Beats) < 2 {
		s.Beats, s.Downbeats = nil, nil
		for i := range max(2, int(s.Seconds*2)) {
			s.Beats = append(s.Beats, float64(i)/2)
		}
	}
	if len(s.Downbeats) == 0 {
		for i := 0; i < len(s.Beats); i += 4 {
			s.Downbeats = append(s.Downbeats, s.Beats[i])
		}
	}
	if len(s.Segments) == 0 {
		s.Segments = []Segment{{End: s.Seconds, Label: "A"}}
	}
	s.Tonic = max(s.Tonic, 0)
	return &s
}

// BeatAt counts beats, with a fraction. The count carries on before the first and after the last.
func (s *Song) BeatAt(t float64) float64 {
	i := max(0, min(countUpTo(s.Beats, t)-1, len(s.Beats)-2))
	return float64(i) + (t-s.Beats[i])/(s.Beats[i+1]-s.Beats[i])
}

// TimeOf is the inverse of BeatAt.
func (s *Song) TimeOf(beat float64) float64 {
	i := max(0, min(int(math.Floor(beat)), len(s.Beats)-2))
	return s.Beats[i] + (beat-float64(i))*(s.Beats[i+1]-s.Beats[i])
}

// Tempo returns the beats a minute around a time.
func (s *Song) Tempo(t float64) float64 {
	beat := s.BeatAt(t)
	return 240 / (s.TimeOf(beat+2) - s.TimeOf(beat-2))
}

// IsDownbeat says whether a beat starts a bar.
func (s *Song) IsDownbeat(beat int) bool {
	if beat < 0 || beat >= len(s.Beats) {
		return false
	}
	_, found := slices.BinarySearch(s.Downbeats, s.Beats[beat])
	return found
}

// NextBar returns the time of the first downbeat after t, or +Inf.
func (s *Song) NextBar(t float64) float64 {
	if i := countUpTo(s.Downbeats, t); i < len(s.Downbeats) {
		return s.Downbeats[i]
	}
	return math.Inf(1)
}

// SegmentAt returns the index of the segment that holds a time.
func (s *Song) SegmentAt(t float64) int {
	return max(0, sort.Search(len(s.Segments), func(i int) bool { return s.Segments[i].Start > t })-1)
}

// Part numbers a segment's label, in the order of first appearances, and says whether it was heard before.
func (s *Song) Part(segment int) (part int, repeat bool) {
	var labels []string
	for _, earlier := range s.Segments[:segment] {
		if !slices.Contains(labels, earlier.Label) {
			labels = append(labels, earlier.Label)
		}
	}
	if i := slices.Index(labels, s.Segments[segment].Label); i >= 0 {
		return i, true
	}
	return len(labels), false
}

// Lane returns the strongest pitch class of a beat, in semitones above the tonic.
func (s *Song) Lane(beat int) (lane int) {
	from, to := s.TimeOf(float64(beat)), s.TimeOf(float64(beat)+0.75)
	var strongest float64
	for step := range Lanes {
		if strength := s.Chroma[(s.Tonic+step)%12].Mean(from, to); strength > strongest {
			lane, strongest = step, strength
		}
	}
	return lane
}

// accent returns the strength of the onset on a beat.
func (s *Song) accent(beat int) (strength float64) {
	const near = 0.06
	t := s.Beats[beat]
	first := sort.Search(len(s.Onsets), func(i int) bool { return s.Onsets[i].Time >= t-near })
	for _, onset := range s.Onsets[first:] {
		if onset.Time > t+near {
			break
		}
		strength = max(strength, onset.Strength)
	}
	return strength
}

func countUpTo(times []float64, t float64) int {
	return sort.Search(len(times), func(i int) bool { return times[i] > t })
}
