//go:build linux

package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

func TestHandlesAndNotifications(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, d *daemon, connect func(string) *game) {
		g := connect(d.osc)
		g.await("connected", 0, "")
		g.do("start", "hum", "level", 3)
		g.do("move", 1, 4, -5, 0.5)
		g.do("send", 1, "report", "über")
		g.await("started", 1, "")
		g.await("emit", 1, "state über 3 4 -5 0.5\n")

		g.do("start", "shot", "n", 7)
		g.await("emit", 2, "fired 7\n")
		g.await("ended", 2, "finished")
		g.do("line", "play shot n=8")
		g.await("emit", 0, "fired 8\n")
		if !g.is("alive", 1) || g.is("alive", 2) {
			t.Error("only the loop should be alive")
		}

		g.do("play", "shoot")
		g.await("error", 0, "shot") // the nearest name
		g.do("line", strings.Repeat("long ", 2000))
		g.await("error", 0, "")
		g.do("start", "humm")
		g.await("dropped", 3, "refused")

		g.do("stop", 1)
		g.do("set", 1, "level", 1) // does nothing
		g.await("ended", 1, "stopped")
		g.do("start", "hum")
		g.await("started", 4, "")
		g.close()
		testrig.Eventually(t, "the session to end", func() bool { s := d.status(); return s.Instances == 0 && s.Sessions == 0 })
		if unknown := d.status().UnknownIds; unknown != 0 {
			t.Errorf("%d messages went to a stopped instance", unknown)
		}
	})
}

// gRPC is over TCP, so the Go SDK meets no relay, and must only reach the same end.
func TestLostAndReorderedPackets(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, d *daemon, connect func(string) *game) {
		const loops, frames = 40, 50 // a frame then takes several packets
		r := d.relay()
		g := connect(r.address)
		g.await("connected", 0, "")
		for range loops {
			g.do("start", "hum")
		}
		for frame := 1; frame <= frames; frame++ {
			g.do("play", "shot", "n", frame)
			for i := 1; i <= loops; i++ {
				g.do("set", i, "level", frame*100+i)
			}
			if frame <= loops/2 {
				g.do([]string{"stop", "stop_now"}[frame%2], frame)
			}
			g.frame()
		}
		for i := loops/2 + 1; i <= loops; i++ {
			g.do("send", i, "report", "last")
		}
		for i := 1; i <= loops; i++ {
			if i <= loops/2 {
				g.await("ended", i, "stopped")
			} else {
				g.await("emit", i, fmt.Sprint("state last ", frames*100+i, " "))
			}
		}
		g.until("only the loops to be left", func() bool { return d.status().Instances == loops/2 })

		var fired, want []string
		for _, n := range g.notes {
			if n.kind == "emit" {
				fired = append(fired, n.details)
			}
		}
		for frame := 1; frame <= frames; frame++ {
			want = append(want, fmt.Sprint("fired ", frame))
		}
		if s := d.status(); !slices.Equal(fired, want) || s.Started != loops+frames || s.Refused+s.UnknownIds+s.Malformed != 0 {
			t.Errorf("want each shot once and in order; got %v and %v", fired, s)
		}
		if g.language != "go" && min(r.dropped.Load(), r.reordered.Load()) < 20 {
			t.Errorf("the relay dropped only %d and reordered %d", r.dropped.Load(), r.reordered.Load())
		}
	})
}

