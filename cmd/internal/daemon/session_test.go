//go:build linux

package daemon_test

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

func TestEachOSCSessionHasItsOwnIDs(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	one, two := d.session("game"), d.session("game")
	one.send("/burble/start", "a", "door")
	two.send("/burble/start", "a", "door")
	d.peer().send("/burble/start", "a", "door")
	d.await("instances", 3)
	d.peer().send("/burble/stop", "a")
	d.await("instances", 2)

	one.send("/burble/bye")
	if closed := one.next("/burble/closed"); closed[0] != "bye" {
		t.Errorf("closed with %v", closed)
	}
	d.await("instances", 1)
	two.send("/burble/i/a/knock", "still here")
	two.expect("emit", "a|heard|still here|1")
	d.stop(syscall.SIGTERM)
	if closed := two.next("/burble/closed"); closed[0] != "shutdown" {
		t.Errorf("closed with %v", closed)
	}
}

func TestHelloAgainKeepsTheSessionUnlessTheNameChanges(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	p.write(bundle(packet("/burble/hello", "game"), packet("/burble/start", "a", "door")))
	first := p.next("/burble/hello/reply")
	p.send("/burble/hello", "game", 600)
	again := p.next("/burble/hello/reply")
	if first[1] != 5.0 || again[1] != 600.0 || again[2] != first[2] {
		t.Errorf("the replies are %v and %v", first, again)
	}
	p.send("/burble/i/a/knock")
	p.expect("emit", "a|heard|x|1")

	p.send("/burble/hello", "sequel", 600)
	if closed := p.next("/burble/closed"); closed[0] != "replaced" || closed[1] != first[2] {
		t.Errorf("closed with %v", closed)
	}
	d.await("instances", 0)
	d.await("sessions", 1)
}

func TestALeaseIsRenewedByAnyMessageAndThenLapses(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	const lease = 2 * time.Second
	p.send("/burble/hello", "game", lease.Seconds())
	p.send("/burble/start", "a", "tone")
	var last time.Time
	for began := time.Now(); time.Since(began) < lease+lease/4; time.Sleep(50 * time.Millisecond) {
		last = time.Now()
		p.send("/burble/set", "a", "freq", 500)
	}
	if closed := p.next("/burble/closed"); closed[0] != "lease" || time.Since(last) < lease {
		t.Errorf("closed with %v, %v after the last message", closed, time.Since(last))
	}
	d.await("sessions", 0)
	d.await("instances", 0)
	d.hears(0, 0)
	d.awaitLog("lease lapsed")
}

func TestOSCAnswersStatusClockAndDescribe(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	p.send("/burble/start", "a", "door")
	d.await("instances", 1)
	p.send("/burble/status")
	if status := p.next("/burble/status/reply"); status[slices.Index(status, "instances")+1] != int64(1) {
		t.Errorf("the status is %v", status)
	}

	before := time.Now()
	p.send("/burble/clock", 42)
	clock := p.next("/burble/clock/reply")
	if clock[0] != int64(42) || clock.heard().Before(before) || clock.heard().After(time.Now()) || clock[3] != int64(rate) {
		t.Errorf("the clock is %v", clock)
	}

	p.send("/burble/describe")
	var names received
	for !slices.Contains(names, "bus.master") {
		names = append(names, p.next("/burble/describe/names")...)
	}
	if done := p.next("/burble/describe/done"); done[1] != int64(len(names)) || !slices.Contains(names, "tone") {
		t.Errorf("the names are %v, and then comes %v", names, done)
	}
	p.send("/burble/describe", "tone")
	for _, want := range [][2]string{
		{"event", "tone|A plain tone.|0||0"},
		{"param", "tone|freq||440|Hz|20|8000"},
		{"command", "tone|ping||word|n"},
		{"done", "tone|2"},
	} {
		if got := p.next("/burble/describe/" + want[0]); got.String() != want[1] {
			t.Errorf("%s is %v, want %s", want[0], got, want[1])
		}
	}
}
