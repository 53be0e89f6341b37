package syntax

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

func read(t testing.TB, name string) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestFormat(t *testing.T) {
	untidy, want := read(t, "untidy.burble"), read(t, "tidy.burble")
	for name, text := range map[string][]byte{
		"untidy":           untidy,
		"tidy":             want,
		"BOM and CRLF":     append([]byte("\uFEFF"), bytes.ReplaceAll(untidy, []byte("\n"), []byte("\r\n"))...),
		"no final newline": bytes.TrimSpace(untidy),
	} {
		if got, err := Format("a.burble", text); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %v\n%s", name, err, got)
		}
	}
}

func TestFormatRefusesWhatItWouldDamage(t *testing.T) {
	for text, want := range map[string]string{
		"event e {\n  out = (1\n}":     "a.burble:2:9",
		"// caf\xe9\nevent e {}":       "not UTF-8",
		"param p = \"caf\xe9\" // end": "not UTF-8",
	} {
		if got, err := Format("a.burble", []byte(text)); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

// content lists what formatting must keep: the tokens, which of them start a line, and the comments.
func content(p *parser) (kept []string) {
	for _, t := range p.tokens {
		if kept = append(kept, t.text); t.newLine {
			kept = append(kept, "\n")
		}
	}
	for _, c := range p.comments {
		kept = append(kept, c.Text)
	}
	return kept
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "untidy.burble"))
	for _, seed := range []string{
		"", "}", "event e { out = ((((", "def f(a = [1, 2]) { out = if a { 1 } else { -6dB } }",
		"project { voices 8; up -y }\nsnapshot s fade 1s { a.b = 1 }\nbus a into b { duck under c by -1dB }",
		"param s = \"a\" in [\"a\"]\nevent e { cone 1..2 -3dB; every 1s { after 1s { play [a, b][0] } } }",
		"event e { x = “a” # b\n y = 0,5 }",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		before := parse("a.burble", text)
		for _, p := range before.problems {
			if p.Pos.Line < 1 || p.Pos.Column < 1 || p.Hint == "" {
				t.Fatalf("no place or no fix: %v", p)
			}
		}
		once, err := Format("a.burble", text)
		if err != nil {
			return
		}
		if !slices.Equal(content(before), content(parse("a.burble", once))) {
			t.Fatalf("formatting changed more than white space:\n%s", once)
		}
		if twice, err := Format("a.burble", once); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("formatted once:\n%s\ntwice: %v\n%s", once, err, twice)
		}
	})
}
