package authoring

import (
	"slices"
	"strings"
	"testing"
)

func TestCompletionKnowsItsPlace(t *testing.T) {
	const piece = "event e {\n track lead plays zap\n track drums\n section calm 2bars\n section war 2bars\n param level = 0\n"
	// Each list of labels is split at commas. "only" is the whole answer, and "first" how it starts.
	for _, c := range []struct{ text, only, first, has, lacks string }{
		{text: "‸", only: "event,def,bus,snapshot,param,project"},
		{text: "event e { out = noise() }\nsn‸", has: "snapshot", lacks: "oneshot"},
		{text: "event e {\n ‸\n}", first: "out", has: "oneshot,limit,on,track", lacks: "duck,play,sine"},
		{text: "event e {\n out = noise()\n li‸", has: "limit", lacks: "out"},
		{text: "event e from car { ‸ }", has: "bus,distance", lacks: "param,tempo,out"},
		{text: "bus b { ‸ }", has: "duck,send,out", lacks: "oneshot,track"},
		{text: "project { ‸ }", only: "forward,right,units_per_metre,up,voices"},
		{text: "project { up +‸ }", only: "x,y,z"},
		{text: "def d(a) {\n ‸\n}", only: "out"},

		{text: "event ‸"}, {text: "event e { param ‸"}, {text: "def d(a, ‸"}, {text: "event e { on hit(‸) {} }"},
		{text: "event e { // out = ‸\n}"}, {text: "event e { out = saw(44‸) }"}, {text: "event e { out = saw(0.‸5) }"},
		{text: "event e { param p = 0 in 0..‸"}, {text: "event e {\n /‸"}, {text: `event e { param p = "a"‸`},
		{text: "event e { on ‸", only: "start,stop"},

		{text: "event e { out = saw(1).‸ }", first: "soften", has: "lowpass,sum,reverb,peak,abs", lacks: "noise,gate,oneshot,zap"},
		{text: "event e {\n out = saw(1)\n  .low‸\n}", has: "lowpass", lacks: "limit"},
		{text: "event e {\n out = saw(1).‸\n env = decay(start, 1s)\n}", has: "lowpass"},
		{text: "event e { out = saw(1).lowpass(1kHz, ‸", first: "q:", has: "gate", lacks: "in:,freq:"},
		{text: "event e { out = lowpass(noise(), q: 2, ‸) }", first: "freq:", lacks: "q:,in:"},
		{text: "event e { out = saw(1).soften(‸) }", first: "tone:"},
		{text: "event e { out = saw(1).lowpass(\n 1kHz,\n ‸\n) }", first: "q:"},
		{text: "event e { out = saw(1).lowpass(1kHz, q: ‸) }", has: "age", lacks: "q:"},
		{text: "event e { out = saw(1).lowpass(2k‸) }", only: "2kHz"},
		{text: "event e { out = decay(start, 1.5B‸", only: "1.5beat,1.5beats,1.5bar,1.5bars"},

		{
			text:  "event e {\n out = ‸\n param speed = 1\n var count = 0\n env = decay(\n on hit(force) {}\n}",
			first: "out,speed,count,env,hit,night", has: "gate,x,gain,sine,soften,random", lacks: "force,pitch,zap,input,notes,sfx",
		},
		{text: "event e { on hit(force = 1) { after 1s { gain = ‸ } } }", first: "force"},
		{text: "event e { a = 1 }\ndef d(tone, size = 2) = tone * ‸", first: "tone,size,night", lacks: "a"},
		{text: "def d(tone,\n size = 2) {\n wet = 1\n out = ‸", first: "tone,size,wet"},
		{text: `event e { song "a.ogg"; out = ‸ }`, has: "input,intensity"},
		{text: "bus b { out = ‸ }", has: "input,gain", lacks: "distance,x"},
		{text: "event e { a = 1\n b = if a > 1 { ‸ } else { 2 } }", first: "a,b", lacks: "play"},
		{text: "event e { b = if a > 1 { 1 } ‸ }", only: "else"},
		{text: "event broken {\n a = saw(\nevent e { b = ‸ }", first: "b", lacks: "a"},

		{text: "event e { var n = 0\n on hit { ‸ } }", has: "play,emit,goto,n,gain", lacks: "else,hit,night,oneshot"},
		{text: "event e { on hit { if age > 1 { stop } ‸ } }", has: "else"},
		{text: "event e { var n = 0\n on hit { n = 1 ‸ } }", only: "over"},
		{text: "event e { on hit { stop ‸ } }", only: "now"},
		{text: "event e { when age > 1 ‸", only: "and,or"},
		{text: "event e { every ‸", first: "beat,bar", has: "random"},
		{text: "event e { on hit { play ‸ } }", first: "e,zap", has: "laser,shuffle", lacks: "sine,sfx,gate"},
		{text: "event e { on hit { play shuffle([zap(), ‸", has: "laser", lacks: "gate"},
		{text: "event e { on hit { play [zap, e][‸", has: "age", lacks: "laser"},
		{text: "event e { on hit { play zap(‸) } }", first: "pitch:,surface:,gain:", lacks: "hidden:,sine"},
		{text: "event e { on hit { play choose([zap(pitch: 1, ‸", first: "surface:"},
		{text: "event e { on hit { play zap(pitch: ‸) } }", has: "random", lacks: "laser"},
		{text: "event taxi from car {}\nevent e { on hit { play taxi(‸", has: "rpm:"},
		{text: "event e { on hit { play zap() ‸ } }", has: "at"},
		{text: "event e { on hit { play zap() at ‸ } }", only: "beat,bar,now,end,1/8,1/16"},
		{text: "event e { on hit { play zap() at bar ‸ } }", only: "priority,within"},

		{text: "event e { bus ‸ }", only: "sfx,music,master"},
		{text: "bus b into ‸", only: "sfx,music,master"},
		{text: "event e { send ‸ }", only: "sfx,music,master"},
		{text: "event e { param wet = 1\n send sfx ‸ }", first: "wet"},
		{text: "bus b { duck ‸ }", only: "attack,by,hold,release,under"},
		{text: "bus b { duck by -6dB under ‸ }", only: "sfx,music,master"},
		{text: "event e { limit 4 steal ‸ }", only: "oldest,quietest,farthest,none"},
		{text: "event e { limit 4 steal none ‸ }", only: "cooldown"},
		{text: "event e { distance 1..9 ‸ }", only: "inverse,linear"},
		{text: "event e { param p = 1 in 0..2 ‸ }", only: "smooth"},
		{text: "event e from ‸", has: "car,laser", lacks: "zap"},
		{text: "snapshot s { ‸ }", only: "sfx,music,master"},
		{text: "snapshot s { music.‸ }", only: "muffle,gain"},
		{text: "snapshot s { master.‸ }", only: "gain"},

		{text: piece + "track bass plays ‸", has: "zap,bass"},
		{text: piece + "track bass plays zap(pitch: ‸", first: "freq,velocity"},
		{text: piece + "track bass plays zap ‸", has: "gain,nearest", lacks: "plays"},
		{text: piece + "track bass { ‸ }", only: "clip,midi,notes,silence,out"},
		{text: piece + `track bass { clip("a.wav") ‸ }`, only: "is"},
		{text: piece + "track bass { wet = 1; out = ‸ }", first: "wet", has: "input"},
		{text: piece + "section s 1bar { ‸ }", first: "lead:,drums:,tempo"},
		{text: piece + "section s 1bar { lead: ‸ }", only: "clip,midi,notes"},
		{text: piece + `section s 1bar { lead: notes("C4", "D4", loop: true, ‸) }`, has: "pickup:", lacks: "loop:,tail:"},
		{text: piece + "section s 1bar then ‸", first: "calm,war,s,stop"},
		{text: piece + "section s 1bar then if ‸", has: "level", lacks: "calm"},
		{text: piece + "section s 1bar from [calm, ‸", only: "calm,war,s"},
		{text: piece + "on hit { goto ‸", first: "calm,war"},
		{text: piece + "on hit { goto war ‸", only: "at,bar,fade"},
		{text: piece + `when section == "‸`, only: "calm,war"},
		{text: piece + `scale "‸"`, has: "dorian,harmonic minor"},
		{text: piece + `key "F# ‸"`, has: "F# dorian", lacks: "C major"},

		{text: `event e { out = sample("‸") }`, only: "hit.wav,steps/mud.OGG,../voice/hello.wav"},
		{text: `event e { out = sample(shuffle(["hit.wav", "steps/‸`, only: "steps/mud.OGG"},
		{text: `event e { out = granular("../v‸) }`, has: "../voice/hello.wav"},
		{text: `event e { out = sample("../../‸") }`},
		{text: `event e { song "‸" }`, has: "hit.wav"},
		{text: piece + `section s 1bar { lead: midi("‸") }`, only: "tune.mid"},
		{text: piece + `section s 1bar { lead: notes("‸") }`},
		{text: `event e { on hit { play zap(surface: "‸") } }`, only: "stone,mud"},
		{text: "event e { param fuel = \"a\" in [\"a\", \"b\"]\n when fuel != \"‸", only: "a,b"},
	} {
		d, at := typing(t, c.text)
		got := labelsOf(d.Complete(typedFile, at))
		split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
		offered := func(label string) bool { return slices.Contains(got, label) }
		right := strings.HasPrefix(strings.Join(got, ","), c.first) && !slices.ContainsFunc(split(c.lacks), offered) &&
			len(slices.DeleteFunc(split(c.has), offered)) == 0
		if c.first+c.has == "" {
			right = slices.Equal(got, split(c.only))
		}
		if !right {
			t.Errorf("%+v\ngot %q", c, got[:min(len(got), 24)])
		}
	}
}

