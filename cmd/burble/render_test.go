package main

import (
	"encoding/binary"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burble/internal/measure"
	"burble/internal/testrig"
)

const (
	tonePatch = `event tone {
  param pitch = 1kHz
  on ask(word = "") { emit heard(word, pitch) }
  out = sine(pitch) * 0.5
}
`
	hissPatch = "event hiss { limit 999; out = noise().lowpass(random(200Hz, 4kHz)) * 0.01 }"
)

// leftOf reads the left side of a WAV file, which must be stereo, 32-bit float and whole.
func leftOf(t *testing.T, name string) measure.Signal {
	t.Helper()
	file, le := []byte(contentsOf(t, name)), binary.LittleEndian
	chunks := map[string][]byte{}
	for rest := file[12:]; len(rest) > 0; {
		end := 8 + le.Uint32(rest[4:])
		chunks[string(rest[:4])], rest = rest[8:end], rest[end:]
	}
	format, data := chunks["fmt "], chunks["data"]
	if le.Uint16(format) != 3 || le.Uint16(format[2:]) != 2 || le.Uint16(format[14:]) != 32 || int(le.Uint32(file[4:])) != len(file)-8 {
		t.Fatalf("%s has the header % x", name, file[:len(file)-len(data)])
	}
	left := measure.Signal{Rate: float64(le.Uint32(format[4:]))}
	for ; len(data) > 0; data = data[8:] {
		left.Samples = append(left.Samples, float64(math.Float32frombits(le.Uint32(data))))
	}
	return left
}

func TestRenderLandsOnItsFramesAtAnyRate(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch, "s", "0.25 start a tone")
	for flag, rate := range map[string]int{"": 48000, "--rate 44100": 44100, "--rate 96000": 96000} {
		got := burbleLine(t, "render a.burble --score s --seconds 0.51 -o out.wav "+flag).exits(0)
		left := leftOf(t, "out.wav")
		if got.out+got.log != "" || int(left.Rate) != rate || len(left.Samples) != rate*51/100 || left.Onset(0) != rate/4+1 {
			t.Errorf("%d Hz: %d frames at %v Hz sound from %d, and it said %q", rate, len(left.Samples), left.Rate, left.Onset(0), got.out+got.log)
		}
		measure.Near(t, "level", left.Between(0.25, 0.5).Amplitude(1000), 0.5*math.Sqrt(0.5), 1e-3)
	}
}

func TestRenderDependsOnlyOnItsInput(t *testing.T) {
	inFolderWith(t, "a.burble", hissPatch, "s", strings.Repeat("0 play hiss\n0.101 play hiss\n", 200))
	render := func(flags string) string {
		burbleLine(t, "render . --score s --seconds 0.4 -o out.wav --events out.jsonl "+flags).exits(0)
		return contentsOf(t, "out.wav") + contentsOf(t, "out.jsonl")
	}
	first := render("--threads 1")
	whole := leftOf(t, "out.wav")
	for flags, same := range map[string]bool{"--threads 1": true, "--threads 3": true, "--seed 0": true, "--seed 1": false} {
		if (render(flags) == first) != same {
			t.Errorf("%s: want the same bytes: %v", flags, same)
		}
	}
	render("--from 0.1234")
	if end := leftOf(t, "out.wav"); len(end.Samples) != 19200-5923 || end.Minus(whole.Frames(5923, 19200)).Peak() != 0 || end.Peak() == 0 {
		t.Error("--from does not give the end of the whole render")
	}
}

func TestRenderWritesEventsAndGoesOnPastARefusal(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch, "s", `0 start a tone pitch=A4
0.1 set a pich=3
0.2 send a ask "two words"
0.3 stop a
9 play tone`)
	burbleLine(t, "render . --score s --seconds 0.5 -o out.wav --events e").exits(1, `s:2: unknown param "pich"`)
	const want = `{"type":"started","frame":0,"id":"a","event":"tone"}
{"type":"error","frame":4800,"id":"a","message":"unknown param \"pich\" for tone; did you mean \"pitch\"?"}
{"type":"emit","frame":9600,"id":"a","event":"tone","name":"heard","args":["two words",440]}
{"type":"ended","frame":14640,"id":"a","event":"tone","reason":"stopped"}
`
	if got := contentsOf(t, "e"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	measure.Near(t, "pitch", leftOf(t, "out.wav").Between(0.1, 0.3).Pitch(), 440, 0.1)
}

