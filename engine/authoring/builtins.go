package authoring

import (
	"maps"
	"slices"
	"strings"

	"burble/engine/internal/check"
	"burble/engine/internal/unit"
)

// builtinFunctions returns the functions that are not written in the patch language.
func builtinFunctions() (functions []symbol) {
	for _, u := range unit.All() {
		if u.Family != unit.OperatorFamily {
			functions = append(functions, function(u.Signature(), u.Help, u.Example))
		}
	}
	for _, f := range check.Functions {
		functions = append(functions, function(f.Signature, f.Help, f.Example))
	}
	return functions
}

// function reads a signature such as `lowpass(in, freq, q: 0.707)`.
func function(signature, help, example string) symbol {
	name, arguments, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	f := symbol{name: name, kind: "function", signature: signature, doc: help, example: example}
	for written := range strings.SplitSeq(arguments, ", ") {
		if argument, _, _ := strings.Cut(written, ":"); argument != "" {
			f.arguments = append(f.arguments, symbol{name: argument, kind: "argument", signature: written, doc: "An argument of `" + name + "`."})
		}
	}
	return f
}

var materialHelp = map[string]struct{ first, doc, example string }{
	"notes": {
		"text", "Notes for a track's instrument. `|` separates bars, `[ ]` subdivides a step, `~` rests, `_` holds and `,` stacks a chord.",
		`notes("E4 G4 ~ [A4 B4] | D5 _ B4 ~")`,
	},
	"midi": {"file", "The notes of a MIDI file, for a track's instrument.", `midi("theme.mid", track: 2)`},
	"clip": {"file", "A recording, made at the piece's tempo.", `clip("drums.wav", loop: true)`},
}

var materialArgumentHelp = map[string]string{
	"loop":      "With `true`, it repeats to the end of the section.",
	"pickup":    "How long before the section's first bar it starts.",
	"length":    "The length of one round.",
	"velocity":  "Scales each note's velocity. At 0 the note is left out.",
	"chance":    "Scales each note's chance of being played.",
	"transpose": "Moves this part alone.",
	"legato":    "The share of its step that a note lasts.",
	"track":     "One track of the file, counted from 1, or its name.",
	"channel":   "One channel, from 1 to 16.",
	"from":      "How far into the file it starts.",
	"tail":      "Fades what is left at the end of the section, over this time.",
}

// materials returns what a track can play.
func materials() (functions []symbol) {
	for _, name := range slices.Sorted(maps.Keys(check.Materials())) {
		help := materialHelp[name]
		f := function(name+"("+help.first+")", help.doc, help.example)
		for _, argument := range check.Materials()[name] {
			f.arguments = append(f.arguments, symbol{name: argument, kind: "argument", signature: argument + ": ...", doc: materialArgumentHelp[argument]})
		}
		f.signature = signatureOf(f)
		functions = append(functions, f)
	}
	return functions
}

var builtinHelp = map[string]string{
	"start":     "A trigger: 1 on the instance's first frame.",
	"stop":      "A trigger: 1 on the frame of the stop.",
	"gate":      "1 from the start to the stop, then 0. An event that reads it rings out after a stop.",
	"age":       "Seconds since the start.",
	"distance":  "From the listener, in the project's units.",
	"input":     "In stereo: what is fed to this bus, the sound of this track, or the sum of this piece's tracks.",
	"pi":        "3.14159.",
	"true":      "1.",
	"false":     "0.",
	"key":       "The tonic of the music, in Hz.",
	"chord":     "The music's present chord, as a list of four pitches.",
	"section":   "The name of the music's present section, as text.",
	"bar":       "The bar of the music, from 0.",
	"beat":      "The beat of the bar, from 0.",
	"intensity": "How intense the song is now, from 0 to 1. It is 0 with no song.",
}

func builtinValues() (values []symbol) {
	for _, name := range check.BuiltinNames() {
		values = append(values, symbol{name: name, kind: "builtin", signature: name, doc: builtinHelp[name]})
	}
	return values
}

var (
	pieceParams = []symbol{
		{name: "section", kind: "param", signature: "section", doc: "The section to start in, as text."},
		{name: "bar", kind: "param", signature: "bar", doc: "The bar of that section to start at, from 0."},
	}
	noteValues = described("argument",
		"freq", "The note's pitch, in Hz.", "velocity", "The note's velocity, from 0 to 1.",
		"note", "The MIDI note number.", "duration", "The note's length, in seconds.")
	outSignal = symbol{name: "out", kind: "signal", signature: "out", insert: "out = ", doc: "The signal that is heard: mono, or a list of two for stereo."}

	suffixes = described("suffix",
		"Hz", "A frequency, in hertz.", "kHz", "A frequency, in kilohertz.", "s", "A time, in seconds.", "ms", "A time, in milliseconds.",
		"dB", "A gain: -6dB is 0.501.", "st", "A ratio of pitches, in semitones: 7st is 1.498.", "%", "Hundredths.",
		"beat", "A time that follows the tempo.", "beats", "A time that follows the tempo.",
		"bar", "A time that follows the tempo.", "bars", "A time that follows the tempo.")
	lines = described("value", "beat", "On the beat.", "bar", "On the bar line.")
	notes = described("value", "1/8", "Eighth notes, counted from each bar line.", "1/16", "Sixteenth notes, counted from each bar line.")
	grids = slices.Concat(lines, described("value", "now", "At once.", "end", "At the end of the section."), notes)

	silence = described("value", "silence", "A stem that plays nothing.")
	ending  = described("value", "stop", "The piece ends, and its tails ring out.")
)

// described makes symbols of names that are each followed by their help.
func described(kind string, pairs ...string) (symbols []symbol) {
	for pair := range slices.Chunk(pairs, 2) {
		symbols = append(symbols, symbol{name: pair[0], kind: kind, signature: pair[0], doc: pair[1]})
	}
	return symbols
}

// plain makes symbols of values that explain themselves.
func plain(names ...string) (symbols []symbol) {
	for _, name := range names {
		symbols = append(symbols, symbol{name: name, kind: "value"})
	}
	return symbols
}