func TestNoDaemonAndOneThatComesBack(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, d *daemon, connect func(string) *game) {
		const hum, gong, tune, paused, stopped, listener = 1, 2, 3, 4, 5, 6
		d.kill()
		g := connect(d.osc)
		g.do("start", "hum", "level", 1)
		g.do("play", "shot")
		g.do("cue", "bar", "unheard")
		g.await("dropped", 0, "disconnected unheard")
		if g.is("connected") || !g.is("alive", hum) || len(g.do("clock", 0)) != 0 {
			t.Error("with no daemon a loop is alive, and there is no clock")
		}
		g.do("set", hum, "level", 2)

		d.launch()
		g.await("connected", 0, "")
		g.do("send", hum, "report", "first")
		g.await("emit", hum, "state first 2 ")
		for _, event := range []string{"gong", "tune", "hum", "hum"} {
			g.do("start", event)
		}
		g.do("listener")
		g.do("pause", paused)
		g.do("send_at", tune, "now", "advance")
		g.await("section", tune, "second")
		g.do("cue", "end", "waiting")
		g.await("scheduled", 0, "waiting")
		if started := d.status().Started; started != 5 {
			t.Errorf("%d started, but what was played with no daemon should not have", started)
		}

		d.kill()
		g.notes = nil
		g.do("set", hum, "level", 3)
		g.do("set", hum, "levle", 3) // must not keep it from returning
		g.do("move", hum, 1, 2, 3)
		g.do("move", listener, 1, 2, 10)
		g.do("stop", stopped)
		g.do("play", "shot")
		g.frame()
		d.launch()
		g.await("disconnected", 0, "")
		g.await("dropped", 0, "disconnected waiting")
		g.await("connected", 0, "")
		g.await("section", tune, "second")
		g.do("send", hum, "report", "again")
		g.await("emit", hum, "state again 3 1 2 3\n")
		g.until("the oneshot's handle to die", func() bool { return !g.is("alive", gong) })
		g.until("three loops, one paused and one 7 from the listener", func() bool {
			s, err := d.rpc.Status(t.Context(), &pb.StatusRequest{ListInstances: true})
			must(t, err)
			return s.Instances == 3 &&
				slices.ContainsFunc(s.InstanceList, func(in *pb.InstanceStatus) bool { return in.Silent == "paused" }) &&
				slices.ContainsFunc(s.InstanceList, func(in *pb.InstanceStatus) bool { return in.Distance == 7 })
		})
		if slices.ContainsFunc(g.notes, func(n note) bool { return n.kind == "started" && n.instance == gong || n.details == "fired 0" }) {
			t.Errorf("a oneshot came back: %v", g.notes)
		}
	})
}

func TestMusicClockAndPulse(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, d *daemon, connect func(string) *game) {
		const beatsASecond, tolerance = 4, 0.02 // of a beat: 5 ms
		g := connect(d.relay().address)
		g.await("connected", 0, "")
		g.do("start", "tune")
		g.await("beat", 1, "")

		// The daemon's own word, over gRPC, is the truth. No update comes between the two readings.
		agrees := func(instance int) bool {
			before, clock, after := time.Now(), g.do("clock", instance), time.Now()
			truth, err := d.rpc.Position(t.Context(), &pb.PositionRequest{})
			must(t, err)
			piece := truth.Pieces[0]
			beatsAt := func(when time.Time) float64 {
				return float64(piece.Position.Bar*3+piece.Position.Beat) + piece.Fraction + when.Sub(time.Unix(0, truth.HeardUnixNanos)).Seconds()*beatsASecond
			}
			if len(clock) == 0 || fmt.Sprint(clock[0][3:]) != "[240 3 first false]" {
				return false
			}
			beats := number(clock[0][0])*3 + number(clock[0][1]) + number(clock[0][2])
			return beats > beatsAt(before)-tolerance && beats < beatsAt(after)+tolerance
		}
		g.until("the clocks to agree with the daemon", func() bool {
			first := agrees(0)
			time.Sleep(100 * time.Millisecond)
			return first && agrees(1)
		})

		g.do("play_at", "beat within 1", "shot", "n", 1)
		g.do("cue", "bar", "boss")
		g.do("cue", "64bars", "never")
		g.do("cancel", "never")
		g.do("forecast", 0.5)
		g.await("emit", 0, "fired 1")
		g.await("cue", 0, "boss")
		g.await("dropped", 0, "cancelled never")
		g.until("a beat that is told ahead of its time", func() bool {
			return slices.ContainsFunc(g.notes, func(n note) bool {
				return n.kind == "beat" && n.forecast && time.Until(n.heard) > 200*time.Millisecond && time.Until(n.heard) < time.Second
			})
		})

		g.do("pause", 1)
		g.until("the clock to stand still", func() bool {
			first := g.do("clock", 1)
			return len(first) == 1 && first[0][6] == "true" && fmt.Sprint(first) == fmt.Sprint(g.do("clock", 1))
		})
		g.do("resume", 1)
		g.until("the clock to go on", func() bool { return agrees(1) })
		g.do("stop", 1)
		g.until("the clock to go", func() bool { return len(g.do("clock", 0)) == 0 })
	})
}
