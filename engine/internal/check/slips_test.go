package check

import (
	"strings"
	"testing"
)

func TestWhatReadsAsOneThingAndMeansAnother(t *testing.T) {
	library := files("l.burble", "event car { out = noise() }")
	for patch, want := range map[string]string{
		"event e { every 1/8 { emit a } }":                           "warning: 1/8 here is seconds",
		"event e { on go { after 3/16 { emit a } } }":                "write 0.75beats",
		"event e { on go { after bar { emit a } } }":                 "warning: `bar` here is the number",
		"event e { every beat / 2 { emit a } }":                      "write 1beat",
		"event e { every 2 * bar { emit a } }":                       "write 1bar",
		"event e { every 1/60 { emit a }; every 1s/8 { emit a } }":   "",
		"event e { every beat { after beat * 10ms { emit a } } }":    "",
		"event e { on go(beat = 1s) { after beat { emit a } } }":     "",
		"event e { param bar = 1s; every bar / 2 { emit a } }":       "",
		"event taxi from car { }\nevent car { out = saw(1Hz) }":      "`car` is your own, at a.burble:2:7",
		"event taxi from car { }\nevent car from car { priority 1 }": "",
	} {
		_, problems := Load(files("a.burble", patch), "", library, "")
		if got := problems.Error(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", patch, got, want)
		}
	}
}
