//go:build linux

package daemon_test

import (
	"context"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"burble/cmd/internal/osc/wire"
	"burble/internal/testrig"
)

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func TestOscsendDrivesTheSound(t *testing.T) {
	testrig.Need(t, "oscsend")
	t.Parallel()
	d := serve(t, tones)
	oscsend := func(words string) {
		said, err := exec.Command("oscsend", append([]string{"localhost", portOf(d.osc)}, strings.Fields(words)...)...).CombinedOutput()
		must(t, err, string(said))
	}
	oscsend("/burble/start issf 7 tone freq 330")
	d.hears(330, 0.25)
	oscsend("/burble/set fshsd 7.0 freq 550 gain 0.5")
	d.hears(550, 0.125)
	oscsend("/burble/i/7/freq s A5")
	oscsend("/burble/i/7/gain T")
	d.hears(880, 0.25)
	oscsend("/burble/i/bus.master/gain f 0.5")
	d.hears(880, 0.125)
	oscsend("/burble/stop s 7")
	d.hears(0, 0)
}

const pureDataPatch = `#N canvas 0 0 450 300 12;
#X obj 10 10 loadbang;
#X msg 10 40 \; net connect 127.0.0.1 %s \; osc set burble hello \; osc list pd 60 basic 1 \; osc set burble start \; osc list 7 tone freq 330;
#X obj 10 100 r osc;
#X obj 10 130 oscformat;
#X obj 10 160 list prepend send;
#X obj 10 190 list trim;
#X obj 10 220 netsend -u -b;
#X obj 120 190 r net;
#X obj 10 250 oscparse;
#X obj 10 280 list trim;
#X obj 10 310 route burble;
#X obj 10 340 route started;
#X msg 10 370 \; osc set burble i 7 freq \; osc list 660;
#X connect 0 0 1 0;
#X connect 2 0 3 0;
#X connect 3 0 4 0;
#X connect 4 0 5 0;
#X connect 5 0 6 0;
#X connect 7 0 6 0;
#X connect 6 1 8 0;
#X connect 8 0 9 0;
#X connect 9 0 10 0;
#X connect 10 0 11 0;
#X connect 11 0 12 0;
`

// The patch opens a session, starts a tone, and raises it on hearing that it has started.
func TestPureDataDrivesTheSound(t *testing.T) {
	testrig.Need(t, "pd")
	t.Parallel()
	d := serve(t, tones)
	path := filepath.Join(t.TempDir(), "drive.pd")
	must(t, os.WriteFile(path, fmt.Appendf(nil, pureDataPatch, portOf(d.osc)), 0o666))
	ctx, cancel := context.WithCancel(t.Context())
	var said strings.Builder
	pd := exec.CommandContext(ctx, "pd", "-nogui", "-nosound", "-nomidi", "-noprefs", "-nrt", "-stderr", path)
	pd.Stderr = &said
	must(t, pd.Start())
	defer func() {
		cancel()
		pd.Wait()
		if strings.Contains(said.String(), "oscparse") || t.Failed() {
			t.Errorf("Pure Data said:\n%s", &said)
		}
	}()
	d.hears(660, 0.25)
}

func TestLocalhostIsBothIPv4AndIPv6(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	hosts := []string{"127.0.0.1"}
	if probe, err := net.ListenPacket("udp", "[::1]:0"); err == nil {
		probe.Close()
		hosts = append(hosts, "::1")
	}
	for _, host := range hosts {
		d.osc = net.JoinHostPort(host, portOf(d.osc))
		d.session(host)
	}
	d.await("sessions", int64(len(hosts)))
}

func TestStringLengthsLeaveLaterArgumentsAlone(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	p.send("/burble/hello", "t")
	p.send("/burble/start", "d", "door")
	labels := []string{"", "abc", "abcd", "abcdefgh"}
	for _, label := range labels {
		p.send("/burble/send", "d", "knock", label, 0.25)
	}
	for _, label := range labels {
		p.expect("emit", "d|heard|"+label+"|0.25")
	}
	if refused := d.statusJSON()["refused"]; refused != 0.0 {
		t.Errorf("refused is %v", refused)
	}
}

func TestBundlesLandOnTheFrameOfTheirTimeTag(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.session("t")
	// Half a second ahead is enough unless the machine stalls, and then the bundle is rightly late.
	var at time.Time
	var first, second received
	for lead, late := time.Second/2, int64(0); ; lead *= 2 {
		at = time.Now().Add(lead)
		p.write(bundleAt(at,
			packet("/burble/start", "a", "tone"),
			bundleAt(at.Add(100250*time.Microsecond), packet("/burble/i/a/ping"), packet("/burble/stop", "a")),
			packet("/burble/start", "b", "door"), packet("/burble/i/b/stop")))
		first = p.expect("started", "a")
		if other := p.expect("started", "b"); other.frame() != first.frame() {
			t.Errorf("one bundle landed on frames %d and %d", first.frame(), other.frame())
		}
		second = p.expect("emit", "a|pong|x|1")
		status := d.status()
		if status.Late == late {
			if status.Underruns == 0 && first.heard().Sub(at).Abs() > 2*time.Millisecond {
				t.Errorf("it is heard %v after its time tag", first.heard().Sub(at))
			}
			break
		}
		late = status.Late
		d.await("instances", 0)
	}
	d.stop(syscall.SIGTERM)

	if apart := second.frame() - first.frame(); apart < 4811 || apart > 4813 {
		t.Errorf("tags 4812 frames apart landed %d apart", apart)
	}
	for i, sample := range d.sound()[first.frame()-10:][:100] {
		if want := 0.25 * math.Sin(2*math.Pi*440*float64(max(i-10, 0))/rate); math.Abs(float64(sample)-want) > 1e-3 {
			t.Fatalf("%d frames from the start the sound is %v, want %v", i-10, sample, want)
		}
	}
}

