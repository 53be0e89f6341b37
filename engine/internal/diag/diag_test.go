package diag

import (
	"strings"
	"testing"
)

func TestProblemShowsPlaceLineAndHint(t *testing.T) {
	var l List
	l.Add(Pos{"b.burble", 1, 1, "x"}, "later", "")
	l.Add(Pos{"a.burble", 2, 6, "\té = sin"}, "unknown name", "did you mean `sine`?")
	l.Add(Pos{"a.burble", 2, 6, "\té = sin"}, "a second error in one place", "")
	l.Sort()
	want := "a.burble:2:6: unknown name\n    \té = sin\n    \t    ^\n    hint: did you mean `sine`?\n" +
		"b.burble:1:1: later\n    x\n    ^"
	if got := l.Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLongLineIsCutAroundTheCaret(t *testing.T) {
	source := strings.Repeat("a", 5000) + "X" + strings.Repeat("b", 5000)
	lines := strings.Split(Problem{Pos: Pos{"f", 1, 5001, source}, Message: source}.String(), "\n")
	if len(lines[0]) > 500 || len(lines[1]) > 200 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	const clear = "\x1b[2J"
	if got := (Problem{Pos: Pos{clear, 1, 1, clear}, Message: clear, Hint: clear}).String(); strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func TestWarningsNeitherFailNorCrowdOutErrors(t *testing.T) {
	var l List
	for line := 1; line <= 3*MaxProblems; line++ {
		l.Warn(Pos{File: "f", Line: line}, "odd", "")
	}
	if l.Err() != nil || l.Full() {
		t.Fatal("warnings count as errors")
	}
	l.Add(Pos{File: "f", Line: 9999}, "wrong", "")
	if l.Err() == nil || !strings.Contains(l.Error(), "wrong") {
		t.Errorf("the error is not shown:\n%v", l)
	}
}

func TestErrorsPastTheLimitAreSummedUp(t *testing.T) {
	var l List
	for line := 1; line <= 3*MaxProblems; line++ {
		l.Add(Pos{File: "f", Line: line}, "wrong", "")
	}
	if text := l.Error(); !l.Full() || strings.Count(text, "wrong") != MaxProblems || !strings.Contains(text, "there are more") {
		t.Errorf("got\n%s", text)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"lowpass", "highpass", "sine", "saw", "x"}
	for name, want := range map[string]string{
		"lowpas": "lowpass", "lopwass": "lowpass", "LOWPASS": "lowpass", "hipass": "highpass", "sin": "sine",
		"oscillator": "", "q": "",
	} {
		if got := Nearest(name, candidates); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
