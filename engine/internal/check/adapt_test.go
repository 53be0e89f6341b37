package check

import (
	"strings"
	"testing"
)

func TestAnAdaptedEventHoldsOnlySettings(t *testing.T) {
	library := files("l.burble", "event car { out = noise() }\nevent _part { }")
	for patch, want := range map[string]string{
		"event taxi from cra { }":           "did you mean `car`",
		"event taxi from _part { }":         "the library has no event `_part`",
		"event taxi from car { out = 0 }":   "holds only settings",
		"event taxi from car { tempo 120 }": "holds only settings",
		"event taxi from car { bus road }":  "unknown bus `road`",
	} {
		if _, problems := Load(files("a.burble", patch), "", library, ""); !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %q, want %q", patch, problems.Error(), want)
		}
	}
}
