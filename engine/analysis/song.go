package analysis

import (
	"encoding/json"
	"fmt"
)

// Version is that of a Song's JSON form. Fields may be added within a version, but none changes its meaning.
const Version = 1

// CurveRate is the number of values a second in a curve. Value i describes the sound around i/CurveRate seconds.
const CurveRate = 25

// silent is the level, in decibels or LUFS, that stands for silence.
const silent = -120

// A Song is what Analyze finds. Times are seconds from the start of the file, in order. No list is nil.
type Song struct {
	Version int     `json:"version"`
	Seconds float64 `json:"seconds"`

	// Pulse is false for music with no beat. Then BPM and Meter are 0, and Beats and Downbeats are empty.
	Pulse           bool    `json:"pulse"`
	BPM             float64 `json:"bpm"`        // the tempo that most of the song keeps
	Confidence      float64 `json:"confidence"` // in the beats, 0 to 1
	Meter           int     `json:"meter"`      // the beats in most bars
	MeterConfidence float64 `json:"meter_confidence"`

	Key           string  `json:"key"`   // such as "F# minor", or empty if there is none
	Tonic         int     `json:"tonic"` // semitones above C, or -1
	Minor         bool    `json:"minor"`
	KeyConfidence float64 `json:"key_confidence"`

	Loudness float64 `json:"loudness"` // integrated, in LUFS

	Segments  []Segment `json:"segments"` // cover the song, unless it is silent
	Beats     []float64 `json:"beats"`
	Downbeats []float64 `json:"downbeats"` // each is also in Beats
	Onsets    []float64 `json:"onsets"`
	Strengths []float32 `json:"strengths"` // of each onset, 0 to 1

	Bands  []BandResult `json:"bands"`
	Curves Curves       `json:"curves"`
}

// plainSong is a Song without its methods.
type plainSong Song

// UnmarshalJSON reads the JSON of this or an earlier Version. It refuses a later one, whose fields may mean other things.
func (s *Song) UnmarshalJSON(text []byte) error {
	var read plainSong
	err := json.Unmarshal(text, &read) // goes on past a field of another type, so the version is known even then
	if read.Version > Version {
		return fmt.Errorf("the analysis has version %d, and this Burble reads up to version %d: update Burble, or analyse the song again", read.Version, Version)
	}
	if err == nil {
		*s = Song(read)
	}
	return err
}

// A Segment is a stretch of a song that sounds alike throughout.
type Segment struct {
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
	Label    string  `json:"label"` // A, B and so on; repeats share one
	BPM      float64 `json:"bpm"`
	Energy   float64 `json:"energy"`   // the mean of Curves.Intensity
	Loudness float64 `json:"loudness"` // integrated, in LUFS
}

// A BandResult is what happens within one Band.
type BandResult struct {
	Band
	Onsets    []float64 `json:"onsets"`
	Strengths []float32 `json:"strengths"`
	Energy    []float32 `json:"energy"` // a curve: RMS, in dBFS
}

// Curves holds the features that change over time. All have the same length, which is 0 for a silent song.
type Curves struct {
	Rate     int           `json:"rate"`     // CurveRate
	Loudness []float32     `json:"loudness"` // momentary, in LUFS
	Centroid []float32     `json:"centroid"` // of the magnitude spectrum, in Hz
	BPM      []float32     `json:"bpm"`
	Chroma   [][12]float32 `json:"chroma"` // the pitch classes from C, of which the strongest is 1

	// An intensity runs from 0 to 1, and is 0.5 where the moment is as intense as what it is compared with.
	Intensity        []float32 `json:"intensity"`         // against the whole song
	IntensitySegment []float32 `json:"intensity_segment"` // against its segment
	IntensityAhead   []float32 `json:"intensity_ahead"`   // against the next ten seconds: low before a climax
}
