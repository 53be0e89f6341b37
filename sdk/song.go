package sdk

import (
	"math"
	"slices"
	"sort"

	pb "burble/proto/burble/v1"
)

const silence = -120 // dB

// A Song is the analysis of an upload; docs/analysis.md has the meaning of each value.
// Times are seconds from the start of the file.
type Song struct {
	Seconds float64

	Pulse           bool // false for music with no beat, which has no BPM, Meter, Beats or Downbeats
	BPM             float64
	Confidence      float64 // in the beats, from 0 to 1
	Meter           int     // the beats in most bars
	MeterConfidence float64

	Key           string // such as "F# minor", or empty
	Tonic         int    // semitones above C, or -1
	Minor         bool
	KeyConfidence float64
	Loudness      float64 // integrated, in LUFS

	Segments         []Segment
	Beats, Downbeats []float64
	Onsets           []float64
	Strengths        []float32 // of each onset, from 0 to 1
	Bands            []SongBand

	curves *pb.SongCurves
}

// A Segment is a stretch of a song that sounds alike throughout.
type Segment struct {
	Start, End float64
	Label      string // "A", "B" and so on; repeats share one
	BPM        float64
	Energy     float64 // its mean intensity
	Loudness   float64 // in LUFS
}

// A Band is a range of frequencies with onsets and an energy of its own.
type Band struct {
	Name        string
	Low, High   float64 // in hertz
	Sensitivity float64 // from 0.1 to 10; higher finds more onsets, and 0 stands for 1
}

// A SongBand is what happens within one band of a song.
type SongBand struct {
	Band
	Onsets    []float64
	Strengths []float32

	energy []float32
	rate   float64
}

// A Moment holds the features of a song at one time.
type Moment struct {
	Loudness float64 // momentary, in LUFS; silence is -120
	Centroid float64 // brightness, in hertz
	BPM      float64
	// From 0 to 1, where 0.5 is usual: against the whole song, the segment, and the next ten seconds.
	Intensity, IntensitySegment, IntensityAhead float64
	Chroma                                      [12]float32 // the pitch classes from C, of which the strongest is 1
}

// At returns the features at a time. Outside the song there is silence.
func (s *Song) At(seconds float64) Moment {
	c := s.curves
	if !(seconds >= 0 && seconds <= s.Seconds) || len(c.GetLoudness()) == 0 {
		return Moment{Loudness: silence}
	}
	i := seconds * float64(c.Rate)
	m := Moment{
		Loudness: between(c.Loudness, i), Centroid: between(c.Centroid, i), BPM: between(c.Bpm, i), Intensity: between(c.Intensity, i),
		IntensitySegment: between(c.IntensitySegment, i), IntensityAhead: between(c.IntensityAhead, i),
	}
	copy(m.Chroma[:], c.Chroma[max(min(int(i+0.5)*len(m.Chroma), len(c.Chroma)-len(m.Chroma)), 0):])
	return m
}

// EnergyAt returns the band's RMS at a time, in dBFS. Outside the song it is -120.
func (b *SongBand) EnergyAt(seconds float64) float64 {
	if i := seconds * b.rate; i >= 0 && i < float64(len(b.energy)) {
		return between(b.energy, i)
	}
	return silence
}

func between(curve []float32, index float64) float64 {
	if len(curve) == 0 {
		return 0
	}
	whole, part := math.Modf(index)
	last := len(curve) - 1
	return mix(float64(curve[min(int(whole), last)]), float64(curve[min(int(whole)+1, last)]), part)
}

// SegmentAt returns the index of the segment that holds a time, or -1.
func (s *Song) SegmentAt(seconds float64) int {
	return slices.IndexFunc(s.Segments, func(g Segment) bool { return seconds >= g.Start && seconds < g.End })
}

// BeatAt returns the place of a time among the Beats: 2.5 is halfway from Beats[2] to Beats[3].
// Beyond them the nearest interval goes on, and a song with no pulse counts 120 a minute.
func (s *Song) BeatAt(seconds float64) float64 {
	if len(s.Beats) < 2 {
		return seconds * 2
	}
	i := min(max(sort.SearchFloat64s(s.Beats, seconds)-1, 0), len(s.Beats)-2)
	return float64(i) + (seconds-s.Beats[i])/(s.Beats[i+1]-s.Beats[i])
}

// TimeOf is the inverse of BeatAt.
func (s *Song) TimeOf(beat float64) float64 {
	if len(s.Beats) < 2 || math.IsNaN(beat) {
		return beat / 2
	}
	i := int(min(max(beat, 0), float64(len(s.Beats)-2)))
	return mix(s.Beats[i], s.Beats[i+1], beat-float64(i))
}

func song(a *pb.SongAnalysis) *Song {
	if a == nil {
		return &Song{}
	}
	s := &Song{
		Seconds: a.Seconds, Pulse: a.Pulse, BPM: a.Bpm, Confidence: a.Confidence, Meter: int(a.Meter), MeterConfidence: a.MeterConfidence,
		Key: a.Key, Tonic: int(a.Tonic), Minor: a.Minor, KeyConfidence: a.KeyConfidence, Loudness: a.Loudness,
		Beats: a.Beats, Downbeats: a.Downbeats, Onsets: a.Onsets, Strengths: a.Strengths, curves: a.Curves,
	}
	for _, g := range a.Segments {
		s.Segments = append(s.Segments, segment(g))
	}
	for _, b := range a.Bands {
		band := Band{Name: b.Band.GetName(), Low: b.Band.GetLow(), High: b.Band.GetHigh(), Sensitivity: b.Band.GetSensitivity()}
		s.Bands = append(s.Bands, SongBand{band, b.Onsets, b.Strengths, b.Energy, float64(a.Curves.GetRate())})
	}
	return s
}

func segment(g *pb.SongSegment) Segment {
	return Segment{Start: g.GetStart(), End: g.GetEnd(), Label: g.GetLabel(), BPM: g.GetBpm(), Energy: g.GetEnergy(), Loudness: g.GetLoudness()}
}

func moment(f *pb.Features) Moment {
	m := Moment{
		Loudness: f.Loudness, Centroid: f.Centroid, BPM: f.Bpm,
		Intensity: f.Intensity, IntensitySegment: f.IntensitySegment, IntensityAhead: f.IntensityAhead,
	}
	copy(m.Chroma[:], f.Chroma)
	return m
}
