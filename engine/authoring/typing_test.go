package authoring

import (
	"strings"
	"testing"
	"testing/fstest"
)

const neighbour = `// How dark it is.
param night = 0 in 0..1
bus sfx
bus music { param muffle = 20kHz in 100Hz..20kHz }

// A falling zap.
event zap {
  param pitch = 880Hz in 100Hz..4kHz // Where the sweep starts.
  param surface = "stone" in ["stone", "mud"]
  var hidden = 0
  on boost(amount = 1) { hidden = amount }
  out = saw(pitch)
}

// Takes the edge off.
def soften(in, tone = 900Hz) = in.lowpass(tone)
`

const typedFile = "sounds/typed.burble"

// typing returns a project in which a text is being typed, and the place of the ‸ in it.
func typing(t testing.TB, text string) (Draft, Position) {
	t.Helper()
	before, after, ok := strings.Cut(text, "‸")
	if !ok {
		t.Fatalf("no caret in %q", text)
	}
	files := fstest.MapFS{
		"shared.burble": {Data: []byte(neighbour)}, "sounds/hit.wav": {}, "sounds/steps/mud.OGG": {}, "sounds/tune.mid": {},
		"sounds/notes.txt": {}, "sounds/.cache/old.wav": {}, "voice/hello.wav": {},
	}
	return Draft{Files: files, Unsaved: map[string]string{typedFile: before + after}}, endOf(before)
}

func endOf(text string) Position {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	return Position{len(lines) - 1, utf16Length(lines[len(lines)-1])}
}

// textIn returns what a range on one line covers.
func textIn(text string, r Range) string {
	_, from, _ := offsetOf(text, r.Start)
	_, to, _ := offsetOf(text, r.End)
	return text[from:to]
}

func labelsOf(completions []Completion) (labels []string) {
	for _, c := range completions {
		labels = append(labels, c.Label)
	}
	return labels
}
