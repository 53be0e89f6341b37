package check

import (
	"fmt"
	"testing"

	"burble/engine/internal/music"
)

const instruments = `
event chip { param freq = A4; param velocity = 1; param tone = 1kHz; out = saw(freq).lowpass(tone) * velocity }
event drum { param note = 36; out = noise() * note }
`

func TestTracksMixIntoOut(t *testing.T) {
	for body, want := range map[string]string{
		`track a; track b gain x`:                           "+(input0 *(input2 x))",
		`track a gain 0.5 { out = input.onepole(1kHz) }`:    "*(onepole(input0 1000) 0.5)",
		`track a { out = input[1] }`:                        "*(input1 0.7071)",
		`track a; out = input * y`:                          "*(input0 y)",
		`track a; out = noise()`:                            "+(*(noise 0.7071) input0)",
		`track a { out = input + out.delay(9ms, max: 1s) }`: "+(input0 delay(loop 0.009 1))",
	} {
		e := firstEvent(t, "event song { "+body+" }")
		if equal(t, printerOf(e).node(e.Out[0]), want); len(e.Out) != 2 {
			t.Errorf("%s has %d channels", body, len(e.Out))
		}
	}
}

func TestInstrumentsGetTheNotesValues(t *testing.T) {
	e := firstEvent(t, `event song {
		track a plays chip(tone: freq * 4) { notes("C4") }
		track b plays [chip(velocity: 1), drum][x] { notes("C4") }
		track c plays drum { notes("C4") }
		track d plays chip fixed { notes("C4") }
	}`+instruments)
	p := printerOf(e)
	equal(t, p.statements(e.Piece.Instruments[0]), "play chip tone:*(arg0 4) freq:arg0 velocity:arg1")
	equal(t, p.statements(e.Piece.Instruments[1]), "switch x {play chip velocity:1 freq:arg0} {play drum note:arg2}")
	for i, part := range e.Piece.Score.Parts {
		if part.Unpitched != (i >= 2) || !part.Loop {
			t.Errorf("part %d is %+v", i, part)
		}
	}
}

func TestTimedStatements(t *testing.T) {
	e := firstEvent(t, `event song {
		section calm 1bar; section fight 1bar
		on fight(where = "calm") {
			goto fight at bar fade 1beat
			goto where bar 2
			goto if x { calm } else { fight } at 1/8
			play drum at beat within 1.5s priority 2
			at 4bars { finish within 8s }
		}
	}`+instruments)
	equal(t, printerOf(e).statements(e.Handlers[2]), "goto bar 'fight' -1 *(1 beat); goto now arg0 2 0; "+
		"goto 1/8 select(!=(x 0) 'fight' 'calm') -1 0; at beat 1.5 2 {play drum}; at 4bars 1e+30 {finish bar 8 0}")
}

func TestSections(t *testing.T) {
	e := firstEvent(t, `event song {
		meter 3/4; key "D minor"; transpose -7st
		track t plays chip
		section fill 2beats from [a, b] to b
		section a 2bars then shuffle([a, b]) { meter 7/8; t: notes("C4 | D4") }
		section b 1bar then shuffle([a, b]) { t: midi("tune.mid", track: 2); t: clip("mono.wav"); t: clip("mono.wav") }
		section last 1bar ending from a
	}`+instruments)
	s, quarters := e.Piece.Score, func(t music.Tick) float64 { return float64(t) / float64(music.Quarter) }
	fill, a, b, last := s.Sections[0], s.Sections[1], s.Sections[2], s.Sections[3]
	equal(t, fmt.Sprint(s.Opening, quarters(fill.Length), fill.From, fill.To, quarters(a.Length), quarters(s.Parts[0].Notes[1].Start), b.Meter, b.Key),
		"1 2 [1 2] [2] 7 3.5 {3 4} D minor")
	equal(t, fmt.Sprint(quarters(s.Parts[1].Length), last.Transition, last.Then.Section, s.SharedDecks[b.Then.Deck], e.Piece.Values[s.Transpose-1].Value.Number),
		"3 false -1 true -7")
	if clip := e.Piece.Clips[2]; clip == nil || !clip.Hidden || clip != e.Piece.Clips[3] {
		t.Errorf("the clips are %v", e.Piece.Clips)
	}
	equal(t, fmt.Sprint(e.Cells[e.Cells.Param("section")].Default.Text, e.Cells[e.Cells.Param("section")].Choices), "a[fill a b last]")
}

func TestANotationErrorPointsIntoTheText(t *testing.T) {
	_, problems := Load(files("a.burble", `event e { track t plays e { notes("C4 | D4 e4") } }`), "", nil, "")
	if len(problems) != 1 || problems[0].Pos.Column != 44 {
		t.Error(problems)
	}
}
