// Package sound joins the game to the daemon: songs go up to be analysed, the music keeps the game's time,
// and everything on the field has an instance.
package sound

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"burble/games/shmup/internal/level"
	"burble/sdk"
)

const (
	largestSong = 256 << 20 // bytes, the daemon's limit
	curveRate   = 25
	// songLUFS is the loudness that every song is brought to, so that the effects sit alike in each.
	songLUFS = -19
)

// A Track is music that can be played through.
type Track struct {
	Name string
	// ID goes by the song's content, so its high scores survive a change of name.
	ID   string
	Song level.Song

	upload *sdk.Upload // nil for the soundtrack
	gain   float64
}

// Soundtrack returns the built-in music.
func Soundtrack() *Track {
	return &Track{Name: "built-in soundtrack", ID: "soundtrack", Song: level.Soundtrack()}
}

// Load has a song file analysed, and waits for that. It closes the file.
func Load(ctx context.Context, audio *sdk.Client, file fs.File) (*Track, error) {
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	fail := func(err error) (*Track, error) { return nil, fmt.Errorf("%s: %w", info.Name(), err) }
	switch {
	case info.IsDir():
		return fail(errors.New("that is a folder, not a song"))
	case info.Size() > largestSong:
		return fail(fmt.Errorf("a song may have at most %d MB", largestSong>>20))
	}
	data, err := io.ReadAll(io.LimitReader(file, largestSong+1))
	if err != nil {
		return fail(err)
	}
	upload := audio.Upload(data, sdk.SongOptions{})
	analysis, err := upload.Wait(ctx)
	if err != nil {
		return fail(err)
	}
	sum := sha256.Sum256(data)
	gain := min(math.Pow(10, (songLUFS-analysis.Loudness)/20), 2)
	return &Track{Name: info.Name(), ID: fmt.Sprintf("%x", sum[:8]), Song: songOf(analysis), upload: upload, gain: gain}, nil
}

// Discard frees an uploaded song. A game that is playing it plays on.
func (t *Track) Discard() {
	if t.upload != nil {
		t.upload.Discard()
	}
}

func songOf(a *sdk.Song) level.Song {
	s := level.Song{Seconds: a.Seconds, Key: a.Key, Tonic: a.Tonic, Beats: a.Beats, Downbeats: a.Downbeats}
	for _, segment := range a.Segments {
		s.Segments = append(s.Segments, level.Segment{Start: segment.Start, End: segment.End, Label: segment.Label, Energy: segment.Energy})
	}
	for i, at := range a.Onsets {
		s.Onsets = append(s.Onsets, level.Onset{Time: at, Strength: float64(a.Strengths[i])})
	}
	extend := func(c *level.Curve, value float64) { c.Rate, c.Values = curveRate, append(c.Values, float32(value)) }
	for i := range int(a.Seconds * curveRate) {
		t := float64(i) / curveRate
		moment := a.At(t)
		extend(&s.Intensity, moment.Intensity)
		extend(&s.Ahead, moment.IntensityAhead)
		for class, strength := range moment.Chroma {
			extend(&s.Chroma[class], float64(strength))
		}
		for band := range min(len(s.Bands), len(a.Bands)) {
			extend(&s.Bands[band], a.Bands[band].EnergyAt(t))
		}
	}
	return s
}
