package main

import (
	"strings"
	"testing"

	"burble/internal/measure"
)

func TestFilesAsWindowsSavesThemSoundTheSame(t *testing.T) {
	const patch = `event hit { oneshot; out = sample("sub/a.wav").lowpass(2kHz) * -6dB }
event numbered { param n = 1; oneshot; out = sample("sub/{n}.wav") }
event named { param file = ""; oneshot; out = sample(file) }
`
	const score = "# three sounds\n0 play hit\n\n0.02 play numbered n=7 gain=-6dB\n0.04 play named file=\"sub/a.wav\"\n0.06 play named file=sub/7.wav\n"
	asSaved := func(text string, names ...string) string {
		return "\ufeff" + strings.NewReplacer(append(names, "\n", " \r\n", " ", "\t", "dB", "DB", "kHz", "khz")...).Replace(text)
	}
	low, high := string(measure.WAV(measure.Sine(48000, 0.01, 500, 0.5))), string(measure.WAV(measure.Sine(48000, 0.01, 900, 0.5)))
	inFolderWith(t, "clean/a.burble", patch, "clean/sub/a.wav", low, "clean/sub/7.wav", high, "s", score,
		"Mes sons/Été 2.BURBLE", asSaved(patch, "sub/a.wav", `bruités\Coup d'épée.wav`, "sub/{", `Bruités\{`),
		"Mes sons/Bruités/Coup d'e\u0301pe\u0301e.WAV", low, "Mes sons/Bruités/007.WAV", high,
		"Scène 1.SCORE", asSaved(score, "sub/a.wav", `Bruités\\Coup d'épée.WAV`, "sub/7.wav", `Bruités\007.WAV`))
	for _, litter := range []string{
		"._Été 2.BURBLE", "Été 2.BURBLE~", ".#Été 2.BURBLE", "#Été 2.BURBLE#", ".Été 2.BURBLE.swp", "Été 2.BURBLE.bak", "~$Été 2.BURBLE",
		".git/a.burble", "__MACOSX/._a.burble", "Bruités/._007.WAV", "Bruités/007.WAV~", "Bruités/007.WAV.asd", "Bruités/Thumbs.db", ".DS_Store",
	} {
		saveFile(t, "Mes sons/"+litter, "\x00\x05 neither a patch nor a sound")
	}
	burbleLine(t, "render clean --score s --seconds 0.08 -o clean.wav").exits(0)
	got := burble(t, "render", "Mes sons", "--score", "Scène 1.SCORE", "--seconds", "0.08", "-o", "Rendu é.WAV").exits(0)
	if contentsOf(t, "Rendu é.WAV") != contentsOf(t, "clean.wav") || got.log != "" {
		t.Errorf("the sound differs, or it said %q", got.log)
	}
	for from := 0.0; from < 0.07; from += 0.02 {
		measure.Within(t, "each sound's peak", leftOf(t, "clean.wav").Between(from, from+0.01).Peak(), 0.1, 0.4)
	}
}

func TestSlipsOfTheKeyboardAreNamed(t *testing.T) {
	inFolderWith(t, "sub/take.wav", string(measure.WAV(measure.Sine(48000, 0.01, 500, 0.5))))
	for body, want := range map[string]string{
		"out = sine(440) * 0,5":    "decimal comma",
		"out = sine(1,5kHz)":       "decimal comma",
		"out = sine(440,5)":        "0.5, not 0,5",
		"out = [0,5, 0,5]":         "decimal comma",
		"param a = 0 in 0..1,5":    "decimal comma",
		"out = sample(“a.wav”)":    "curly quote",
		"out = sample(„a.wav“)":    "curly quote",
		"out = sample(\"a.wav”)":   "curly quote",
		`out = sample("C:\a.wav")`: "outside the project",
		`out = sample("..\a.wav")`: "outside the project",
	} {
		saveFile(t, "a.burble", "event e { "+body+" }")
		mustContain(t, burbleLine(t, "check a.burble").log, "a.burble:1:", want)
	}
	saveFile(t, "a.burble", `event e { param file = ""; out = sample(file) }`)
	for line, want := range map[string]string{
		"0,5 play e":                    "decimal comma",
		"0 play e gain=0,5":             "decimal comma",
		"0 play e file=“sub/take.wav”":  "curly quote",
		`0 play e file="sub/take.wav”`:  "curly quote",
		`0 play e file="sub\other.wav"`: "backslash in quoted text must be doubled",
		`0 play e file="sub\take.wav"`:  "backslash in quoted text must be doubled",
	} {
		saveFile(t, "s", line)
		burbleLine(t, "render a.burble --score s --seconds 0.01 -o out.wav").exits(1, want)
	}
}
