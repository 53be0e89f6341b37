package engine_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"burble/engine"
	"burble/engine/analysis"
	"burble/internal/measure"
	"burble/internal/testrig"
)

const songRate, songSeconds = testrig.Rate, 24

var (
	// The song speeds up, so that no one tempo would do for it.
	songBeats = testrig.Beats(0.3, songSeconds, 112, 128)
	songFile  = sync.OnceValue(func() []byte { return testrig.Song(songBeats, songSeconds) })
	songFound = sync.OnceValue(func() *analysis.Song {
		song, _ := analysis.Analyze(context.Background(), bytes.NewReader(songFile()), analysis.Options{})
		return song
	})
	shortSong = sync.OnceValue(func() []byte { return testrig.Song(testrig.Beats(0, 1, 120, 120), 1) })
)

func songSample(frame int) float64 {
	return float64(int16(binary.LittleEndian.Uint16(songFile()[44+2*frame:]))) / 32768
}

func frameAt(seconds float64) int64 { return int64(math.Round(seconds * songRate)) }

func songJob(patch, score string, seconds float64) measure.Job {
	return measure.Job{
		Patch: patch, Score: strings.ReplaceAll(score, ";", "\n"), Seconds: seconds, Files: map[string][]byte{"a.wav": songFile(), "b.wav": shortSong()},
	}
}

const radio = `event radio { song "a.wav" }`

// wantSong checks that a stretch of the sound is the song, sample for sample, from one of its frames.
func wantSong(t *testing.T, sound measure.Signal, from int) {
	t.Helper()
	for i, x := range sound.Samples {
		if math.Abs(x-songSample(from+i)) > 1e-6 {
			t.Fatalf("frame %d of the song is %g, want %g", from+i, x, songSample(from+i))
		}
	}
}

func TestASongIsTheClock(t *testing.T) {
	t.Parallel()
	const start = 480
	sound := songJob(radio, "0.01 start m radio; 13 at bar cue drop; 14 at end cue over", songSeconds+0.2).Render(t)
	wantSong(t, sound.Left.Frames(start, start+songSeconds*songRate), 0)
	beats := sound.Of(engine.Beat)
	if len(beats) != len(songBeats) {
		t.Fatalf("%d beats, want %d", len(beats), len(songBeats))
	}
	for i, n := range beats {
		measure.Near(t, "a beat's time", float64(n.Frame-start)/songRate, songBeats[i], 0.02)
		if n.Bar != i/4 || n.Beat != i%4 || frameAt(*n.SongSeconds) != n.Frame-start {
			t.Errorf("beat %d is %+v", i, n.MusicPosition)
		}
	}
	bar := beats[slices.IndexFunc(beats, func(n engine.Notification) bool { return n.Beat == 0 && n.Frame >= 13*songRate })]
	cues, ends := sound.Of(engine.Cued), sound.Of(engine.Ended)
	if len(cues) != 2 || cues[0].Frame != bar.Frame || cues[1].Frame != start+songSeconds*songRate || len(ends) != 1 || ends[0].Reason != "finished" {
		t.Errorf("the cues are %v, and the end %v", cues, ends)
	}
}

func TestEveryBarKeepsToASong(t *testing.T) {
	t.Parallel()
	emits := songJob(`event radio { song "a.wav"; every bar { emit line() } }`, "0 start m radio", 8).Render(t).Of(engine.Emit)
	if len(emits) != 4 {
		t.Fatalf("got %v", emits)
	}
	for i, n := range emits {
		if want := frameAt(songFound().Downbeats[i]); n.Frame != want {
			t.Errorf("bar %d is on frame %d, want %d", i, n.Frame, want)
		}
	}
}

func TestAKnownTempoMeterAndKey(t *testing.T) {
	t.Parallel()
	sound := songJob(`event radio { song "a.wav" offset 700ms; tempo 100; meter 3/4; key "D major"; on start { emit in(key) } }`, "0 start m radio", 3).Render(t)
	var got []string
	for _, n := range sound.Of(engine.Beat) {
		got = append(got, fmt.Sprint(n.Frame, "=", n.Bar, ":", n.Beat))
	}
	if want := "[4800=-1:2 33600=0:0 62400=0:1 91200=0:2 120000=1:0]"; fmt.Sprint(got) != want {
		t.Errorf("the beats are %v, want %v", got, want)
	}
	measure.Near(t, "key", sound.Of(engine.Emit)[0].Args[0].Number(), 293.66, 0.01)
}

func TestPatchesReadTheSong(t *testing.T) {
	t.Parallel()
	sound := songJob(`event radio { song "a.wav" bands "kick=40..90Hz, low=20..200Hz"; track song gain 0 }
		event probe { on ask { emit is(key, in_key(C#5), intensity, 1beat, band("none")) }; out = [band("low"), band("kick")] }`,
		"0 start p probe; 0 send p ask; 1 start m radio; 6 send p ask", 7).Render(t)
	song, beat := songFound(), int(songFound().BeatAt(5))
	for i, want := range [][]float64{{261.63, 523.25, 0, 0.5, 0}, {440, 523.25, float64(song.At(5).Intensity), song.Beats[beat+1] - song.Beats[beat], 0}} {
		for j, arg := range sound.Of(engine.Emit)[i].Args {
			measure.Near(t, fmt.Sprint("answer ", i, " value ", j), arg.Number(), want[j], 0.006)
		}
	}
	for seconds := 0.4; seconds < 5.9; seconds += 0.1 { // each is on a block
		measure.Near(t, "the low band", measure.DB(sound.Left.Samples[frameAt(1+seconds)]), float64(song.Bands[0].EnergyAt(seconds)), 0.01)
	}
	kick := func(beat int) float64 { return sound.Right.Samples[frameAt(1+songBeats[beat]+0.04)] }
	measure.Within(t, "a kick against a snare", kick(4)/kick(5), 4, math.Inf(1))
}

