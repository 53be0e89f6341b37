package music

import (
	"fmt"
	"strconv"
	"strings"

	"burble/engine/internal/quantity"
)

// drums are the names that stand for General MIDI's drum keys.
var drums = map[string]int{
	"kick": 36, "rim": 37, "snare": 38, "clap": 39, "hat": 42, "pedal": 44, "lowtom": 45, "open": 46,
	"tom": 47, "crash": 49, "hightom": 50, "ride": 51, "cowbell": 56, "shaker": 70,
}

// ParseNotes reads the texts of a `notes(...)`, and returns the notes with the length of their bars.
func ParseNotes(texts []string, bar, pickup Tick) (notes []Note, length Tick, err *NotationError) {
	defer recoverNotation(&err)
	words, length := layOut(texts, bar, pickup)
	for _, word := range words {
		if word.word != "~" {
			notes = append(notes, noteOf(word))
		}
	}
	return notes, length, nil
}

// applyMarks scales a note by each `@` with a velocity and `?` with a chance, and returns what stands before them.
func applyMarks(note *Note, p placed, name string) string {
	for {
		mark := strings.LastIndexAny(name, "@?")
		if mark < 0 {
			return name
		}
		x, unit, err := quantity.Parse(name[mark+1:])
		plain := err == nil && (unit == quantity.None || unit == quantity.Percent || unit == quantity.Decibels) && 0 <= x && x <= 1
		switch {
		case name[mark:] == "?":
			note.Chance *= 0.5
		case name[mark] == '?' && plain:
			note.Chance *= float32(x)
		case name[mark] == '?':
			p.fail("a chance must be from 0 to 1", "write C4?0.25 or C4?25%; C4? is an even chance")
		case plain:
			note.Velocity *= float32(x)
		default:
			p.fail("a velocity must be from 0 to 1", "write C4@0.6 or C4@60%")
		}
		name = name[:mark]
	}
}

// noteOf reads a pitch with its marks, and those of the groups around it.
func noteOf(p placed) Note {
	note := Note{Start: p.start, Length: max(p.end-p.start, 1), Velocity: 1, Chance: 1}
	for _, group := range p.groups {
		applyMarks(&note, placed{step: group, bar: p.bar}, group.marks)
	}
	name := applyMarks(&note, p, p.word)
	key, ok := quantity.Note(name)
	if number, err := strconv.Atoi(name); err == nil {
		key, ok = number, true
	} else if drum, isDrum := drums[name]; isDrum {
		key, ok, note.Drum = drum, true, true
	}
	if !ok {
		p.fail(fmt.Sprintf("`%.40s` is not a note", p.word), noteHint(name))
	}
	if key < 0 || key > 127 {
		p.fail(fmt.Sprintf("`%.40s` is out of range", name), "notes go up to G9, and their numbers from 0 to 127")
	}
	note.Key = uint8(key)
	return note
}

func noteHint(name string) string {
	if name != "" {
		proper := strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
		if _, ok := quantity.Note(proper); ok {
			return "notes are upper case: write " + proper
		}
		if _, ok := quantity.Note(proper + "4"); ok {
			return "give it an octave: " + proper + "4 is in that of middle C"
		}
	}
	return "write notes such as C4, F#3 or Bb2, drums such as kick, snare or hat, `~` to rest and `_` to hold, with spaces between them"
}

// ParseChords reads chord symbols, laid out as notes are.
func ParseChords(texts []string, bar Tick) (chords Progression, err *NotationError) {
	defer recoverNotation(&err)
	words, length := layOut(texts, bar, 0)
	for i, word := range words {
		chord, ok := parseChord(word.word)
		if !ok && word.word != "~" {
			word.fail(fmt.Sprintf("`%.40s` is not a chord", word.word), "write symbols such as C, F#m, G7, Bbmaj7, Dm7b5, Asus4 or Edim")
		}
		if len(word.groups) > 0 {
			word.fail("a chord symbol has no velocity or chance", "remove what follows the `]`")
		}
		if i > 0 && word.start == words[i-1].start {
			word.fail("two chords cannot sound at once", "put a space between them, not a comma")
		}
		chords.Starts, chords.Chords = append(chords.Starts, word.start), append(chords.Chords, chord)
	}
	chords.Length = length
	return chords, nil
}

// SetNotes gives a part its notes, each lasting a share of its written length.
func (p *Part) SetNotes(notes []Note, legato float64) {
	p.Notes = make([]Note, len(notes))
	for i, note := range notes {
		note.Length = max(1, Tick(float64(note.Length)*legato))
		p.Notes[i], p.Longest = note, max(p.Longest, note.Length)
	}
}
