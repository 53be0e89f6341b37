package control

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestMalformedMessages(t *testing.T) {
	for line, want := range map[string]string{
		"":                    "missing",
		"strat a car":         `did you mean "start"?`,
		"start car":           "write start ID EVENT",
		"start car rpm=900":   `a name is missing before "rpm=900"`,
		"set a":               "nothing to set",
		"set a rpm 900":       "expected name=value",
		"set a rpm = 900":     "no spaces",
		"set a rpm=":          "has no value",
		"set a gain=−6dB":     "typographic minus",
		"set a name=caf\xe9":  "not UTF-8",
		"set a name=\"\xe9\"": "not UTF-8",
		"set a rpm=0,5":       "decimal comma; write 0.5",
		"set a name=“door”":   "curly quote",
		`set a name="door”`:   "curly quote",
		`set a name='door'`:   "double quotes",
		`set a name="door`:    "no closing",
		`set a name="a\door"`: "backslash",
		`set a name="a"b`:     "expected a space",
		"send a go force=1":   "takes no name=value",
		"move a 1":            "2 or 3 numbers",
		"stop a later":        `unexpected "later"`,
		"stop a now now":      `unexpected "now"`,
	} {
		if _, err := ParseMessage(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestNumbersAndTextNameTheSameInstance(t *testing.T) {
	for want, ids := range map[string][]Value{
		"7":           {Number(7), Text("7"), Text("7.0"), Quoted("7")},
		"-3":          {Number(-3), Text("-3.00")},
		"12345678901": {Number(12345678901)},
		"v1.0":        {Text("v1.0")},
		"7.10":        {Text("7.10")},
	} {
		for _, id := range ids {
			if m, err := NewMessage(Stop, id); m.ID != want {
				t.Errorf("%v names %q (%v), want %q", id, m.ID, err, want)
			}
		}
	}
	if _, err := NewMessage(Stop, Number(math.NaN())); err == nil {
		t.Error("NaN was taken as an ID")
	}
}

func TestWordsFromAShell(t *testing.T) {
	for line, args := range map[string][]string{
		`set a label="two words" n="7"`: {"set", "a", "label=two words", `n="7"`},
		`send a say "x=1" ""`:           {"send", "a", "say", "x=1", ""},
		`move a -1 2`:                   {"move a -1 2"},
	} {
		if got, err := ParseWords(args); !reflect.DeepEqual(got, parseAll(t, line)[0]) {
			t.Errorf("%q gives %v (%v)", args, got, err)
		}
	}
}

func TestStringReadsBack(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(0, 9, -1), rapid.StringMatching(`[-#="\\ ,.0-9AHz“']{0,5}`), rapid.Just("\xff"))
	value := rapid.OneOf(rapid.Map(text, Text), rapid.Map(text, Quoted), rapid.Map(rapid.Float64Range(-1e38, 1e38), Number))
	rapid.Check(t, func(t *rapid.T) {
		id, name, v := "id"+text.Draw(t, "id"), text.Draw(t, "name"), value.Draw(t, "value")
		m := Message{Verb: Start, ID: id, Event: name, Params: []Param{{name, v}}}
		if rapid.Bool().Draw(t, "send") {
			m = Message{Verb: Send, ID: id, Command: name, Args: []Value{v}}
		}
		back, err := ParseMessage(m.String())
		if err != nil || back.String() != m.String() || back.ID != id || back.Event+back.Command != name {
			t.Fatalf("%v reads back as %v: %v", m, back, err)
		}
		for _, p := range back.Params {
			back.Args = append(back.Args, p.Value)
		}
		got := back.Args[0]
		if !v.IsText() {
			x, _, _ := readNumber(got.text)
			got = Number(x)
		}
		if got != v {
			t.Fatalf("%#v reads back as %#v", v, got)
		}
	})
}

const cleanScore = "# Title\n\n# First\n0 start a car label=\"é #1\"\n2 stop a # done\n0.5 set a freq=C#3\n500ms move a 1 2\n"

func TestScoreIsSortedAndKeepsCaptions(t *testing.T) {
	got, err := ReadScore("s", strings.NewReader(cleanScore))
	m := parseAll(t, `start a car label="é #1"`, "set a freq=C#3", "move a 1 2", "stop a")
	want := []ScoreLine{{0, "", m[0], 4, "First"}, {0.5, "", m[1], 6, ""}, {0.5, "", m[2], 7, ""}, {2, "", m[3], 5, ""}}
	if !reflect.DeepEqual(got, want) || m[1].Params[0].Value != Text("C#3") {
		t.Errorf("got %v (%v)", got, err)
	}
	if frame := (ScoreLine{Seconds: 0.5025}).Frame(48000); frame != 24120 {
		t.Errorf("0.5025 s is frame %d", frame)
	}
}

func TestScoreAsPeopleSaveIt(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(cleanScore)) {
		wide = append(wide, byte(u), byte(u>>8))
	}
	want, _ := ReadScore("s", strings.NewReader(cleanScore))
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + cleanScore,
		"UTF-16":           string(wide),
		"CRLF":             strings.ReplaceAll(cleanScore, "\n", "\r\n"),
		"tabs":             strings.ReplaceAll(cleanScore, " a ", "\ta\t "),
		"no final newline": strings.TrimSpace(cleanScore),
	} {
		if got, err := ReadScore("s", strings.NewReader(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v (%v)", name, got, err)
		}
	}
}

func TestScoreReportsEveryFaultyLine(t *testing.T) {
	text := "0,5 play a\n0 play a\n-1 play a\nplay a\n1\n// note\n2Hz play a\n" + strings.Repeat("x", MaxLine+1)
	score, err := ReadScore("my.score", strings.NewReader(text))
	for _, want := range []string{
		"my.score:1: 0,5 has a decimal comma", "my.score:3: the time -1", "my.score:4: a line begins with its time",
		"my.score:5: the message is missing", "my.score:6: a comment", "my.score:7: a line begins", "my.score:8: the line is longer",
	} {
		if score != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in:\n%v", want, err)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add(cleanScore)
	f.Add("0 forecast 0.1 bars\n1 at 1/8 within 1s priority 2 tag t of m play laser\n2 at bar cue x\n3 cancel x")
	f.Add("1 send 7.0 say \"\\n\" 1e9\n2 stop a now\n3 set bus.music gain=-6dB")
	f.Fuzz(func(t *testing.T, text string) {
		score, _ := ReadScore("s", strings.NewReader(text))
		r := newRig(t)
		for _, line := range score {
			if back, err := ParseMessage(line.Message.String()); !reflect.DeepEqual(back, line.Message) {
				t.Errorf("%#v reads back as %#v: %v", line.Message, back, err)
			}
			r.Shared().Apply(0, []Message{line.Message})
		}
	})
}

func TestScoresTakeEveryLineEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		text := strings.Join([]string{"# caption", "0 play a", "", "1 play b", ""}, ending)
		score, err := ReadScore("s", iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || len(score) != 2 || score[0].Caption != "caption" || score[1].Line != 4 {
			t.Errorf("with %q the score is %v, %v", ending, score, err)
		}
	}
}
