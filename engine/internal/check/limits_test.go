package check

import (
	"fmt"
	"strings"
	"testing"

	"burble/engine/internal/diag"
)

// numbered repeats a line, with %[1]d counting from 1 and %[2]d one behind it.
func numbered(count int, line string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, line+"\n", i+1, i)
	}
	return text.String()
}

// Without its limit, each of these would overflow the stack or outlast the test's deadline.
func TestLimits(t *testing.T) {
	out := func(e string) string { return "event e {\nout = " + e + "\n}\n" }
	ones := func(count int) string { return "[" + strings.Repeat("1, ", count) + "]" }
	for _, c := range []struct{ name, text, want string }{
		{"file", strings.Repeat(" ", diag.MaxFileBytes+1), "larger than the limit of 8 MB"},
		{"declarations", strings.Repeat("bus b\n", diag.MaxDeclarations+1), "more declarations than the limit of 100000"},
		{"brackets", out(strings.Repeat("(", 100_000)), "nested deeper than the limit of 200"},
		{"signs", out(strings.Repeat("-", 100_000) + "1"), "nested deeper"},
		{"powers", out(strings.Repeat("1 ^ ", 100_000) + "1"), "nested deeper"},
		{"braces", "event e { on go { " + strings.Repeat("after 1s { ", 50_000), "nested deeper"},
		{"sum", out(strings.Repeat("x + ", 50_000) + "1"), "limit of 10000 operations and names"},
		{"names", "event e {\nout = a20000\na0 = 1\n" + numbered(20_000, "a%d = a%d") + "}", "limit of 10000 operations and names"},
		{"list", out(ones(diag.MaxList+1) + ".sum()"), "limit of 4096 items"},
		{"doubling list", "event e {\na0 = 1\n" + numbered(60, "a%d = [a%[2]d, a%[2]d]") + "}", "limit of 4096 items"},
		{"deck", out("shuffle(" + ones(MaxDeck+1) + ")"), "at most 64 items"},
		{"deep defs", "def f0() = 1\n" + numbered(100, "def f%d() = f%d()") + out("f100()"), "deeper than the limit of 64"},
		{"doubling defs", "def f0() = noise()\n" + numbered(60, "def f%d() = f%[2]d() + f%[2]d()") + out("f60()"), "limit of 20000 operations"},
		{"doubling constants", "def f0() = 0\n" + numbered(60, "def f%d() = f%[2]d() + f%[2]d()") + out("f60()"), "limit of 500000 steps"},
		{"errors", numbered(5000, "event e%d { out = unknown%d }"), "only the first 100 are shown"},
		{"not text", strings.Repeat("\x00\xff", 500_000), "not UTF-8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			project, problems := Load(files("a.burble", c.text), "", nil, "")
			if text := problems.Error(); project != nil || !strings.Contains(text, c.want) {
				t.Errorf("want %q, got\n%.1000s", c.want, text)
			}
		})
	}
}

func TestInputAtTheLimitsIsAccepted(t *testing.T) {
	depth := diag.MaxNesting - 2 // the event's braces and the number count too
	firstEvent(t, "event e { out = "+strings.Repeat("(", depth)+"1"+strings.Repeat(")", depth)+" }")
	e := firstEvent(t, "event e { out = ["+strings.Repeat("1, ", diag.MaxList)+"].sum() }")
	equal(t, e.Out[0].Value.Number, diag.MaxList)
}

func TestProjectSizeIsLimited(t *testing.T) {
	fsys := files("a.burble", "//"+strings.Repeat("x", diag.MaxFileBytes-2))
	for i := range diag.MaxProjectBytes / diag.MaxFileBytes {
		fsys[fmt.Sprint(i, ".burble")] = fsys["a.burble"]
	}
	if _, problems := Load(fsys, "", nil, ""); !strings.Contains(problems.Error(), "larger than the limit of 32 MB") {
		t.Error(problems)
	}
}

func BenchmarkLoad(b *testing.B) {
	const event = `event car%d {
  param rpm = 900 in 600..8000 smooth 80ms
  param load = 0 in 0..1
  var bang = 0
  bus sfx
  on backfire(force = 1) { bang = force; play car%d(rpm: 700) }
  tone = curve(rpm, [600, 8000], [400Hz, 5kHz])
  body = pulse(firing(rpm), width: 0.3).drive(1 + 4 * load).lowpass(tone)
  pop = noise().bandpass(900Hz * [1, 2.3, 3.9], q: 3).sum() * decay(backfire, 90ms) * bang
  out = (body * 0.4 + pop) * adsr(gate, 50ms, 0s, 1, 300ms)
}`
	for _, count := range []int{1000, 10_000} {
		fsys := files("a.burble", numbered(count, event), "b.burble",
			"bus sfx\nevent car0 { param rpm = 0 }\ndef firing(rpm, cylinders = 4) = rpm / 60 * cylinders / 2")
		b.Run(fmt.Sprint(count, "events"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustLoad(b, fsys)
			}
		})
	}
}