func TestLateBundlesPlayAtOnceAndAreCounted(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	testrig.Eventually(t, "the first block", func() bool { return d.status().Frame > 0 })
	p := d.session("t")
	p.write(bundle(packet("/burble/start", "prompt", "door")))
	p.write(bundleAt(time.Now().Add(-time.Millisecond), packet("/burble/start", "recent", "door")))
	p.write(bundleAt(time.Now().Add(-time.Hour), packet("/burble/start", "ancient", "door")))
	d.await("instances", 3)
	d.await("late", 2)
}

func TestAddressPatterns(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.session("t")
	check := func(want ...string) {
		t.Helper()
		p.send("/burble/i/*/report")
		for _, values := range want {
			p.expect("emit", values)
		}
	}
	p.write(bundle(
		packet("/burble/start", "b1", "probe"), packet("/burble/i/b2/start", "probe"), packet("/burble/start", "c", "probe"),
		packet("/burble/i/b?/a", 1), packet("/burble/i/[!b]/b", 2)))
	p.send("/burble/start", "t", "tone")
	check("b1|values|1|0|0", "b2|values|1|0|0", "c|values|0|2|0")

	p.send("/b*/?/{b1,c}/[a-b]", 3)
	p.send("/burble/s[a-e]?", "b2", "b", 4)
	p.send("/burble/i/*/a", 5) // the tone has no such param, and is passed over
	p.send("/burble/i/b*/move", 6, 0)
	check("b1|values|5|3|6", "b2|values|5|4|6", "c|values|5|3|0")

	p.send("/burble/i/b*/gain", 0)
	p.send("/burble/i/bus.*/gain", 0.5)
	p.send("/burble/i/*/freq", 500)
	d.hears(500, 0.125)
	p.send("/burble/i/*/stop", "now")
	d.await("instances", 0)
	p.send("/burble/i/nobody*/a", 1)
	d.await("unknown_ids", 1)
	d.await("refused", 0)
}

func TestLargeIntegerIDsStayApart(t *testing.T) {
	t.Parallel()
	p := serve(t, tones).session("t")
	p.send("/burble/start", int64(1<<60), "door")
	p.send("/burble/start", int64(1<<60+1), "door")
	p.expect("started", "1152921504606846976")
	p.expect("started", "1152921504606846977")
}

func TestRefusalsAreAnsweredAndChangeNothing(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	p.send("/burble/start", "a", "tone")
	cases := []struct {
		packet []byte
		want   string
	}{
		{packet("/burble/strat", "a", "tone"), `did you mean "start"`},
		{packet("/burble/start", "a", "tonne"), `did you mean "tone"`},
		{packet("/burble/set", "a", "gain", 0, "frq", 1), `did you mean "freq"`},
		{packet("/burble/i/a/freq", math.NaN()), "not finite"},
		{packet("/burble/i/a/freq", 1, 2), "one value"},
		{packet("/burble/i/a/pign"), `did you mean "ping"`},
		{packet("/burble/i/a/z*z", 1), "unknown param"},
		{packet("/burble/set", "a", "freq", wire.Immediately), "OSC type t"},
		{packet("/other/set"), "unknown address"},
		{packet("/burble/" + strings.Repeat("*", 2000)), "the limit is 1024"},
		{packet("/burble/hello"), "name is missing"},
		{packet("/burble/hello", "t", -1), "a lease is from"},
		{packet("/burble/hello", "t", "basic"), "unexpected"},
		{packet("/burble/describe", "nothing"), "to describe"},
	}
	for _, c := range cases {
		p.write(c.packet)
		p.expectError(c.want)
	}
	good := packet("/burble/stop", "a")
	for _, malformed := range [][]byte{{}, []byte("stop a\n"), good[:len(good)-4], bundle(good, []byte("junk"))} {
		p.write(malformed)
	}
	d.await("malformed", 4)
	d.await("refused", int64(len(cases)))
	d.awaitLog("tonne")
	d.awaitLog("malformed packet")
	d.hears(440, 0.25)
}

func TestRepeatedRefusalsAreAllCountedButNotAllReported(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	p := d.peer()
	const count = 2000
	p.write(bundle(slices.Repeat([][]byte{packet("/burble/play", "no")}, count)...))
	d.await("refused", count)
	must(t, p.conn.SetReadDeadline(time.Now().Add(300*time.Millisecond)))
	replies := 0
	for buffer := make([]byte, 1024); ; replies++ {
		if _, err := p.conn.Read(buffer); err != nil {
			break
		}
	}
	d.awaitLog("refused")
	if logged := strings.Count(d.log(), "\n"); replies > 150 || logged > 50 {
		t.Errorf("%d replies and %d lines of log", replies, logged)
	}
}

func TestPatternsThatCoverTooMuchAreRefused(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	for i := range 200 {
		d.send(fmt.Sprint("start ", i, " probe"))
	}
	p := d.peer()
	p.write(bundle(slices.Repeat([][]byte{packet("/burble/i/*x/a", 1)}, 1000)...))
	p.expectError("cover too much")
}
