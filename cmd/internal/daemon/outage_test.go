//go:build linux

package daemon_test

import (
	"math"
	"syscall"
	"testing"
	"time"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

func expectAtMonitor(t *testing.T, heard *testrig.Recording, pitch float64) {
	t.Helper()
	testrig.Eventually(t, "the tone at the monitor", func() bool {
		left, _ := heard.Since(max(heard.Frames()-rate/5, 0))
		return len(left) > 0 && math.Abs(testrig.Pitch(left)-pitch) < 3
	})
}

func (g *game) expectOutput(reason string) {
	g.t.Helper()
	change := g.until(func(n *pb.Notification) bool { return n.GetOutput() != nil }).GetOutput()
	if change.Reason != reason || (change.Message != "") != (reason == "lost") {
		g.t.Fatalf("the output is %v, want %s", change, reason)
	}
}

func (p *peer) expectOutput(reason string) {
	p.t.Helper()
	if got := p.next("/burble/output"); got[5] != reason {
		p.t.Fatalf("the output is %v, want %s", got, reason)
	}
}

func TestClientsAreToldWhenTheSoundServerDiesAndReturns(t *testing.T) {
	program(t)
	server := testrig.StartPulse(t)
	d := serveFolder(t, project(t, band), "pulse")
	p, g := d.session("game"), d.game()
	g.send(lines("start a tone freq=330", "start m clock"))
	expectAtMonitor(t, server.Record(testrig.Sink), 330)

	server.Kill()
	p.expectOutput("lost")
	g.expectOutput("lost")
	latecomer := d.game()
	latecomer.send(nil)
	latecomer.expectOutput("lost")
	g.send(lines("at bar set a freq=550", "at bar cue done"))
	g.until(func(n *pb.Notification) bool { return n.GetCue() != nil })
	if status := d.status(); !status.OutputLost || status.Instances != 2 {
		t.Errorf("without a card: %v", status)
	}

	server.Start()
	p.expectOutput("back")
	g.expectOutput("back")
	expectAtMonitor(t, server.Record(testrig.Sink), 550)

	// The daemon stands still, as in a suspend.
	const stall = time.Second
	began, before := time.Now(), d.status().Frame
	must(t, d.cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(stall)
	must(t, d.cmd.Process.Signal(syscall.SIGCONT))
	testrig.Eventually(t, "a time tag to be heard at its time", func() bool {
		at := time.Now().Add(300 * time.Millisecond)
		p.write(bundleAt(at, packet("/burble/cue", "tag")))
		cue := p.next("/burble/cue")
		return cue.heard().Sub(at).Abs() < 5*time.Millisecond && time.Until(at).Abs() < 100*time.Millisecond
	})
	rendered := time.Duration(d.status().Frame-before) * time.Second / rate
	if ran := time.Since(began) - stall; rendered > ran+300*time.Millisecond {
		t.Errorf("%v of sound came from %v of running", rendered, ran)
	}
}
