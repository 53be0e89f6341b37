package sdk_test

import (
	"testing"

	"burble/sdk"
)

func TestWithNoDaemonOnlyLoopsWaitForOne(t *testing.T) {
	t.Parallel()
	d := newDoor(t)
	g := open(t, sdk.Options{Address: d.address})
	mentions(t, g.await(sdk.Disconnected, nil).Reason, d.address)
	hum, gong, stopped := g.Start("hum"), g.Start("gong"), g.Start("hum")
	g.Play("gong")
	g.At("bar").Cue("fire")
	equal(t, "the tag", g.await(sdk.Dropped, nil).Tag, "fire")
	stopped.Stop()
	hum.Set("ptich", 1)
	hum.Set("pitch", 500)
	g.await(sdk.Ended, stopped)

	d.lead(serve(t))
	g.await(sdk.Started, hum)
	g.tells(hum, "[500 plain 0]")
	equal(t, "the reason", g.await(sdk.Dropped, gong).Reason, "disconnected")
	equal(t, "started", status(t, g.Address()).Started, 1)
}

func TestOneshotsDoNotPileUpWithNoDaemon(t *testing.T) {
	t.Parallel()
	g := open(t, sdk.Options{Address: newDoor(t).address})
	g.await(sdk.Disconnected, nil)
	hum, first := g.Start("hum"), g.Start("blip")
	for range 5000 {
		g.Start("blip")
	}
	g.await(sdk.Dropped, first)
	equal(t, "the loop's life", hum.Alive(), true)
}

func TestAllReturnsAfterACrash(t *testing.T) {
	t.Parallel()
	g, d := play(t)
	hum, held, gong, tune, dirge := g.Start("hum"), g.Start("hum"), g.Start("gong"), g.Start("tune"), g.Start("dirge")
	g.Forecast(sdk.Forecast{Ahead: 1e8, Beats: true})
	tune.Send("fight")
	g.until("the fight", func() bool { p, _ := tune.Clock(); return p.Section == "combat" })
	g.Global().Set("night", 1)
	g.At("bar").Of(dirge).Cue("fire")
	held.Pause()
	g.await(sdk.Scheduled, nil)

	d.lead(nil)
	g.await(sdk.Disconnected, nil)
	equal(t, "the oneshot's end", g.await(sdk.Dropped, gong).Reason, "disconnected")
	equal(t, "the dropped cue", g.await(sdk.Dropped, nil).Tag, "fire")
	before, _ := tune.Clock()
	g.until("the clock to run on", func() bool { p, _ := tune.Clock(); return p.Beats > before.Beats+1 })
	hum.SetText("mode", "rough")
	hum.Move(4, 5, 6)
	hum.Set("x", 7)

	g.seen = nil
	d.lead(serve(t))
	g.await(sdk.Started, hum)
	g.tells(hum, "[220 rough 1]")
	equal(t, "the section", g.await(sdk.Section, tune).Name, "combat")
	g.until("a forecast", func() bool { return g.await(sdk.Beat, tune).Forecast })
	if after, ok := tune.Clock(); !ok || after.Beats < before.Beats {
		t.Errorf("the clock has gone from %v to %v", before, after)
	}
	s := status(t, g.Address())
	equal(t, "refused", s.Refused, 0)
	equal(t, "instances", len(s.InstanceList), 4)
	for _, in := range s.InstanceList {
		switch in.Id {
		case hum.ID():
			equal(t, "the position", [3]float64{in.X, in.Y, in.Z}, [3]float64{7, 5, 6})
		case held.ID():
			equal(t, "the paused one", in.Silent, "paused")
		}
	}
}
