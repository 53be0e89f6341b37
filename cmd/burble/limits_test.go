package main

import (
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"burble/internal/measure"
	"burble/internal/testrig"
)

var wholeProjects = flag.Bool("whole-projects", false, "also try the limits that take seconds to reach")

// capped runs burble with 20 s of CPU and 1.5 GB of memory, beside the 1 GB that a renderer reserves for voices.
func capped(t *testing.T, line string) outcome {
	t.Helper()
	megabytes := 1500
	if strings.HasPrefix(line, "render") {
		megabytes += 1024
	}
	return launchVia(t, "prlimit", slices.Concat(testrig.Caps(t, megabytes, 20), []string{self(t)}, strings.Fields(line))...).wait()
}

// numbered repeats a text, with # counting from 1 and ^ one behind it.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i+1)), "^", strconv.Itoa(i)))
	}
	return all.String()
}

func listOf(count int, item string) string { return "[" + numbered(count, item+", ") + "]" }

// saveSilence writes an 8-bit WAV that takes no room on the disk.
func saveSilence(t *testing.T, name string, rate, channels, frames uint32) {
	size := frames * channels
	header, _ := binary.Append([]byte("RIFF\x00\x00\x00\x00WAVEfmt "), binary.LittleEndian,
		[]uint32{16, 1 | channels<<16, rate, rate * channels, channels | 8<<16, binary.LittleEndian.Uint32([]byte("data")), size})
	binary.LittleEndian.PutUint32(header[4:], 36+size)
	saveFile(t, name, string(header))
	grow(t, name, int64(size)+44)
}

func grow(t *testing.T, name string, size int64) {
	if err := os.Truncate(name, size); err != nil {
		t.Fatal(err)
	}
}

func eventWith(body string) string { return "event e {\n" + body + "\n}\n" }

func pieceWith(body string) string { return "event i { }\n" + eventWith("track t plays i\n"+body) }

func doublingDefs(count int, leaf string) string {
	return "def f0() = " + leaf + "\n" + numbered(count, "def f#() = f^() + f^()\n")
}

func wantRefusals(t *testing.T, patches map[string]string) {
	for want, patch := range patches {
		t.Run(want, func(t *testing.T) {
			saveFile(t, "a.burble", patch)
			if got := capped(t, "check a.burble"); got.status != 1 || !strings.Contains(got.log, want) {
				t.Errorf("exit status %d, and it said:\n%.600s", got.status, got.log)
			}
		})
	}
}

