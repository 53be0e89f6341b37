package program

import (
	"math"
	"sort"

	"burble/engine/analysis"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/music"
)

// Song is a recording with its analysis. It never changes.
type Song struct {
	music.Song
	Sounds   []*audiofile.Sound // just the one, as a player's bank holds it
	Analysis *analysis.Song
}

// NoSong stands in for one that was not found. It is over as it starts.
var NoSong = &Song{Analysis: &analysis.Song{}}

// NewSong joins a sound to its analysis.
func NewSong(sound *audiofile.Sound, found *analysis.Song) *Song {
	s := &Song{Sounds: []*audiofile.Sound{sound}, Analysis: found}
	s.Frames, s.Beats, s.Meter = int64(math.Round(float64(sound.Frames)/sound.Step)), found.Beats, found.Meter
	for _, seconds := range found.Downbeats {
		s.Downbeats = append(s.Downbeats, sort.SearchFloat64s(found.Beats, seconds))
	}
	if key, err := music.ParseKey(found.Key); err == nil {
		s.Key = key
	}
	return s
}

// Onsets returns those of a band that the song has, or with no name the overall ones.
func (s *Song) Onsets(band string) (seconds []float64, strengths []float32) {
	if found := s.Band(band); found != nil {
		return found.Onsets, found.Strengths
	}
	return s.Analysis.Onsets, s.Analysis.Strengths
}

// Band returns the band with a name, or nil.
func (s *Song) Band(name string) *analysis.BandResult {
	for i := range s.Analysis.Bands {
		if s.Analysis.Bands[i].Name == name {
			return &s.Analysis.Bands[i]
		}
	}
	return nil
}
