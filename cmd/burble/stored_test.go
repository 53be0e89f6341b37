package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"burble/internal/measure"
)

// inFirstFormat moves to a copy of what users of the first release stored, with the sound files that it names.
func inFirstFormat(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	saveFile(t, "lines/1.wav", string(measure.WAV(measure.Sine(48000, 0.1, 440, 0.1))))
	saveFile(t, "theme.mid", "MThd\x00\x00\x00\x06\x00\x00\x00\x01\x00\x01"+"MTrk\x00\x00\x00\x0c\x00\x90\x2d\x7f\x04\x80\x2d\x00\x00\xff\x2f\x00")
}

func wantTold(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("%q is missing from:\n%s", line, strings.Join(got, "\n"))
		}
	}
}

func TestAPatchAndAScoreOfTheFirstReleaseOpenWhole(t *testing.T) {
	inFirstFormat(t)
	if got := burbleLine(t, "render . --score scene.score --seconds 1 -o out.wav --events e").exits(0); got.log != "" {
		t.Error(got.log)
	}
	// A beat is 3,000 frames.
	wantTold(t, told(t, "e", "event", "name", "args", "tag", "reason"),
		"started 0 event=motor", "emit 0 event=tune name=first args=[0,0]", "started 2880 event=tap",
		`emit 4800 event=motor name=heard args=[two \words\,2]`, "cue 7500 tag=soon", "dropped 7680 tag=never reason=cancelled",
		"emit 10080 event=motor name=gone args=[]", "started 12000 event=zap", "section 12000 event=tune name=calm", "started 15000 event=zap",
		"section 24000 event=tune name=fill", "section 30000 event=tune name=fight", "section 39000 event=tune name=outro",
		"emit 39000 event=tune name=over args=[outro]", "ended 36240 event=radio reason=stopped")
	measure.Within(t, "the level", leftOf(t, "out.wav").Peak(), 0.02, 1)
}

func TestARecordingOfTheFirstReleaseOpensWhole(t *testing.T) {
	inFirstFormat(t)
	burbleLine(t, "render . --score run.score -o out.wav --events e").exits(0, "reload")
	wantTold(t, told(t, "e", "session", "event", "args", "reason"), "started 4410 session=1 event=motor", "started 4410 session=2 event=tune",
		`emit 8820 session=1 event=motor args=[late\n,2]`)
	mustContain(t, contentsOf(t, "e"), `"levels"`, `"forecast":true`)
	left := leftOf(t, "out.wav")
	if left.Rate != 44100 || len(left.Samples) != 22050 || left.Between(0.1, 0.3).Peak() == 0 || left.Between(0.48, 0.5).Peak() != 0 {
		t.Errorf("%d frames at %g Hz peak at %g", len(left.Samples), left.Rate, left.Peak())
	}
}

func TestFilesOfALaterReleaseAreNamedAndKept(t *testing.T) {
	const patch, recording = "event  e {\n humanize 3\n}", "0 recording format=2 rate=48000\n1 end\n"
	inFolderWith(t, "a.burble", patch, "run.score", recording)
	burbleLine(t, "check a.burble").exits(1, "a.burble:2:2", "`humanize`")
	burbleLine(t, "fmt a.burble").exits(1, "`humanize`")
	burbleLine(t, "render --score run.score -o out.wav").exits(1, "format 2", "use a later one")
	burbleLine(t, "serve --output null --osc 0 --grpc 0 --record run.score").exits(1, "cannot record over run.score", "format 2")
	if contentsOf(t, "a.burble") != patch || contentsOf(t, "run.score") != recording {
		t.Error("a file was changed")
	}
}