func TestRenderAddsEventsToARedirectedOutput(t *testing.T) {
	testrig.Need(t, "sh")
	inFolderWith(t, "a.burble", tonePatch, "s", "0 play tone", "log", "before\n")
	const line = `{ "$0" render . --score s --seconds 0.1 -o out.wav --events /dev/stdout; echo after; } >> log`
	launchVia(t, "sh", "-c", line, self(t)).wait().exits(0)
	if got := contentsOf(t, "log"); got != "before\n"+`{"type":"started","frame":0,"event":"tone"}`+"\nafter\n" {
		t.Errorf("the log holds %q", got)
	}
}

func TestRenderPlotsWhatItRenders(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch)
	// brightest finds the height of the strongest line in the spectrogram.
	brightest := func(pitch string) (row int) {
		saveFile(t, "s", "0 play tone pitch="+pitch)
		burbleLine(t, "render . --score s --seconds 0.5 -o out.wav --plot out.png").exits(0)
		picture, err := png.Decode(strings.NewReader(contentsOf(t, "out.png")))
		if err != nil {
			t.Fatal(err)
		}
		size, most := picture.Bounds().Size(), uint32(0)
		for y := size.Y * 2 / 5; y < size.Y*9/10; y++ {
			if r, g, _, _ := picture.At(size.X/2, y).RGBA(); r+g > most {
				row, most = y, r+g
			}
		}
		return row
	}
	low, middle, high := brightest("500"), brightest("2000"), brightest("8000")
	if low-middle < 20 || math.Abs(float64(low-2*middle+high)) > 4 {
		t.Errorf("tones two octaves apart are drawn at the heights %d, %d and %d", low, middle, high)
	}
}

func drafts() []string {
	found, _ := filepath.Glob(".burble-*")
	return found
}

func TestAFailedRenderLeavesTheOldFiles(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch, "bad/a.burble", "event tone { out = sin(", "s", "0 play tone", "typo", "0 plya tone",
		"out.wav", "old sound", "e", "old events")
	const files = " -o out.wav --events e"
	burbleLine(t, "render bad --score typo --seconds 1"+files).exits(1, "a.burble:1:", "typo:1:")
	burbleLine(t, "render a.burble --score s --seconds 1 --plot nowhere/p.png"+files).exits(1, "nowhere/p.png")

	endless := launch(t, strings.Fields("render a.burble --score s --seconds 1e6 --from 1e6"+files)...)
	testrig.Eventually(t, "the drafts", func() bool { return len(drafts()) == 2 })
	endless.interrupt().exits(1, "interrupted")

	if got := contentsOf(t, "out.wav") + ", " + contentsOf(t, "e"); got != "old sound, old events" || drafts() != nil {
		t.Errorf("the files hold %q, beside the drafts %v", got, drafts())
	}
}

func TestRenderShowsProgressOnlyOnATerminal(t *testing.T) {
	testrig.Need(t, "script")
	inFolderWith(t, "s", "0 play laser")
	line := "render --score s --seconds 1e6 -o " + os.DevNull
	piped := launch(t, strings.Fields(line)...)
	t.Setenv("PROGRAM", self(t))
	onTerminal := launchVia(t, "script", "--quiet", "--command", `exec "$PROGRAM" `+line, os.DevNull)
	testrig.Eventually(t, "the bar to be redrawn", func() bool { return strings.Count(onTerminal.out.String(), "rendering") > 3 })
	onTerminal.in.Write([]byte{'C' & 0x1f})
	onTerminal.wait().prints("interrupted")
	if log := piped.interrupt().log; strings.Contains(log, "rendering") {
		t.Errorf("a pipe got %q", log)
	}
}
