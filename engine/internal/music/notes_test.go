package music

import (
	"fmt"
	"strings"
	"testing"
)

// spell writes notes as key:start+length, in quarter notes.
func spell(notes []Note) string {
	var words []string
	for _, n := range notes {
		words = append(words, fmt.Sprintf("%d:%.4g+%.4g", n.Key, float64(n.Start)/float64(Quarter), float64(n.Length)/float64(Quarter)))
	}
	return strings.Join(words, " ")
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"E4 G4 ~ [A4 B4] | D5 _ B4 ~": "64:0+1 67:1+1 69:3+0.5 71:3.5+0.5 74:4+2 71:6+1",
		"C4,E4,G4 _ | _ D4":           "60:0+6 64:0+6 67:0+6 62:6+2",
		"[C4, E4] [D4 E4],G3":         "60:0+2 64:0+2 62:2+1 55:2+2 64:3+1",
		"| C#4\tEb4 F4 |":             "61:0+1.333 63:1.333+1.333 65:2.667+1.333",
		"[C4 D4] [_ E4] ~ _":          "60:0+0.5 62:0.5+1 64:1.5+0.5",
		"kick hat*2 [38 ~]*2 ~":       "36:0+1 42:1+0.5 42:1.5+0.5 38:2+0.25 38:2.5+0.25",
	} {
		notes, _, err := ParseNotes([]string{text}, Whole, 0)
		if err != nil || spell(notes) != want {
			t.Errorf("%q gives %s (%v), want %s", text, spell(notes), err, want)
		}
	}
	notes, length, _ := ParseNotes([]string{"G3 | C4@60%?0.25", "D4?@0.5"}, 3*Quarter, Quarter)
	if spell(notes) != "55:-1+1 60:0+3 62:3+3" || length != 6*Quarter ||
		notes[1].Velocity != 0.6 || notes[1].Chance != 0.25 || notes[2].Velocity != 0.5 || notes[2].Chance != 0.5 {
		t.Errorf("%+v", notes)
	}
}

func TestNotationErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"C4 | D4 H4":               "8 bar 2: `H4` is not a note",
		"c#4":                      "write C#4",
		"C4 E":                     "give it an octave",
		"C4 [D4 | E4]":             "3 bar 1: this `[` is never closed",
		"C4 ] D4":                  "3 bar 1: this `]` closes nothing",
		"C4 | | D4":                "5 bar 2: this bar is empty",
		"":                         "0 bar 1: this bar is empty",
		"_ C4":                     "no note before it",
		"C4, | D4":                 "a note is missing",
		"C4@100":                   "a velocity must be from 0 to 1",
		"C4@0,5":                   "`C4@0,` has a decimal comma",
		"[C4 D4]?0,25":             "decimal comma",
		"C4?x":                     "a chance must be from 0 to 1",
		"C4*0":                     "whole number from 1",
		"B9":                       "out of range",
		"é C4 []":                  "5 bar 1: these brackets are empty",
		"[[[[C4*64]*64]*64]*64]":   "more notes than the limit",
		strings.Repeat("[", 1<<20): "nested deeper",
	} {
		_, _, err := ParseNotes([]string{text}, Whole, 0)
		if err == nil || !strings.Contains(fmt.Sprint(err.Offset, " ", err.Message, " ", err.Hint), want) {
			t.Errorf("%.30q gives %#v, want %q", text, err, want)
		}
	}
	for _, text := range []string{"Cmoll", "C,G", "am", "C/x"} {
		if _, err := ParseChords([]string{text}, Whole); err == nil {
			t.Errorf("%q was taken for chords", text)
		}
	}
}

func TestBendingToAScale(t *testing.T) {
	for _, c := range []struct{ key, scale, want string }{
		{"C", "minor", "[60 61 62 63 63 65 66 67 68 68 69 70]"},
		{"Am", "major", "[61 62 62 63 64 66 67 68 69 69 70 71]"},
		{" C  major ", "major pentatonic", "[60 60 62 62 64 64 67 67 67 69 69 72]"},
	} {
		key, err := ParseKey(c.key)
		var got []float64
		for note := 60; note < 72 && err == nil; note++ {
			got = append(got, tuning{key: key, scale: ScaleNamed(c.scale)}.pitch(note))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s to %s gives %v (%v)", c.key, c.scale, got, err)
		}
	}
}

func FuzzNotes(f *testing.F) {
	f.Add("E4 G4 ~ [A4 B4] | D5@0.5? _ B4,kick*2 ~")
	f.Add("Am F/A | G7 _")
	f.Fuzz(func(t *testing.T, text string) {
		notes, length, _ := ParseNotes([]string{text}, Whole, 0)
		for i, n := range notes {
			if n.Start < 0 || n.Start >= length || n.Length <= 0 || i > 0 && n.Start < notes[i-1].Start {
				t.Fatalf("note %d is %+v", i, n)
			}
		}
		if chords, err := ParseChords([]string{text}, Whole); err == nil {
			chord, _ := chords.at(Quarter)
			tuning{key: CMajor, scale: ScaleNamed("blues")}.harmony(chord)
		}
	})
}
