package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"burble/engine"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
	"burble/internal/measure"
)

func TestPageIsUpToDate(t *testing.T) {
	want, err := page()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../../../docs/units.md"); string(got) != want {
		t.Errorf("docs/units.md is stale; run go generate ./engine/internal/unit (%v)", err)
	}
}

func TestEveryExampleSounds(t *testing.T) {
	all, err := entries()
	if err != nil {
		t.Fatal(err)
	}
	tone := measure.WAV(measure.Sine(48000, 4096.0/48000, 48000.0/2048, 0.5))
	const slot, length = 0.4, 0.38
	var patch, score strings.Builder
	for i, e := range all {
		if !strings.Contains(e.example, e.name+"(") {
			t.Errorf("the example of %s does not call it", e.name)
		}
		fmt.Fprintf(&patch, "event %s { out = %s }\n", e.name, e.example)
		fmt.Fprintf(&score, "%.1f start a %s gain=0.1\n%.2f stop a now\n", slot*float64(i), e.name, slot*float64(i)+length)
	}
	for _, rate := range []int{8000, 44100, 96000} {
		sound := measure.Job{
			Patch: patch.String(), Score: score.String(), Seconds: slot * float64(len(all)), Rate: rate,
			Files: map[string][]byte{"hit.wav": tone, "waves.wav": tone},
		}.Render(t)
		for i, e := range all {
			what, heard := fmt.Sprintf("%s at %d Hz", e.name, rate), sound.Left.Between(slot*float64(i), slot*float64(i)+length)
			measure.Within(t, "the peak of "+what, heard.Peak()*10, 0.02, 2)
			measure.Within(t, "the largest later step of "+what, heard.Between(0.01, length).LargestStep()*10, 1e-4, 4)
		}
		for _, n := range sound.Of(engine.Ended) {
			if n.Reason != "stopped" {
				t.Errorf("%s at %d Hz ended as %s", n.Event, rate, n.Reason)
			}
		}
	}
}

func TestPreludeIsFormatted(t *testing.T) {
	names, _ := fs.Glob(unit.Prelude, "*")
	for _, name := range names {
		text, _ := fs.ReadFile(unit.Prelude, name)
		if tidy, err := syntax.Format(name, text); string(tidy) != string(text) {
			t.Errorf("run burble fmt on prelude/%s (%v)", name, err)
		}
	}
}
