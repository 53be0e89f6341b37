//go:build linux

package daemon_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"burble/engine"
	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

const band = tones + `
event wind { out = noise().lowpass(random(300Hz, 3kHz)) * 0.1 }
event clock { tempo 480; meter 4/4 }
`

// recorded is a daemon that writes both its sound and its score.
type recorded struct {
	*served
	dir, score string
}

func record(t *testing.T, source string, flags ...string) recorded {
	dir := project(t, source)
	score := filepath.Join(dir, "run.score")
	return recorded{serveFolder(t, dir, filepath.Join(dir, "heard.wav"), append(flags, "--record", score)...), dir, score}
}

func (r recorded) read(path string) []byte {
	content, err := os.ReadFile(path)
	must(r.t, err)
	return content
}

func (r recorded) replay(flags ...string) (path, warnings string) {
	r.t.Helper()
	path = filepath.Join(r.t.TempDir(), "replay.wav")
	_, warnings, status := burble(r.t, append([]string{"render", r.dir, "--score", r.score, "-o", path}, flags...)...)
	if status != 0 {
		r.t.Fatalf("render exited with %d: %s", status, warnings)
	}
	return path, warnings
}

// replaysExactly ends the daemon.
func (r recorded) replaysExactly() {
	r.t.Helper()
	r.stop(syscall.SIGTERM)
	if path, warnings := r.replay(); warnings != "" || !bytes.Equal(r.read(path), r.read(r.output)) {
		r.t.Errorf("the replay differs, or warns %q, of:\n%.5000s", warnings, r.read(r.score))
	}
}

func TestRenderMakesTheSameFileFromARecording(t *testing.T) {
	t.Parallel()
	d := record(t, band, "--seed", "77", "--rate", "44100")
	steady, lapsing, g := d.session("steady"), d.peer(), d.game()
	lapsing.write(bundle(packet("/burble/hello", "lapsing", 0.3), packet("/burble/start", "a", "wind")))
	steady.send("/burble/start", "a", "tone", "freq", "C#4")
	g.send(lines("start m clock", "start a wind", "subscribe b m beats", "subscribe l bus.master levels", "at bar set a gain=-6dB", "at bar cue line"))
	d.send("start a far x=5", "at beat play wind gain=0.1")
	steady.write(bundleAt(time.Now().Add(-time.Second), packet("/burble/set", "a", "freq", 301.7)))
	steady.write(bundleAt(time.Now().Add(200*time.Millisecond), packet("/burble/start", "b", "wind")))
	steady.write(bundleAt(time.Now().Add(time.Hour), packet("/burble/start", "never", "wind")))
	steady.send("/burble/stop", "never")
	g.until(func(n *pb.Notification) bool { return n.GetCue() != nil })
	g.vanish()
	lapsing.next("/burble/closed")
	d.await("sessions", 1)
	if status := d.status(); status.Late == 0 || status.Voices == 0 {
		t.Errorf("the run tries too little: %v", status)
	}
	d.replaysExactly()

	must(t, os.WriteFile(d.patch, []byte(band+"event more {}"), 0o666))
	_, warnings := d.replay("--seed", "0", "--rate", "8000", "--seconds", "0.1")
	for _, want := range []string{"at 44100 Hz, not 8000", "the seed 77, not 0", "another project"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("no warning %q in %q", want, warnings)
		}
	}
}

func TestAReplayIsExactUpToAReload(t *testing.T) {
	t.Parallel()
	d := record(t, band)
	d.send("start a wind", "start t tone")
	d.await("voices", 2)
	must(t, os.WriteFile(d.patch, []byte(strings.Replace(band, "0.25", "0.5", 1)+"event more {}"), 0o666))
	d.awaitLog("reloaded")
	d.send("play more")
	d.stop(syscall.SIGTERM)

	must(t, os.WriteFile(d.patch, []byte(band), 0o666))
	path, warnings := d.replay()
	score, err := engine.LoadScore("run", bytes.NewReader(d.read(d.score)))
	must(t, err)
	seconds := score.Recording.MarkSeconds
	if want := fmt.Sprintf("exact only up to %.3f s, when the project was reloaded", seconds); !strings.Contains(warnings, want) {
		t.Errorf("no warning %q in %q", want, warnings)
	}
	heard, again, exact := d.sound(), (&served{t: t, output: path}).sound(), int(seconds*rate)
	if peak(heard[:exact]) == 0 || !slices.Equal(heard[:exact], again[:exact]) || slices.Equal(heard, again) {
		t.Errorf("the replay does not part from the run at %v s", seconds)
	}
}