func TestAPatchPastALimitIsRefused(t *testing.T) {
	inFolderWith(t)
	wantRefusals(t, map[string]string{
		"declarations than the limit of 100000": strings.Repeat("bus b\n", 100_001),
		"buses than the limit of 4096":          numbered(4097, "bus b#\n"),
		"nested deeper than the limit of 200":   eventWith("out = " + strings.Repeat("(", 100_000)),
		"limit of 10000 operations and names":   eventWith("out = " + strings.Repeat("x + ", 20_000) + "1"),
		"deeper than the limit of 64":           "def f0() = 1\n" + numbered(65, "def f#() = f^()\n") + eventWith("out = f65()"),
		"limit of 4096 items":                   eventWith("a0 = 1\n" + numbered(60, "a# = [a^, a^]\n")),
		"`shuffle` takes at most 64 items":      eventWith("out = shuffle(" + listOf(65, "#") + ")"),
		"a command has at most 8 arguments":     eventWith("on go(" + numbered(9, "a#, ") + ") { }"),
		"`emit` takes at most 8 arguments":      eventWith("on go { emit told(" + numbered(9, "#, ") + ") }"),
		"`every`s than the limit of 1024":       eventWith(numbered(1025, "every 1s { }\n")),
		"limit of 20000 operations":             doublingDefs(60, "noise()") + eventWith("out = f60()"),
		"limit of 500000 steps":                 doublingDefs(60, "0") + eventWith("out = f60()"),
		"numbers, and the limit is 32768":       eventWith("on go { emit told(" + strings.Repeat("choose("+listOf(4000, "#")+") + ", 9) + "1) }"),
		"at once, and the limit is 2048":        eventWith("a = saw(" + listOf(2049, "#") + "); out = (a * a.sum()).sum()"),
		"each voice, and the limit is 65536":    eventWith("out = noise().adsr(1s, 1s, 1, " + listOf(3900, "#") + ").adsr(1s, 1s, 1, 1s).adsr(1s, 1s, 1, 1s).adsr(1s, 1s, 1, 1s).sum()"),
		"the limit is 60s":                      eventWith("out = noise().delay(61s)"),
		"together, and the limit is 240s":       eventWith("out = noise().delay([60s, 59s, 58s, 57s, 7s]).sum()"),
		"from 1 to 1000000":                     eventWith("limit 1000001"),
		"from 0 to 3600s":                       eventWith("cooldown 3601s"),
		"only the first 100 are shown":          numbered(101, "event e# { out = unknown }\n"),

		"at most 32 tracks":              pieceWith(numbered(32, "track t#\n")),
		"at most 1024 sections":          pieceWith(numbered(1025, "section s# 1bar\n")),
		"at most 48 parts":               pieceWith("section s 1bar {\n" + numbered(49, "t: notes(\"C4\")\n") + "}"),
		"at most 32 different lists":     pieceWith("section s0 1bar\n" + numbered(33, "section s# 1bar then shuffle([s#, s^])\n")),
		"at most 64 items, not 65":       pieceWith("section s0 1bar then shuffle(" + listOf(65, "s#") + ")\n" + numbered(65, "section s# 1bar\n")),
		"notes than the limit of 262144": pieceWith(`section s 1bar { t: notes("[[[[C4*64]*64]*64]*64]*64") }`),
		"to 100000 bars":                 pieceWith("section s 100001bars"),
		"bars than the limit of 100000":  pieceWith(`section s 1bar { t: notes("` + strings.Repeat("~|", 100_001) + `C4") }`),
		"deeper than the limit of 16":    pieceWith(`section s 1bar { t: notes("` + strings.Repeat("[", 100_000) + `") }`),
		"a whole number from 1 to 64":    pieceWith(`section s 1bar { t: notes("C4*65") }`),
		"at most 64 dimensions":          pieceWith("track n nearest " + listOf(65, "0") + " { silence is [0] }"),
	})
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	inFolderWith(t, "huge.burble", "", "huge.mid", "MThd", "s", "0 play "+strings.Repeat("x", 65536), "slips", numbered(21, "#\n"))
	grow(t, "huge.burble", 3<<30)
	capped(t, "check huge.burble").exits(1, "limit of 8 MB")
	for i := range 5 {
		saveFile(t, fmt.Sprint("many/", i, ".burble"), "//"+strings.Repeat("x", 7<<20))
	}
	capped(t, "check many").exits(1, "limit of 32 MB")
	capped(t, "render --score s --seconds 1 -o out.wav").exits(1, "s:1: the line is longer than 65536 bytes")
	capped(t, "render --score /dev/zero --seconds 1 -o out.wav").exits(1, "longer than 65536 bytes")
	capped(t, "render --score slips --seconds 1 -o out.wav").exits(1, "gave up after 20 errors")

	grow(t, "huge.mid", 3<<30)
	saveSilence(t, "slow.wav", 999, 1, 100)
	saveSilence(t, "wide.wav", 48000, 65, 100)
	saveSilence(t, "day.wav", 1000, 1, 24*3600*1000+1)
	saveSilence(t, "hours.wav", 48000, 1, 4*3600*48000+48000)
	saveSilence(t, "waves.wav", 48000, 1, 257*2048)
	for i := range 257 {
		saveSilence(t, fmt.Sprint("songs/", i, ".wav"), 48000, 1, 100)
	}
	capped(t, "analyze hours.wav").exits(1, "the limit is 4h")
	wantRefusals(t, map[string]string{
		"limit of 16 MB":              pieceWith(`section s 1bar { t: midi("huge.mid") }`),
		"must be 1000 to 768000 Hz":   eventWith(`out = sample("slow.wav")`),
		"must have 1 to 64":           eventWith(`out = sample("wide.wav")`),
		"limit of 24 hours":           eventWith(`out = sample("day.wav")`),
		"at most 256 waves":           eventWith(`out = wavetable("waves.wav", A4)`),
		"limit of 16384":              eventWith(`out = wavetable("waves.wav", A4, size: 1e6)`),
		"limit of 2097152 frames":     eventWith(`out = wavetable("hours.wav", A4)`),
		"songs, and the limit is 256": eventWith(`param n = 1; song "songs/{n}.wav"`),
	})
}

// With -whole-projects it tries them all.
func TestAProjectPastALimitIsRefused(t *testing.T) {
	inFolderWith(t)
	patches := map[string]string{
		"handlers take more than the limit of 2000000": eventWith("a = choose(" + listOf(4000, "#") + " * age)\n" +
			"on go {\n" + strings.Repeat("emit told(a)\n", 10_000) + "}"),
	}
	if *wholeProjects {
		patches["expands to more than the limit of 2000000"] = doublingDefs(12, "noise()") + numbered(1000, "event e# { out = f12() }\n")
		patches["limit of 10000000 steps"] = doublingDefs(14, "0") + numbered(1000, "event e# { out = f14() }\n")
		patches["chords than the limit of 2000000"] = numbered(1000, "event e# { chords \"[[C*64]*64]*60\" }\n")
		patches["more files fit than the limit of 65536"] = eventWith(`param n = 1; out = sample("lines/{n}.wav")`)
		for i := range 65537 {
			saveSilence(t, fmt.Sprint("lines/", i, ".wav"), 48000, 1, 2)
		}
	}
	wantRefusals(t, patches)
}

