package authoring

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

// manualPatches returns the examples in the manual, each of which is a whole project.
func manualPatches(t testing.TB) (texts []string) {
	for _, page := range []string{"language.md", "music.md", "songs.md"} {
		text, err := os.ReadFile(filepath.Join("../../docs", page))
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile("(?s)```burble\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			texts = append(texts, match[1])
		}
	}
	if len(texts) < 10 {
		t.Fatalf("found only %d patches", len(texts))
	}
	return texts
}

// The outline guesses where the parser knows, so this holds it to all that the manual shows.
func TestEveryWordInTheManualIsUnderstood(t *testing.T) {
	t.Parallel()
	for _, text := range manualPatches(t) {
		d := Draft{Unsaved: map[string]string{"a.burble": text}}
		p := &outlined{Outline: syntax.NewOutline(text)}
		for _, token := range p.Tokens {
			if _, isNote := quantity.Note(token.Text); !token.IsName() || isNote || token.Of.Word(0) == "emit" && token.Index == 1 {
				continue
			}
			at := p.rangeOf(token).End
			meaning, ok := d.cursorOn("a.burble", at).meaning()
			if !ok {
				t.Errorf("no meaning for %s in %q", token.Text, p.Lines[at.Line])
			}
			if meaning.token.Line == token.Line && meaning.token.Column == token.Column {
				continue // it is declared here
			}
			if labels := labelsOf(d.Complete("a.burble", at)); !slices.Contains(labels, token.Text) && !slices.Contains(labels, token.Text+":") {
				t.Errorf("%s is not offered in %q", token.Text, p.Lines[at.Line])
			}
		}
	}
}

func TestEveryWordHasHelp(t *testing.T) {
	words := Words()
	all := slices.Concat(builtinValues(), ofKind(builtinSymbols(), "function", "event"), materials(), keywords(false, words.Operators...))
	for _, word := range slices.Concat(words.Declarations, words.Statements) {
		for _, top := range []bool{true, false} {
			all = slices.Concat(all, keywords(top, word), optionsOf(word, syntax.FormOf(word, top)))
		}
	}
	for _, material := range materials() {
		all = append(all, material.arguments...)
	}
	for _, cell := range program.NoteArguments {
		value, _ := named(noteValues, cell.Name)
		all = append(all, symbol{name: cell.Name, doc: value.doc})
	}
	for _, s := range all {
		if s.doc == "" {
			t.Errorf("%s has no help: %s", s.name, s.signature)
		}
	}
	for _, suffix := range words.Suffixes {
		if _, unit, _ := quantity.Parse("1" + suffix); unit == quantity.None {
			t.Errorf("%s is not a unit of measure", suffix)
		}
	}
}

func FuzzAnyPlaceInAnyText(f *testing.F) {
	for i, text := range manualPatches(f) {
		for cut := i; cut < len(text); cut += 37 {
			f.Add(text[:cut], text[min(len(text), cut+cut%20):])
		}
	}
	f.Add("}}{ ) ] . else { \"", "\xff")
	f.Fuzz(func(t *testing.T, before, after string) {
		d, at := Draft{Unsaved: map[string]string{"a.burble": before + after}}, endOf(before)
		for _, c := range d.Complete("a.burble", at) {
			if r := c.Range; r.Start.Line != at.Line || r.End.Line != at.Line || r.Start.Character > r.End.Character || r.End.Character > at.Character {
				t.Fatalf("%s replaces %v, typed at %v", c.Label, r, at)
			}
		}
		if call, ok := d.Call("a.burble", at); ok && call.Active >= len(call.Arguments) {
			t.Fatalf("got %+v", call)
		}
		d.Hover("a.burble", at)
		d.Definition("a.burble", at)
	})
}

func TestPlacesThatAreNotThereGiveNothing(t *testing.T) {
	d := Draft{Unsaved: map[string]string{"a.burble": "event e { out = saw(1) }"}}
	for _, at := range []Position{{-1, 0}, {1, 0}, {1 << 40, 1 << 40}} {
		if _, ok := d.Hover("a.burble", at); ok || len(d.Complete("a.burble", at)) > 0 {
			t.Errorf("there is an answer at %v", at)
		}
	}
	if _, ok := d.Definition("../a.burble", Position{0, 6}); ok {
		t.Error("there is an answer outside the project")
	}
}

func TestNestingPastTheLimitGivesNothing(t *testing.T) {
	for depth, want := range map[int]bool{diag.MaxNesting: true, 50_000: false} {
		d, at := typing(t, "event e { out = "+strings.Repeat("abs(", depth)+"‸")
		if _, ok := d.Call(typedFile, at); ok != want {
			t.Errorf("%d deep: got %v", depth, ok)
		}
	}
}

// BenchmarkKeystroke times the answers in a project of 1,000 events in 100 files.
func BenchmarkKeystroke(b *testing.B) {
	d, at := typing(b, "event e { out = saw(1).‸lowpass(1kHz) }")
	for file := range 100 {
		var text strings.Builder
		for event := range 10 {
			fmt.Fprintf(&text, "event e%d_%d {\n  param pitch = 880Hz in 100Hz..4kHz\n  oneshot\n  env = decay(start, 150ms)\n"+
				"  out = saw(pitch * (0.3 + env)).lowpass(3kHz, q: 2) * env\n}\n", file, event)
		}
		d.Files.(fstest.MapFS)[fmt.Sprint(file, ".burble")] = &fstest.MapFile{Data: []byte(text.String())}
	}
	b.Run("Complete", func(b *testing.B) {
		for b.Loop() {
			d.Complete(typedFile, at)
		}
	})
	b.Run("Problems", func(b *testing.B) {
		for b.Loop() {
			d.Problems()
		}
	})
}
