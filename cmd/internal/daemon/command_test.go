//go:build linux

package daemon_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"burble/internal/testrig"
)

func (d *served) statusJSON(flags ...string) (status map[string]any) {
	d.t.Helper()
	stdout, stderr, _ := burble(d.t, append([]string{"status", "--json", "--grpc", d.grpc}, flags...)...)
	must(d.t, json.Unmarshal([]byte(stdout), &status), stdout, stderr)
	return status
}

func TestSignalsFadeOutAndCloseTheFile(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			d := serve(t, tones)
			d.game().send(lines("start a tone freq=100"))
			d.hears(100, 0.25)
			if status := d.stop(signal); status != 0 {
				t.Fatalf("exit status %d", status)
			}
			sound := d.sound()
			if step := largestStep(sound); step > 0.005 { // the tone's own is 0.0033
				t.Errorf("the sound jumps by %v", step)
			}
			if level := peak(sound[len(sound)-32:]); level != 0 {
				t.Errorf("the sound ends at level %v", level)
			}
		})
	}
}

func largestStep(sound []float32) (step float64) {
	for i := 1; i < len(sound); i++ {
		step = max(step, math.Abs(float64(sound[i]-sound[i-1])))
	}
	return step
}

func TestServeExplainsWhyItCannotStart(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	kept := filepath.Join(t.TempDir(), "kept.wav")
	must(t, os.WriteFile(kept, []byte("earlier"), 0o666))
	for want, args := range map[string][]string{
		"for OSC, is already in use":  {"--osc", d.osc, "--grpc", "0"},
		"for gRPC, is already in use": {"--osc", "off", "--grpc", portOf(d.grpc)},
		"--osc takes PORT":            {"--osc", "seven", "--grpc", "0"},
		"main.burble:1:":              {"--osc", "0", "--grpc", "0", project(t, "event a { out = sin3(1) }")},
	} {
		stdout, stderr, status := burble(t, append([]string{"serve", "--output", kept}, args...)...)
		if status != 1 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%v gives status %d, %q and %q", args, status, stdout, stderr)
		}
	}
	if text, _ := os.ReadFile(kept); string(text) != "earlier" {
		t.Error("a daemon that did not start wrote over its output")
	}
}

func TestWithNoSoundCardAutoSaysWhatItTried(t *testing.T) {
	program(t)
	testrig.Isolate(t)
	d := serveFolder(t, project(t, tones), "auto")
	if d.output != "null" || !strings.Contains(d.log(), "pulse") {
		t.Errorf("the output is %s", d.output)
	}
}

func TestTheSoundReachesPulseAudio(t *testing.T) {
	program(t)
	heard := testrig.StartPulse(t).Record(testrig.Sink)
	d := serveFolder(t, project(t, tones), "auto")
	d.peer().send("/burble/start", "a", "tone", "freq", 330)
	testrig.Eventually(t, "the tone at the monitor", func() bool {
		left, _ := heard.Since(max(heard.Frames()-rate/5, 0))
		return math.Abs(testrig.Pitch(left)-330) < 3 && math.Abs(peak(left)-0.25) < 0.01
	})
	if d.output != "pulse" {
		t.Errorf("the output is %s", d.output)
	}
}

func TestSendTakesMessagesAsTheyAreTyped(t *testing.T) {
	t.Parallel()
	d := serve(t, tones+`
event check {
  on hear(word = "", n = 0) { if word == "two words" and n == -2.5 and x == -20 { play tone(freq: 700Hz) } }
}`)
	for _, words := range [][]string{
		{"--grpc", d.grpc, "start c check"},
		{"--grpc", d.grpc, "move", "c", "-20", "-.5", "-1e1"},
		{"--grpc", d.grpc, "set", "bus.master", "gain=-6dB"},
		{"send", "c", "hear", "two words", "-2.5", "--grpc", portOf(d.grpc)},
	} {
		if stdout, stderr, status := burble(t, append([]string{"send"}, words...)...); status != 0 || stdout+stderr != "" {
			t.Fatalf("%q gives status %d, %q and %q", words, status, stdout, stderr)
		}
	}
	d.await("instances", 2)
	d.await("applied", 4)

	for message, want := range map[string]string{"play tonne": `did you mean "tone"`, "move c 1": "2 or 3 numbers"} {
		if _, stderr, status := burble(t, "send", "--grpc", d.grpc, message); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%q gives status %d and %q", message, status, stderr)
		}
	}
	d.stop(syscall.SIGTERM)
	if _, stderr, status := burble(t, "send", "--grpc", d.grpc, "stop", "c"); status != 1 || !strings.Contains(stderr, "no daemon answers") {
		t.Errorf("with no daemon it gives status %d and %q", status, stderr)
	}
}

func TestStatusShowsCountersMetersAndWhyInstancesAreSilent(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	d.send("start near tone", "start away far x=100", "start held tone", "pause held")
	d.hears(440, 0.25)

	status := d.statusJSON("--instances")
	for _, name := range []string{"instances", "underruns", "late", "refused", "latency_ms", "load"} {
		if _, ok := status[name].(float64); !ok {
			t.Errorf("%s is %#v", name, status[name])
		}
	}
	if status["instances"] != 3.0 || len(status["instance_list"].([]any)) != 3 {
		t.Errorf("the status is %v", status)
	}

	text, _, _ := burble(t, "status", "--grpc", d.grpc, "--instances")
	for _, want := range []string{`instances +3`, `master +0\.0 +-1[12]\.\d`, `near +tone .* sounding`, `away +far .* too far`, `held +tone .* paused`} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
