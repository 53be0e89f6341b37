package control

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"burble/engine/internal/music"
	"burble/engine/internal/quantity"
	"burble/engine/internal/render"
)

// Timing makes a message wait for the next line of the music's grid.
type Timing struct {
	Grid     string   // such as beat, bar, end, 1/8 or 4bars
	Within   *float64 // seconds; the message is dropped if its line is further off
	Priority *float64 // of the messages that have one, only the highest gets a line; the rest move on
	Tag      string   // names it in notifications, and to a cancel
	Of       string   // the ID of the piece whose grid is meant
}

// The words that can stand between `at GRID` and the message, each before its value.
var timingOptions = []string{"within", "priority", "tag", "of"}

const atUsage = "at GRID [within SECONDS] [priority N] [tag TAG] [of ID] MESSAGE"

// timingLength counts the words after `at` that come before the message.
func timingLength(count int, word func(int) string) int {
	length := 1
	for length < count && slices.Contains(timingOptions, word(length)) {
		length += 2
	}
	return min(length, count)
}

// timedMessage builds `at` from the values that follow it.
func timedMessage(values []Value) (Message, error) {
	length := timingLength(len(values), func(i int) string { return values[i].text })
	timing, err := readTiming(values[:length])
	if err == nil {
		err = checkTimedVerb(values[length:])
	}
	if err != nil {
		return Message{}, err
	}
	m, err := NewMessage(Verb(values[length].Text()), values[length+1:]...)
	m.At = timing
	return m, err
}

// checkTimedVerb is given what should be a message, from its verb on.
func checkTimedVerb(values []Value) error {
	if len(values) == 0 {
		return errors.New("the message is missing; write " + atUsage)
	}
	switch verb := values[0].Text(); {
	case Verb(verb) == At:
		return errors.New("a message can have only one at")
	case !slices.Contains(Verbs(), Verb(verb)):
		return unknown("message", verb, "", append(verbNames(), timingOptions...))
	}
	return nil
}

// readTiming reads a grid and the options after it.
func readTiming(values []Value) (*Timing, error) {
	if len(values) == 0 {
		return nil, errors.New("the grid is missing; write " + atUsage)
	}
	t := &Timing{Grid: values[0].Text()}
	if _, err := music.ParseGrid(t.Grid); err != nil {
		return nil, err
	}
	var given []string
	for pair := range slices.Chunk(values[1:], 2) {
		option := pair[0].text
		if len(pair) < 2 {
			return nil, fmt.Errorf("%s has no value; write %s", option, atUsage)
		}
		if slices.Contains(given, option) {
			return nil, fmt.Errorf("%s is given twice", option)
		}
		given = append(given, option)
		if err := t.read(option, pair[1]); err != nil {
			return nil, fmt.Errorf("%s: %w", option, err)
		}
	}
	return t, nil
}

func (t *Timing) read(option string, v Value) (err error) {
	var number float64
	switch option {
	case "within":
		number, err = numberIn(v, quantity.Seconds)
		t.Within = &number
	case "priority":
		number, err = numberIn(v, quantity.None)
		t.Priority = &number
	case "tag":
		t.Tag = canonicalID(v.Text())
	case "of":
		t.Of = canonicalID(v.Text())
	}
	return err
}

// numberIn reads a number that is bare or has one particular unit.
func numberIn(v Value, want quantity.Unit) (float64, error) {
	if !v.IsText() {
		return v.number, nil
	}
	number, unit, err := readNumber(v.text)
	switch {
	case err != nil:
		return 0, unreadable(v.text, err)
	case unit != quantity.None && want == quantity.None:
		return 0, fmt.Errorf("expected a bare number, not %s", v.text)
	case unit != quantity.None && unit != want:
		return 0, fmt.Errorf("%s is %s, but it takes %s", v.text, dimension(unit), dimension(want))
	}
	return number, nil
}

// String returns the words that go before the message.
func (t *Timing) String() string {
	words := []string{string(At), quoteIfNeeded(t.Grid)}
	if t.Within != nil {
		words = append(words, "within", formatNumber(*t.Within))
	}
	if t.Priority != nil {
		words = append(words, "priority", formatNumber(*t.Priority))
	}
	if t.Tag != "" {
		words = append(words, "tag", quoteIfNeeded(t.Tag))
	}
	if t.Of != "" {
		words = append(words, "of", quoteIfNeeded(t.Of))
	}
	return strings.Join(words, " ")
}

// resolve checks the timing of a message with a verb.
func (t *Timing) resolve(verb Verb) (*render.Timing, error) {
	grid, err := music.ParseGrid(t.Grid)
	resolved := &render.Timing{Grid: grid, Within: math.Inf(1), Clock: canonicalID(t.Of), Tag: canonicalID(t.Tag)}
	if t.Priority != nil {
		resolved.Ranked, resolved.Priority = true, *t.Priority
	}
	if t.Within != nil {
		resolved.Within = *t.Within
	}
	switch {
	case err != nil:
	case verb == Forecast || verb == Subscribe || verb == Unsubscribe:
		err = fmt.Errorf("%s cannot wait for the music", verb)
	case t.Within != nil && !fitsSignal(resolved.Within):
		err = fmt.Errorf("within: %w", notFinite(resolved.Within))
	case resolved.Within < 0:
		err = fmt.Errorf("within takes 0 seconds or more, not %v", resolved.Within)
	case !fitsSignal(resolved.Priority):
		err = fmt.Errorf("priority: %w", notFinite(resolved.Priority))
	case verb == Cue && t.Tag != "":
		err = errors.New("a cue has a tag already; write at GRID cue TAG")
	case isReserved(t.Of):
		err = fmt.Errorf("of takes the ID of a piece of music, not %s", show(t.Of))
	case max(len(t.Tag), len(t.Of)) > MaxID:
		err = fmt.Errorf("a tag or an ID has %d bytes; the limit is %d", max(len(t.Tag), len(t.Of)), MaxID)
	}
	return resolved, err
}