func TestNotesPlayAlongWithASong(t *testing.T) {
	t.Parallel()
	sound := songJob(`event tick { oneshot; out = decay(start, 5ms) * 0.5 }
		event radio { song "a.wav"; track song gain 0; track t plays tick { notes("C4*4") } }`, "0 start m radio", 12).Render(t)
	for _, beat := range songFound().Beats[:20] {
		if onset := sound.Left.Frames(int(frameAt(beat))-2000, int(frameAt(beat))+9).Onset(0.01); onset != 2000 {
			t.Errorf("the note at %v s is %d frames late", beat, onset-2000)
		}
	}
}

func TestJumpingAndChangingSong(t *testing.T) {
	t.Parallel()
	sound := songJob(`event radio { param file = "a.wav" in ["a.wav", "b.wav"]; song file }`,
		"0 start m radio bar=2; 1 set m bar=5; 1.5 start m radio file=a.wav; 2 pause m; 2.5 resume m; 3 set m file=b.wav", 4.2).Render(t)
	bars := songFound().Downbeats
	wantSong(t, sound.Left.Between(0.01, 1), int(frameAt(bars[2]+0.01)))
	wantSong(t, sound.Left.Between(1.01, 2), int(frameAt(bars[5]+0.01)))
	wantSong(t, sound.Left.Between(2.52, 3), int(frameAt(bars[5]+1.02)))
	if ends := sound.Of(engine.Ended); len(ends) != 1 || ends[0].Frame < 4*songRate || len(sound.Of(engine.Error)) > 0 {
		t.Errorf("the short song should end at 4 s: %v", sound.Notifications)
	}
}

func TestASongKeepsItsPlaceThroughAReload(t *testing.T) {
	t.Parallel()
	e := songJob(radio, "0 start m radio", 0).Start(t)
	for i, patch := range []string{radio, `event radio { song "a.wav"; tempo 60; track more }`, `event radio { param p = 1; song "a.wav" }`} {
		listen(e, 0.5)
		project, err := songJob(patch, "", 0).Load()
		if err = errors.Join(err, e.Reload(project)); err != nil {
			t.Fatal(err)
		}
		wantSong(t, listen(e, 0.5).Between(0.05, 0.5), int(frameAt(float64(i)+0.55)))
	}
}

func TestTheEndOfMusicStopsTheLoopsThatItStarted(t *testing.T) {
	t.Parallel()
	sound := songJob(`event hiss { out = noise() * 0.1 }
		event radio { song "b.wav"; on start { play hiss() } }`, "0 start m radio", 1.2).Render(t)
	if ends := sound.Of(engine.Ended); len(ends) != 2 {
		t.Errorf("ended: %v", ends)
	}
}

func TestAPlaylistHasNoGap(t *testing.T) {
	t.Parallel()
	sound := songJob(`event radio { param file = "b.wav" in ["a.wav", "b.wav"]; song file }`,
		"0 start m radio; 0.5 at end start m radio file=a.wav", 2).Render(t)
	wantSong(t, sound.Left.Between(1, 2), 0)
}

// Whatever is asked of it, a song never blows up, and leaves nothing behind.
func TestRandomMessagesToSongs(t *testing.T) {
	t.Parallel()
	patches := []string{
		`event radio { param file = "b.wav" in ["a.wav", "b.wav"]; param t = 0; param o = 0s; song file offset o; tempo t; swing 60%
			track n plays bell { notes("C4*8") }; on end(s = 1s) { finish within s } }`,
		`event radio { param file = ""; param t = 0; param o = 0s; song file; meter 7/8; on end(s = 1s) { finish at bar fade s } }`,
		`event radio { param file = ""; param t = 0; param o = 0s; track n plays bell; section a 1bar { n: notes("C4") }; on end(s = 1s) { finish within s } }`,
	}
	lines := []string{
		"start m radio", "start m radio file=a.wav bar=3", "start m radio t=1e9 o=-1e4", "start m radio t=0.001 o=1e30", "set m file=a.wav", "set m file=b.wav",
		"set m bar=99999", "set m bar=1 o=-0.3", "pause m", "resume m", "stop m", "send m end 0.2", "at end cue a", "at 3bars cue b", "at 0.3bars cue c", "at 1/12 stop m",
		"subscribe a m beats ahead 10", "subscribe b m onsets high ahead 1", "subscribe c m segments ahead 3", "subscribe d m features ahead 0.1",
	}
	var projects []*engine.Project
	for _, patch := range patches {
		project, err := songJob(patch, "", 0).Load()
		if err != nil {
			t.Fatal(err)
		}
		projects = append(projects, project)
	}
	e, luck := measure.Job{Project: projects[0]}.Start(t), rand.New(rand.NewPCG(6, 6))
	upload(t, e.Shared(), "b.wav", shortSong())
	for step := range 1500 {
		tell(t, e.Shared(), e.Frame()+luck.Int64N(64), lines[luck.IntN(len(lines))])
		if step%60 == 59 {
			if err := e.Reload(projects[luck.IntN(len(projects))]); err != nil {
				t.Fatal(err)
			}
		}
		measure.Within(t, "peak", listen(e, 0.001+0.05*luck.Float64()).Peak(), 0, 1)
	}
	e.Shared().Close()
	if listen(e, 0.1); e.Status().Instances+e.Status().Waiting+e.Status().NotFinite != 0 || e.Status().Started < 200 {
		t.Errorf("%+v", e.Status())
	}
}
