package authoring

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func TestHover(t *testing.T) {
	for _, c := range []struct{ text, word, signature, doc string }{
		{"event e { out = saw(1).low‸pass(9) }", "lowpass", "lowpass(in, freq, q: 0.707)", "freq"},
		{"event e { out = saw(1).peak‸() }", "peak", "peak(in, freq: 1kHz, gain: 0dB, q: 1)", "An EQ bell"},
		{"event e { out = saw(1).‸soften(", "soften", "soften(in, tone: 900Hz)", "Takes the edge off."},
		{"def saw(a) = a\nevent e { out = s‸aw(1) }", "saw", "saw(a)", ""},
		{"event e { saw = 2\n out = saw(s‸aw) }", "saw", "saw = 2", ""},
		{"event e { saw = 2\n out = s‸aw(saw) }", "saw", "saw(freq)", ""},
		{"event e { q = 2\n out = lowpass(1, 2, ‸q: q) }", "q", "q: 0.707", "`lowpass`"},
		{"event e { freq = 2\n out = saw(‸freq) }", "freq", "freq = 2", ""},
		{"event e { out = nig‸ht }", "night", "param night = 0 in 0..1", "How dark it is."},
		{"event e { out = nig‸ht\n var night = 2 }", "night", "var night = 2", ""},
		{"event e { on hit { play zap(pi‸tch: 1) } }", "pitch", "param pitch = 880Hz in 100Hz..4kHz", "Where the sweep starts."},
		{
			"event e { on hit { play z‸ap } }", "zap",
			"event zap {\n  param pitch = 880Hz in 100Hz..4kHz\n  param surface = \"stone\" in [\"stone\", \"mud\"]\n  on boost(amount = 1)\n}", "A falling zap.",
		},
		{"// Mine.\nevent mi‸ne {}", "mine", "event mine", "Mine."},
		{"event e { out = ga‸te }", "gate", "gate", "rings out"},
		{"event e { li‸mit 3 }", "limit", "limit 32 steal oldest cooldown 20ms", "at once"},
		{"event e { li‸mit = 3 }", "limit", "limit = 3", ""},
		{"event e { limit 3 st‸eal none }", "steal", "limit ... steal", "make room"},
		{"event e { out = saw(C‸#4) }", "C#4", "C#4", "277.18 Hz"},
		{"event e { out = saw(45‸0Hz) }", "450Hz", "450Hz", "A4, +39 cents"},
		{"event e { out = 1 * -6‸dB }", "-6dB", "-6dB", "0.501"},
		{"event e { out = 1 -6‸dB }", "6dB", "6dB", "of 2."},
		{"event e { send sfx -6‸dB }", "-6dB", "-6dB", "0.501"},
		{"event e { out = 7‸st }", "7st", "7st", "1.498"},
		{text: "event e { out = unkn‸own }"}, {text: "event e { out = 1 ‸ }"}, {text: "event e { out = 3‸ }"}, {text: "// sa‸w(1)"},
		{text: `event e { out = "sa‸w" }`},
	} {
		d, at := typing(t, c.text)
		help, ok := d.Hover(typedFile, at)
		if ok != (c.word != "") || ok && (textIn(d.Unsaved[typedFile], help.Range) != c.word || help.Signature != c.signature || !strings.Contains(help.Doc, c.doc)) {
			t.Errorf("%q: got %+v, %v", c.text, help, ok)
		}
	}
}

func TestDefinition(t *testing.T) {
	for _, c := range []struct{ text, file, from string }{
		{"event e { on hit { play z‸ap() } }", "shared.burble", "zap {"},
		{"event e { on hit { play zap(surf‸ace: 1) } }", "shared.burble", `surface = "stone"`},
		{"event e { out = soften(1, to‸ne: 2) }", "shared.burble", "tone = 900Hz)"},
		{"event e { bus sf‸x }", "shared.burble", "sfx\n"},
		{"snapshot s { music.muf‸fle = 1 }", "shared.burble", "muffle = 20kHz"},
		{"event e { on hit { play la‸ser() } }", "library/laser.burble", "laser {"},
		{"event laser from la‸ser {}", "library/laser.burble", "laser {"},
		{"event e { on hit { play la‸ser() } }\nevent laser { oneshot }", typedFile, "laser { oneshot }"},
		{"event e { out = noise().re‸verb() }", "prelude/reverb.burble", "reverb(in"},
		{"event e { var n = 0\n on hit(n = 5) { gain = ‸n } }", typedFile, "n = 5"},
		{"event e { var n = 0\n on hit(n = 5) { ‸n = 1 } }", typedFile, "n = 0"},
		{"event a { env = 1 }\nevent e { out = e‸nv; t = \"🎵\"; env = 2 }", typedFile, "env = 2"},
		{"event e { on war { goto w‸ar }\n section war 1bar }", typedFile, "war 1bar"},
		{"event e { track lead plays zap\n section s 1bar { le‸ad: notes(\"C4\") } }", typedFile, "lead plays"},
		{text: "event e { out = sa‸w(1) }"}, {text: "event e { bus mas‸ter }"},
	} {
		d, at := typing(t, c.text)
		found, _ := d.Definition(typedFile, at)
		text := found.Builtin
		if saved, err := fs.ReadFile(d.FS(), found.File); err == nil && text == "" {
			text = string(saved)
		}
		_, offset, _ := offsetOf(text, found.Range.Start)
		if found.File != c.file || !strings.HasPrefix(text[offset:], c.from) {
			t.Errorf("%q: got %s %v", c.text, found.File, found.Range)
		}
	}
}

func TestDefinitionInAFileAsWindowsSavesIt(t *testing.T) {
	const text = "bus 𝛼; bus far\r\nbus near\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, byteOrderMark + text, wide} {
		for name, want := range map[string]Position{"far": {0, 12}, "near": {1, 4}} {
			d, at := typing(t, "event e { bus ‸"+name+" }")
			d.Files = fstest.MapFS{"BUSES.BURBLE": {Data: []byte(saved)}}
			if found, _ := d.Definition(typedFile, at); found.Range.Start != want {
				t.Errorf("%s in %q: got %+v, want %v", name, saved, found, want)
			}
		}
	}
}
