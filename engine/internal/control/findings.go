package control

import (
	"burble/engine/analysis"
	"burble/engine/internal/render"
)

// BandOnset is the start of a note or a hit.
type BandOnset struct {
	Band        string  `json:"band"`         // empty for a song's overall onsets
	Strength    float32 `json:"strength"`     // from 0 to 1
	SongSeconds float64 `json:"song_seconds"` // 0 on a bus
}

// SongSegment is the segment that a song has come to.
type SongSegment struct {
	Index int `json:"index"` // among the song's
	analysis.Segment
}

// SongFeatures holds the value of each of a song's curves at one time.
type SongFeatures struct {
	SongSeconds      float64     `json:"song_seconds"`
	Loudness         float32     `json:"loudness"`
	Centroid         float32     `json:"centroid"`
	BPM              float32     `json:"bpm"`
	Intensity        float32     `json:"intensity"`
	IntensitySegment float32     `json:"intensity_segment"`
	IntensityAhead   float32     `json:"intensity_ahead"`
	Chroma           [12]float32 `json:"chroma"`
	Bands            []float32   `json:"bands"` // the energy of each, in dBFS
}

// BusLevels describes the last 20 ms of a bus, as an analysis.Reading does.
type BusLevels struct {
	Level    float32                        `json:"level"`
	Peak     float32                        `json:"peak"`
	Centroid float32                        `json:"centroid"`
	Bands    []float32                      `json:"bands"` // low, mid and high
	Spectrum [analysis.SpectrumSize]float32 `json:"spectrum"`
}

// describeSong looks up what a notice points to in its song, which the audio thread has no room to copy.
func (out *Notification) describeSong(n *render.Notice) {
	song := n.Song.Analysis
	switch n.Kind {
	case render.Onset:
		_, strengths := n.Song.Onsets(n.Name)
		out.Onset = &BandOnset{n.Name, strengths[n.Index], n.Seconds}
	case render.Segment:
		out.Segment = &SongSegment{n.Index, song.Segments[n.Index]}
	case render.Features:
		m := song.At(n.Seconds)
		out.Features = &SongFeatures{
			SongSeconds: n.Seconds, Loudness: m.Loudness, Centroid: m.Centroid, BPM: m.BPM, Chroma: m.Chroma,
			Intensity: m.Intensity, IntensitySegment: m.IntensitySegment, IntensityAhead: m.IntensityAhead,
		}
		for i := range song.Bands {
			out.Features.Bands = append(out.Features.Bands, song.Bands[i].EnergyAt(n.Seconds))
		}
	}
}