// bystander is an instance that needs timers, lines and children of its own, and is all that sounds on the left.
const bystander = `
event bystander { on start { after 50ms { at 1/64 { play drone() } } } }
event drone { out = [0.25, 0] }
`

func TestWhatPlaysPastALimitHarmsNoOther(t *testing.T) {
	inFolderWith(t)
	const flip = "var v = 0; on start { v = 1 }; when v > 0 { v = 0; "
	for name, c := range map[string]struct{ patch, score, want string }{
		"not finite":      {eventWith("out = [0, exp(9000 * age)]"), "0 start a e", "reason=not finite"},
		"afters in place": {eventWith(flip + "after 0s { v = 1 } }"), "0 start a e", "ended 240 event=e reason=runaway"},
		"ats that double": {eventWith(flip + "at now { v = 1 }; at now { v = 1 } }"), "0 start a e", "reason=runaway"},
		"afters pile up":  {eventWith("every 0.1ms {\n" + numbered(20, "after 9s { }\n") + "}"), "0 start a e", "reason=runaway"},
		"ats pile up":     {eventWith("every 0.1ms {\n" + numbered(20, "at 9bars { }\n") + "}"), "0 start a e", "reason=runaway"},
		"a bus":           {"bus b { " + flip + "after 0s { v = 1 } } }", "", "the bus has run away"},
		"depth":           {eventWith("on start { play e() }"), "0 start a e", "event=e reason=depth"},
		"rate":            {"event c { limit 1 steal none }\n" + eventWith("every 0.1ms { play c(gain: "+listOf(300, "0")+") }"), "0 start a e", "event=c reason=rate"},
		"pieces":          {eventWith("tempo 120"), strings.Repeat("0 play e\n", 129), "event=e reason=pieces"},
		"groups":          {numbered(8192, "event e# { }\n"), numbered(8192, "0.09 play e#\n"), "event=e8192 reason=memory"},
		"memory":          {eventWith("out = [0, saw(1).delay([60s, 59s, 58s]).sum()]"), strings.Repeat("0 play e\n", 40), "event=e reason=memory"},
	} {
		t.Run(name, func(t *testing.T) {
			saveFile(t, "a.burble", c.patch+bystander)
			saveFile(t, "s", "0 play bystander\n"+c.score)
			capped(t, "render . --score s --seconds 0.1 -o out.wav --events e")
			if got := strings.Join(told(t, "e", "event", "reason", "message"), "\n"); !strings.Contains(got, c.want) {
				t.Errorf("no %q in:\n%.600s", c.want, got)
			}
			measure.Near(t, "the bystander", leftOf(t, "out.wav").Samples[4700], 0.25, 0.02)
		})
	}
}

func TestAScorePastALimitIsTold(t *testing.T) {
	inFolderWith(t, "a.burble", `event e { limit 20000; param label = "" }
		event texts { limit 20000; `+numbered(100, `param t# = ""; `)+`}
		event timers { limit 20000; on start {`+numbered(20, "after 1s { }\n")+`}; on go(n = 1) { after 1s { emit n(n) }; after 1s { } } }`)
	const render = "render . --score s --seconds 0.002 -o out.wav --events e"
	for want, score := range map[string]string{
		"reason=instances":            strings.Repeat("0 play e\n", 16385),
		"reason=memory":               strings.Repeat("0 play texts\n", 656),
		"too many timers":             strings.Repeat("0 play timers\n", 3277),
		"too many timers are waiting": numbered(20, "0 start # timers\n") + strings.Repeat(numbered(20, "0 send # go\n"), 205),
		"reason=too many waiting":     strings.Repeat("0.001 at bar cue x\n", 769),
		"the limit is 4096":           "0 play e label=" + strings.Repeat("x", 4097),
		"sessions: the limit is 1024": numbered(1025, "0 @# cue x\n"),
		"too many clients":            numbered(65, "0 @# forecast 1 beats\n"),
		"too many subscriptions for":  "0 start m e\n" + numbered(257, "0 @a subscribe t# m beats\n"),
		"to buses: the limit is 32":   numbered(33, "0 @a subscribe t# bus.master levels\n"),
	} {
		saveFile(t, "s", score)
		capped(t, render)
		if got := strings.Join(told(t, "e", "reason", "message"), "\n"); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%.600s", want, got)
		}
	}
	saveFile(t, "s", "0 stop "+strings.Repeat("x", 257)+"\n0 set a "+numbered(257, "p#=1 "))
	capped(t, render).exits(1, "s:1: the ID has 257 bytes; the limit is 256", "s:2: too many params: the limit is 256")
	saveFile(t, "a.burble", numbered(30, "bus b# { out = input.delay(60s).delay(59s) }\n"))
	saveFile(t, "s", "")
	capped(t, render).exits(1, "the limit of 1024 MB")
}
