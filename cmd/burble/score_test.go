package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"burble/internal/measure"
	"burble/internal/testrig"
)

// told returns the lines of an --events file, each as its type and the values of some fields.
func told(t *testing.T, file string, fields ...string) (lines []string) {
	for line := range strings.Lines(contentsOf(t, file)) {
		var n map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &n); err != nil {
			t.Fatal(err)
		}
		words := []string{string(n["type"]), string(n["frame"])}
		for _, field := range fields {
			if n[field] != nil {
				words = append(words, field+"="+string(n[field]))
			}
		}
		lines = append(lines, strings.ReplaceAll(strings.Join(words, " "), `"`, ""))
	}
	return lines
}

func TestAScoreDrivesTheLibraryWithNoProject(t *testing.T) {
	inFolderWith(t, "s", `0     start car1 car rpm=900
0.5   set car1 rpm=3000
2     send car1 backfire 0.8
2.5   at beat within 1.5 play laser pitch=440Hz x=10
4     stop car1
`)
	burbleLine(t, "render --score s --seconds 6 -o out.wav --events e").exits(0)
	mustContain(t, strings.Join(told(t, "e", "event", "reason"), "\n"),
		"started 0 event=car", "started 120000 event=laser", "event=laser reason=finished", "event=car reason=stopped")
	left := leftOf(t, "out.wav")
	measure.Near(t, "the firing at 3000 rpm", left.Between(1, 2).Spectrum().Strongest(70, 130), 100, 3)
	measure.Near(t, "the peak at the end", left.Between(5.9, 6).Peak(), 0, 0)
}

func TestEveryKindOfNotificationReachesTheEventsFile(t *testing.T) {
	inFolderWith(t, "a.burble", `event m { tempo 240; section calm 1bar; on hit(n = 0) { emit ouch(n) } }`, "s", `# a comment
0    start 7 m          # another
0.1  at beat cue boss
0.1  at bar within 0.1 cue far
0.1  at bar cue gone
0.2  cancel gone
0.3  send 7.0 hit C#3
0.3  set nobody gain=0
0.4  send 7 hti
0.45 stop 7 now
`)
	burbleLine(t, "render . --score s --seconds 0.6 -o out.wav --events e").exits(1, `s:9: `, `did you mean "hit"`)
	got := strings.Join(told(t, "e", "name", "bar", "beat", "tag", "reason", "message"), "\n")
	mustContain(t, got, "started 0", "section 0 name=calm", "beat 0 bar=0 beat=0", "beat 12000 bar=0 beat=1", "scheduled 4800 tag=boss",
		"cue 12000 tag=boss", "dropped 4800 tag=far reason=too far off", "dropped 9600 tag=gone reason=cancelled", "emit 14400 name=ouch",
		"error 19200 message=unknown command", "ended 21840 reason=stopped")
	if strings.Count(got, "error") != 1 {
		t.Errorf("a message to an unknown ID was refused:\n%s", got)
	}
}

func TestOfflineCommandsOpenNoDeviceOrSocket(t *testing.T) {
	testrig.Need(t, "strace")
	inFolderWith(t, "a.burble", tonePatch, "s", "0 play tone")
	touched := regexp.MustCompile(`socket(pair)?\(|"/dev/(snd|dsp)|alsa\.conf|/pulse/`)
	trace := func(line string) string {
		words := append([]string{"-f", "-o", "trace", "-e", "trace=%network,%file", self(t)}, strings.Fields(line)...)
		launchVia(t, "strace", words...).wait().exits(0)
		return contentsOf(t, "trace")
	}
	for _, line := range []string{"check .", "render . --score s --seconds 1 -o out.wav", "analyze out.wav"} {
		if calls := trace(line); touched.MatchString(calls) {
			t.Errorf("%s: %s", line, touched.FindString(calls))
		}
	}
	if testrig.Isolate(t); !touched.MatchString(trace("devices")) {
		t.Error("the trace misses even what `devices` opens")
	}
}
