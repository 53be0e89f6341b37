package sdk_test

import (
	"math"
	"testing"
	"time"

	"burble/internal/testrig"
	"burble/sdk"
)

func TestTheClockFollowsAPieceThroughAPause(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	_, playing := g.Clock()
	equal(t, "music before any", playing, false)
	tune := g.Start("tune")
	var p sdk.Position
	g.until("two bars", func() bool { p, _ = g.Clock(); return p.Bar >= 2 })
	if sum := float64(4*p.Bar+p.Beat) + p.Phase; math.Abs(p.Beats-sum) > 1e-6 || p.BeatSeconds() != 0.125 {
		t.Errorf("the position is %+v", p)
	}
	tune.Pause()
	g.until("the pause", func() bool { p, _ = tune.Clock(); return p.Paused })
	tune.Resume()
	g.until("the music to go on", func() bool { now, _ := tune.Clock(); return !now.Paused && now.Beats > p.Beats })
	tune.StopNow()
	g.until("the clock to end", func() bool { _, playing := g.Clock(); return !playing })
}

func TestCuesLandOrAreCancelled(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	tune, dirge := g.Start("tune"), g.Start("dirge")
	first := g.await(sdk.Started, tune).Frame
	g.At("bar").Of(tune).Cue("fire")
	foreseen, cue := g.await(sdk.Scheduled, nil), g.await(sdk.Cue, nil)
	equal(t, "the cue's frame", cue.Frame, foreseen.Frame)
	equal(t, "its place in the bar", (cue.Frame-first)%24000, 0)

	far := g.At("bar").Of(dirge)
	far.Cue("never")
	g.Cancel("never")
	equal(t, "the reason", g.await(sdk.Dropped, nil).Reason, "cancelled")
	far.Within(time.Second).Play("blip")
	equal(t, "the reason", g.await(sdk.Dropped, nil).Reason, "too far off")
	dirge.Send("hurry")
	g.await(sdk.Dropped, dirge)
	equal(t, "a piece's life after its handler's wait lapsed", dirge.Alive(), true)
	g.At("barr").Cue("typo")
	equal(t, "the reason", g.await(sdk.Dropped, nil).Reason, "refused")

	waiting := far.Start("hum")
	g.await(sdk.Scheduled, waiting)
	waiting.Stop()
	equal(t, "the reason", g.await(sdk.Dropped, waiting).Reason, "cancelled")

	late := g.At("bar").Of(tune).Start("hum", sdk.Number("pitch", 99))
	late.Set("pitch", 50)
	g.Update()
	late.Set("pitch", 99)
	g.await(sdk.Started, late)
	g.tells(late, "[99 plain 0]")
	g.At("beat").Of(tune).Stop(late)
	equal(t, "the reason", g.await(sdk.Ended, late).Reason, "stopped")
}

func TestASongIsAnalysedFollowedAndRestored(t *testing.T) {
	t.Parallel()
	g, d := play(t)
	const seconds = 30
	upload := g.Upload(testrig.Song(testrig.Beats(0.2, seconds, 125, 125), seconds), sdk.SongOptions{Bands: []sdk.Band{{Name: "kick", Low: 40, High: 120}}})
	music := upload.Start(sdk.Number("bar", 2)) // before the daemon has it
	kicks := music.Subscribe(sdk.Onset, sdk.Filter{Band: "kick", Ahead: time.Second})
	song, err := upload.Wait(t.Context())
	must(t, err)
	kick := &song.Bands[0]
	if math.Abs(song.BPM-125) > 1 || song.Key != "A minor" || song.At(5).Loudness < -40 || song.At(-1).Loudness != -120 ||
		kick.EnergyAt(song.Downbeats[1]+0.04) < kick.EnergyAt(song.Downbeats[1]-0.1)+10 || song.SegmentAt(0) != 0 {
		t.Errorf("%v bpm in %s, with %+v", song.BPM, song.Key, song.At(5))
	}
	equal(t, "a beat's number", math.Round(1e6*song.BeatAt(song.TimeOf(7.25))), 7.25e6)

	follows := func() {
		g.await(sdk.Started, music)
		onset := g.await(sdk.Onset, music)
		if onset.Subscription != kicks || onset.Name != "kick" || onset.SongSeconds < song.Downbeats[2]-0.1 {
			t.Errorf("the onset is %+v", onset)
		}
		var p sdk.Position
		g.until("the song's clock", func() (ok bool) { p, ok = music.Clock(); return ok && p.Phase > 0.2 && p.Phase < 0.8 })
		if _, phase := math.Modf(song.BeatAt(p.SongSeconds)); math.Abs(phase-p.Phase) > 0.1 {
			t.Errorf("the clock says %+v, where the analysis has the phase %v", p, phase)
		}
	}
	follows()
	d.lead(nil)
	g.await(sdk.Disconnected, nil)
	g.seen = nil
	d.lead(serve(t))
	follows()

	levels := g.Bus("master").Subscribe(sdk.Levels, sdk.Filter{})
	g.until("sound on the bus", func() bool { return g.await(sdk.Levels, g.Bus("master")).Level > -60 })
	levels.Unsubscribe()
	equal(t, "refused", status(t, g.Address()).Refused, 0)
}

func TestAnUploadThatFailsSaysWhy(t *testing.T) {
	t.Parallel()
	g, d := play(t)
	upload := g.Upload([]byte("no song at all"), sdk.SongOptions{})
	music := upload.Start()
	g.await(sdk.Dropped, music)
	if _, err := upload.Wait(t.Context()); err == nil {
		t.Error("text passed for a song")
	}
	d.lead(nil)
	g.await(sdk.Disconnected, nil)
	if _, err := g.Upload(nil, sdk.SongOptions{}).Wait(t.Context()); err == nil {
		t.Error("an upload with no daemon succeeded")
	}
}