func TestCompletionReplacesWhatWasTyped(t *testing.T) {
	for _, c := range []struct{ text, label, want string }{
		{"event e { out = saw(1).low‸() }", "lowpass", "event e { out = saw(1).lowpass() }"},
		{"event e { out = saw(1).lowpass(9, ‸) }", "q:", "event e { out = saw(1).lowpass(9, q: ) }"},
		{"event e { out = saw(2k‸) }", "2kHz", "event e { out = saw(2kHz) }"},
		{`event e { out = sample("st‸") }`, "steps/mud.OGG", `event e { out = sample("steps/mud.OGG") }`},
		{"event e {\r\n\t𝛼 = \"🎵é\" == ga‸\r\n}", "gate", "event e {\r\n\t𝛼 = \"🎵é\" == gate\r\n}"},
		{"\uFEFFev‸", "event", "\uFEFFevent"},
		{"event e {\r on‸\r}", "oneshot", "event e {\r oneshot\r}"},
	} {
		d, at := typing(t, c.text)
		completions := d.Complete(typedFile, at)
		i := slices.Index(labelsOf(completions), c.label)
		if i < 0 {
			t.Errorf("%q: %s is not offered", c.text, c.label)
			continue
		}
		text := d.Unsaved[typedFile]
		_, from, _ := offsetOf(text, completions[i].Range.Start)
		_, to, _ := offsetOf(text, completions[i].Range.End)
		if got := text[:from] + completions[i].Insert + text[to:]; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCallShowsTheArgumentBeingWritten(t *testing.T) {
	for _, c := range []struct{ text, signature, active string }{
		{"out = lowpass(‸", "lowpass(in, freq, q: 0.707)", "in"},
		{"out = saw(1).lowpass(‸)", "lowpass(in, freq, q: 0.707)", "freq"},
		{"out = saw(1).lowpass(max(1, 2) * [1, 2‸])", "lowpass(in, freq, q: 0.707)", "freq"},
		{"out = lowpass(q: (1 + ‸", "lowpass(in, freq, q: 0.707)", "q: 0.707"},
		{"out = lowpass(saw(‸))", "saw(freq)", "freq"},
		{"out = saw(1, ‸)", "saw(freq)", ""},
		{"out = saw(1).soften(‸", "soften(in, tone: 900Hz)", "tone: 900Hz"},
		{"on hit { play zap(x: ‸", `zap(pitch: 880Hz in 100Hz..4kHz, surface: "stone" in ["stone", "mud"], x)`, "x"},
		{"out = saw(1) ‸", "", ""},
		{"on saw(‸", "", ""},
	} {
		d, at := typing(t, "event e { "+c.text)
		call, ok := d.Call(typedFile, at)
		active := ""
		if ok && call.Active >= 0 {
			active = call.Arguments[call.Active]
		}
		if call.Signature != c.signature || active != c.active {
			t.Errorf("%s: got %+v", c.text, call)
		}
	}
}
