package sound

import (
	"math"
	"time"

	"burble/games/shmup/internal/level"
	"burble/sdk"
)

// startWait is how long the game's clock waits for its music before it goes on without.
const startWait = 2 * time.Second

// Music is a track that is playing, and the clock of the game.
type Music struct {
	track    *Track
	instance *sdk.Instance

	// The song stood at `seconds` at the time `at`.
	seconds float64
	at      time.Time
}

// Play starts a track.
func Play(audio *sdk.Client, track *Track) *Music {
	m := &Music{track: track, at: time.Now().Add(startWait)}
	if track.upload == nil {
		m.instance = audio.Start("shmup_soundtrack")
	} else {
		m.instance = track.upload.Start(sdk.Number("gain", track.gain))
	}
	return m
}

// PlayMenu starts the loop that plays under the menus.
func PlayMenu(audio *sdk.Client, soundtrack *Track) *Music {
	m := Play(audio, soundtrack)
	m.instance.Set("menu", 1)
	return m
}

// Stop lets the music ring out.
func (m *Music) Stop() { m.instance.Stop() }

// Now returns the time in the song that is being heard. With no daemon it runs on by the system's clock.
func (m *Music) Now() float64 {
	if position, playing := m.instance.Clock(); playing {
		m.seconds, m.at = m.secondsOf(position), time.Now()
	}
	return max(0, m.when(time.Now()))
}

// when returns the time in the song that is heard at a time on this machine.
func (m *Music) when(heard time.Time) float64 { return m.seconds + heard.Sub(m.at).Seconds() }

// secondsOf goes by the soundtrack's section and not by a count of beats, which a new daemon would not keep.
func (m *Music) secondsOf(p sdk.Position) float64 {
	if m.track.upload != nil {
		return p.SongSeconds
	}
	within := (float64(p.SectionBar*p.BeatsPerBar+p.Beat) + p.Phase) * p.BeatSeconds()
	segments := m.track.Song.Segments
	last := segments[len(segments)-1] // Every ending stands in its place.
	start, expected := math.Inf(1), m.when(time.Now())-within
	for _, segment := range segments {
		if segment.Label == p.Section && math.Abs(segment.Start-expected) < math.Abs(start-expected) {
			start = segment.Start
		}
	}
	return min(start, last.Start) + within
}

// mood is what the music is told of the game, each from 0 to 1.
type mood struct{ progress, danger, groove, boss, beaten, stunned float64 }

func (m *Music) follow(now mood) {
	if m.track.upload != nil {
		m.instance.Set("muffle", now.stunned)
		return
	}
	m.instance.Set("progress", now.progress)
	m.instance.Set("danger", now.danger)
	m.instance.Set("groove", now.groove)
	m.instance.Set("boss", now.boss)
	m.instance.Set("beaten", now.beaten)
	m.instance.Set("stunned", now.stunned)
}

// Looped returns the time within the menus' loop.
func (m *Music) Looped() float64 { return math.Mod(m.Now(), level.IntroSeconds) }