func TestAKillLeavesAScoreThatReplaysAndAWAVThatOpens(t *testing.T) {
	t.Parallel()
	d := record(t, band)
	d.send("start a wind")
	testrig.Eventually(t, "both files to have the sound", func() bool {
		sound := d.sound()
		return bytes.Contains(d.read(d.score), []byte("start a wind\n")) && slices.ContainsFunc(sound[:len(sound)/2], func(x float32) bool { return x != 0 })
	})
	d.stop(syscall.SIGKILL)

	heard := d.sound()
	path, warnings := d.replay("--seconds", fmt.Sprint(float64(len(heard))/rate))
	if !strings.Contains(warnings, "cut off") || !slices.Equal(heard, (&served{t: t, output: path}).sound()) {
		t.Errorf("the replay differs, or warns %q", warnings)
	}
	must(t, os.WriteFile(d.patch, []byte(`event again { out = sample("heard.wav") }`), 0o666))
	if _, said, status := burble(t, "check", d.dir); status != 0 {
		t.Errorf("the WAV file does not open: %s", said)
	}
}

func TestAFullDiskIsReportedOnceAndTheSoundGoesOn(t *testing.T) {
	t.Parallel()
	dir := project(t, tones)
	d := serveFolder(t, dir, filepath.Join(dir, "heard.wav"), "--record", "/dev/full")
	d.awaitLog("the recording ends here")
	d.send("start a tone")
	d.hears(440, 0.25)
	if status := d.stop(syscall.SIGTERM); status != 0 || strings.Count(d.log(), "no space left") != 1 {
		t.Errorf("it exited with %d, having said:\n%s", status, d.log())
	}
}

func TestADaemonThatCannotStartLeavesFilesWhole(t *testing.T) {
	t.Parallel()
	dir := project(t, tones)
	older, patch := filepath.Join(dir, "older.score"), filepath.Join(dir, "main.burble")
	must(t, os.WriteFile(older, []byte(tones), 0o666))
	for _, c := range []struct{ record, output, want string }{
		{older, "nonesuch", "no such output"},
		{patch, "null", "a recording is a score"},
		{filepath.Join(dir, "nowhere", "run.score"), "null", "cannot record to"},
	} {
		_, said, status := burble(t, "serve", dir, "--osc", "0", "--grpc", "0", "--output", c.output, "--record", c.record)
		if left, err := os.ReadFile(c.record); status != 1 || !strings.Contains(said, c.want) || err == nil && string(left) != tones {
			t.Errorf("%v: status %d, %d bytes left, and %s", c, status, len(left), said)
		}
	}
}

// These voices need about ten cores.
func TestAnOverloadIsCountedAndReplayed(t *testing.T) {
	d := record(t, "event heavy { out = noise()"+strings.Repeat(".lowpass(sine(3Hz) * 500Hz + noise() * 100Hz + 2kHz)", 150)+" * 0.001 }", "--threads", "1")
	d.send(slices.Repeat([]string{"play heavy"}, 250)...)
	testrig.Eventually(t, "voices to be shed", func() bool {
		s := d.status()
		return s.Overloads > 0 && s.Shed >= s.Virtual && s.Virtual > 0 && s.Voices == s.VoiceBudget && s.Instances == 250
	})
	d.replaysExactly()
	if !bytes.Contains(d.read(d.score), []byte(" voices ")) {
		t.Error("the recording has no budget")
	}
}
