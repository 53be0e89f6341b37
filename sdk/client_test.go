package sdk_test

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"burble/sdk"
)

func TestAHandleFromStartToStop(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	hum := g.Start("hum", sdk.Text("pitch", "A4"))
	g.await(sdk.Started, hum)
	g.tells(hum, "[440 plain 0]")
	hum.Set("pitch", 300)
	hum.SetText("mode", "rough")
	hum.Move(1, -2, 3)
	g.Global().Set("night", 1)
	g.tells(hum, "[300 rough 1]")
	g.until("the move", func() bool {
		in := status(t, g.Address()).InstanceList[0]
		return [3]float64{in.X, in.Y, in.Z} == [3]float64{1, -2, 3}
	})
	hum.Send("echo", 1500*time.Millisecond, "two words")
	equal(t, "the echo", fmt.Sprint(g.await(sdk.Emit, hum).Args), "[1.5 two words]")

	hum.Stop()
	equal(t, "alive", hum.Alive(), false)
	equal(t, "the reason", g.await(sdk.Ended, hum).Reason, "stopped")
	blip := g.Start("blip")
	equal(t, "the reason", g.await(sdk.Ended, blip).Reason, "finished")
	equal(t, "alive", blip.Alive(), false)
	equal(t, "refused", status(t, g.Address()).Refused, 0)
}

func TestAFrameLandsOnOneFrame(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	first := g.Start("hum")
	status(t, g.Address()) // lets the daemon render on
	second := g.Start("hum")
	equal(t, "the second's frame", g.await(sdk.Started, second).Frame, g.await(sdk.Started, first).Frame)
}

func TestFaultsAreReportedAndTheSoundGoesOn(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	typo := g.Start("hmu")
	mentions(t, g.await(sdk.Error, typo).Message, `"hum"`)
	equal(t, "the reason", g.await(sdk.Dropped, typo).Reason, "refused")

	hum := g.Start("hum")
	hum.Set("ptich", 1) // goes with the start
	hum.Set("pitch", 330)
	mentions(t, g.await(sdk.Error, nil).Message, `"pitch"`)
	g.await(sdk.Started, hum)
	for want, fault := range map[string]func(){
		"finite":     func() { hum.Set("pitch", math.NaN()) },
		"position":   func() { hum.Move(math.Inf(1), 0, 0) },
		"[]int":      func() { hum.Send("echo", []int{1}, 2) },
		"\uFFFD":     func() { hum.Send("\xff") },
		"the limit ": func() { hum.SetText("mode", strings.Repeat("long", 2<<20)) },
	} {
		fault()
		mentions(t, g.await(sdk.Error, nil).Message, want)
	}
	g.tells(hum, "[330 plain 0]")
	equal(t, "a disconnection", g.find(sdk.Disconnected, nil), -1)

	var none *sdk.Instance
	none.Move(1, 2, 3)
	none.Stop()
	none.Subscribe(sdk.Beat, sdk.Filter{}).Unsubscribe()
}

func TestAHugeFrameFromManyGoroutinesArrives(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	hum := g.Start("hum")
	g.await(sdk.Started, hum)
	var movers sync.WaitGroup
	for range 4 {
		movers.Go(func() {
			for i := range 20_000 {
				hum.Move(float64(i), 0, 0)
			}
		})
	}
	movers.Wait()
	g.until("every move", func() bool { return status(t, g.Address()).Applied == 80_001 })
}

func TestCloseEndsTheSessionAndLaterCallsDoNothing(t *testing.T) {
	t.Parallel()
	g, _ := play(t)
	hum := g.Start("hum")
	g.await(sdk.Started, hum)
	g.Close()
	equal(t, "alive", hum.Alive() || g.Start("hum").Alive(), false)
	equal(t, "Wait's error", g.Wait(t.Context()), sdk.ErrClosed)
	_, err := g.Upload(nil, sdk.SongOptions{}).Result()
	equal(t, "an upload's error", err, sdk.ErrClosed)
	g.until("silence", func() bool { s := status(t, g.Address()); return s.Instances+s.Sessions == 0 })
}
