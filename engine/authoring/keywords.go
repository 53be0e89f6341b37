package authoring

import (
	"cmp"

	"burble/engine/internal/syntax"
)

// keywordHelp has the help for each keyword, and under "keyword option" for each of its options.
var keywordHelp = map[string]string{
	"event":         "A sound that the game can start, once for each of its objects.",
	"event from":    "Takes the sound of a library event, and gives it settings of your own.",
	"def":           "A unit of your own: one expression, or a body with its own `out`.",
	"bus":           "A bus adds up the sounds that play into it. In an event, this says which one it plays into.",
	"bus into":      "The bus that this one plays into: `master` if left out.",
	"snapshot":      "Values for the params of buses, which the game blends in and out.",
	"snapshot fade": "How long the blend takes: 10 ms if left out.",
	"param":         "A value that the game sets. At the top level it is a global, which every patch can read.",
	"param in":      "The range that values are clamped to, or a list of named choices.",
	"param smooth":  "How long a change takes: 10 ms if left out. Two times are those of a rise and a fall.",

	"project":         "Settings for the whole project.",
	"voices":          "How many instances are rendered at most. The least audible of the rest become virtual.",
	"units_per_metre": "The scale of the game's positions, for Doppler shift and air absorption.",
	"right":           "The axis to the listener's right, until it is turned.",
	"up":              "The axis above the listener, until it is turned.",
	"forward":         "The axis that the listener faces, until it is turned.",

	"oneshot":          "An instance ends by itself, once its envelopes and samples have finished.",
	"limit":            "How many instances may play at once: 256 if left out.",
	"limit steal":      "Which instance fades out to make room for a new one. With `none`, the new one is dropped.",
	"cooldown":         "The least time between two starts. One that comes sooner is dropped.",
	"priority":         "Instances with a higher one keep their voices when there are too few.",
	"distance":         "Full gain inside the first distance, and silence from the second.",
	"distance inverse": "The gain falls fast at first, as in nature. This is the default.",
	"distance linear":  "The gain falls evenly.",
	"cone":             "Full gain inside the first angle around `fx fy fz`, and the given gain outside the second. They are in degrees.",
	"doppler":          "Scales the Doppler shift: 1 is as in nature, and 0 is off.",
	"air":              "Dulls the sound with distance: 1 is as in nature, and 0 is off.",
	"send":             "Feeds one more bus, at a level that may be any signal.",
	"duck":             "Turns this bus down while another one sounds.",
	"duck under":       "The bus that turns this one down.",
	"duck by":          "How far down: -12dB if left out.",
	"duck attack":      "How long it takes to go down: 50 ms if left out.",
	"duck hold":        "How long it stays down after the other bus falls quiet: 200 ms if left out.",
	"duck release":     "How long it takes to come back: 500 ms if left out.",

	"var":      "A value that the event's own handlers set.",
	"on":       "Runs when the game sends this command, whose name is also a trigger. `start` and `stop` are built in.",
	"when":     "Runs each time a condition turns true.",
	"every":    "Runs on a period, or on each `beat` or `bar` of the music.",
	"if":       "Picks by a condition. Any number but 0 is true.",
	"else":     "What holds when the `if` before it does not.",
	"and":      "1 if both sides are true, else 0.",
	"or":       "1 if either side is true, else 0.",
	"not":      "1 if what follows is false, else 0.",
	"over":     "Glides to the value in this time.",
	"play":     "Starts a child instance, which takes this one's position, clock and gain.",
	"emit":     "Tells the game.",
	"stop":     "Stops this instance, as the game's message does.",
	"stop now": "Fades it in 5 ms, with no ringing out.",
	"after":    "Runs its steps later. Those below it do not wait.",

	"at":            "Waits for the next line of a grid of the music.",
	"at within":     "Drops it if the line is further off than this.",
	"at priority":   "Claims the line. Of those that do, the highest gets it, and the others move to their next.",
	"goto":          "Changes section.",
	"goto bar":      "The bar of that section to go to, from 0.",
	"goto fade":     "Crosses the two sections over this time.",
	"finish":        "Plays the longest ending that is over in time, or else fades the music out.",
	"finish within": "The time allowed.",
	"finish fade":   "Crosses into the ending over this time.",

	"tempo":       "Quarter notes a minute. It may be any expression.",
	"meter":       "The beats of a bar, over the note that is a beat.",
	"swing":       "The share of each pair of steps that the first takes: 50% is straight, and 67% a triplet feel.",
	"swing on":    "The note that swings: 1/8 if left out.",
	"key":         "The key that the notes are written in.",
	"chords":      "Tells patches the harmony, and makes no sound. It repeats.",
	"transpose":   "Moves all notes by an interval.",
	"scale":       "Bends all notes to another scale.",
	"song":        "Plays a recording, whose beats become the clock.",
	"song offset": "Moves the song's beats later. With a `tempo`, it is the time of the first downbeat.",
	"song bands":  "Bands of your own for `band`, such as \"kick=40..120Hz\".",

	"track":          "One of the parts of a piece that sound together.",
	"track plays":    "The instrument for its notes: an event, which is started for each.",
	"track gain":     "Its level, which may be any signal.",
	"track fixed":    "Its notes ignore the piece's `transpose` and `scale`.",
	"track nearest":  "Plays the stem whose mood is nearest to this one.",
	"track at":       "When it may switch stems: `beat` if left out.",
	"track fade":     "The crossfade between stems: 100 ms if left out.",
	"track margin":   "How far past halfway between two stems the mood must go: 5% if left out.",
	"is":             "The mood of this stem, as a list of numbers.",
	"section":        "A stretch of a piece. The first one starts, and each repeats unless it says `then`.",
	"section then":   "What follows: a section, a choice of them, or `stop`.",
	"section from":   "Makes it a transition out of these sections, or an ending for them.",
	"section to":     "Makes it a transition into these sections.",
	"section ending": "`finish` may choose it, and the piece stops after it.",
}

// keywordExamples has those that the grammar lacks.
var keywordExamples = map[string]string{
	"def": "def firing(rpm, cylinders = 4) = rpm / 60 * cylinders / 2", "project": "project { voices 64 }",
	"var": "var count = 0", "on": "on hit(force = 1) { ... }", "when": "when speed > 10 { ... }", "every": "every 100ms { ... }",
	"if": "if a > b { ... } else { ... }", "emit": "emit landed(force)", "after": "after 2s { ... }", "over": "level = 1 over 2s",
	"is": `clip("calm.wav") is [1, 0, 0]`,
}

func keywords(topLevel bool, words ...string) (symbols []symbol) {
	for _, word := range words {
		example := cmp.Or(syntax.FormOf(word, topLevel).Example, keywordExamples[word], word)
		symbols = append(symbols, symbol{name: word, kind: "keyword", signature: example, doc: keywordHelp[word]})
	}
	return symbols
}

// optionsOf returns the options of the statement that starts with a keyword.
func optionsOf(keyword string, form syntax.Form) (symbols []symbol) {
	for _, option := range form.Options {
		doc := cmp.Or(keywordHelp[keyword+" "+option], keywordHelp["at "+option], keywordHelp[option])
		symbols = append(symbols, symbol{name: option, kind: "keyword", signature: keyword + " ... " + option, doc: doc})
	}
	return symbols
}
