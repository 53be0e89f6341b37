// Package control decides what a message means, whichever way it came. It reads words and typed
// values into messages, checks them against the project, turns them into orders for the renderer,
// and routes the renderer's notices back to the client that they concern.
package control

import (
	"fmt"
	"strings"
)

// Verb says what a message does. Its text is the message's first word.
type Verb string

// The verbs.
const (
	Start  Verb = "start"
	Play   Verb = "play"
	Set    Verb = "set"
	Move   Verb = "move"
	Send   Verb = "send"
	Stop   Verb = "stop"
	Pause  Verb = "pause"
	Resume Verb = "resume"

	At       Verb = "at" // only leads up to another verb: the message has that one, and a Timing
	Cue      Verb = "cue"
	Cancel   Verb = "cancel"
	Forecast Verb = "forecast"

	Subscribe   Verb = "subscribe"
	Unsubscribe Verb = "unsubscribe"
)

// Param is one name=value of a message.
type Param struct {
	Name  string
	Value Value
}

// Message is one request from a game. A field that its verb does not use is ignored.
type Message struct {
	Verb    Verb
	ID      string  // start, set, move, send, stop, pause, resume and subscribe
	Event   string  // start and play
	Params  []Param // start, play and set
	Command string  // send
	Args    []Value // send, and X Y [Z] of move
	Now     bool    // stop
	Tag     string  // cue, cancel and unsubscribe

	Foresight    *Foresight    // forecast
	Subscription *Subscription // subscribe
	At           *Timing       // any but forecast, subscribe and unsubscribe
}

// NewMessage builds a message from the values that follow its verb, where a name=value is two
// values. It keeps no reference to the slice.
func NewMessage(verb Verb, values ...Value) (Message, error) {
	if verb == At {
		return timedMessage(values)
	}
	g, err := grammarOf(verb)
	if err != nil {
		return Message{}, err
	}
	if len(values) < g.names() {
		return Message{}, g.misuse("%s is incomplete", verb)
	}
	m := Message{Verb: g.verb}
	if g.id {
		if id := values[0]; !id.IsText() && !fitsSignal(id.number) {
			return Message{}, fmt.Errorf("the ID %s is not finite", id)
		}
		m.ID, values = canonicalID(values[0].Text()), values[1:]
	}
	if g.event {
		m.Event, values = values[0].Text(), values[1:]
	}
	if g.command {
		m.Command, values = values[0].Text(), values[1:]
	}
	if g.tag {
		m.Tag, values = canonicalID(values[0].Text()), values[1:]
	}
	if err := g.takeTail(&m, values); err != nil {
		return Message{}, err
	}
	return m, g.checkCounts(&m)
}

// canonicalID makes 7.0 the same ID as 7, for clients whose only numbers are floats.
func canonicalID(id string) string {
	if id == "" || id[len(id)-1] != '0' {
		return id
	}
	whole, fraction, found := strings.Cut(id, ".")
	digits := strings.TrimPrefix(whole, "-")
	if found && digits != "" && strings.Trim(digits, "0123456789") == "" && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return id
}

// String returns the message as a line of a score, without the time. ParseMessage reads it back
// to a message with exactly the same effect.
func (m Message) String() string {
	g, err := grammarOf(m.Verb)
	if err != nil {
		return quoteIfNeeded(string(m.Verb))
	}
	var words []string
	if m.At != nil {
		words = append(words, m.At.String())
	}
	words = append(words, string(m.Verb))
	if g.id {
		words = append(words, quoteIfNeeded(m.ID))
	}
	if g.event {
		words = append(words, quoteIfNeeded(m.Event))
	}
	if g.command {
		words = append(words, quoteIfNeeded(m.Command))
	}
	if g.tag {
		words = append(words, quoteIfNeeded(m.Tag))
	}
	switch {
	case g.tail == foresight && m.Foresight != nil:
		words = append(words, m.Foresight.words()...)
	case g.tail == subscription && m.Subscription != nil:
		words = append(words, m.Subscription.words(m.ID)...)
	case g.tail == params:
		for _, p := range m.Params {
			words = append(words, quoteIfNeeded(p.Name)+"="+p.Value.String())
		}
	case g.tail == arguments:
		for _, arg := range m.Args {
			words = append(words, arg.String())
		}
	case g.tail == optionalNow && m.Now:
		words = append(words, "now")
	}
	return strings.Join(words, " ")
}
