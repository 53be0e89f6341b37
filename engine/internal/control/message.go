// Package control decides what a message means, whichever way it came. It reads words and typed
// values into messages, checks them against the project, turns them into orders for the renderer,
// and routes the renderer's notices back to the client that they concern.
package control

import (
	"fmt"
	"slices"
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
)

// Param is one name=value of a message.
type Param struct {
	Name  string
	Value Value
}

// Message is one request from a game. A field that its verb does not use is ignored.
type Message struct {
	Verb    Verb
	ID      string  // all but play
	Event   string  // start and play
	Params  []Param // start, play and set
	Command string  // send
	Args    []Value // send, and X Y [Z] of move
	Now     bool    // stop
}

// tail is what follows a message's names.
type tail uint8

const (
	nothing tail = iota
	params
	arguments
	optionalNow
)

// grammar is the shape of one verb's message: an ID, an event, a command, and then the tail.
type grammar struct {
	verb               Verb
	usage              string
	id, event, command bool
	tail               tail
}

var grammars = []grammar{
	{verb: Set, usage: "set ID name=value ...", id: true, tail: params},
	{verb: Move, usage: "move ID X Y [Z]", id: true, tail: arguments},
	{verb: Start, usage: "start ID EVENT [name=value ...]", id: true, event: true, tail: params},
	{verb: Play, usage: "play EVENT [name=value ...]", event: true, tail: params},
	{verb: Send, usage: "send ID COMMAND [arg ...]", id: true, command: true, tail: arguments},
	{verb: Stop, usage: "stop ID [now]", id: true, tail: optionalNow},
	{verb: Pause, usage: "pause ID", id: true},
	{verb: Resume, usage: "resume ID", id: true},
}

// Verbs lists every verb.
func Verbs() []Verb {
	verbs := make([]Verb, len(grammars))
	for i, g := range grammars {
		verbs[i] = g.verb
	}
	return verbs
}

func grammarOf(verb Verb) (*grammar, error) {
	for i := range grammars {
		if grammars[i].verb == verb {
			return &grammars[i], nil
		}
	}
	var names []string
	for _, g := range grammars {
		names = append(names, string(g.verb))
	}
	return nil, unknown("message", string(verb), "", names)
}

func (g *grammar) misuse(format string, args ...any) error {
	return fmt.Errorf("%s; write %s", fmt.Sprintf(format, args...), g.usage)
}

// names counts the values that come before the tail.
func (g *grammar) names() int {
	count := 0
	for _, present := range [...]bool{g.id, g.event, g.command} {
		if present {
			count++
		}
	}
	return count
}

// NewMessage builds a message from the values that follow its verb, where a name=value is two
// values. It keeps no reference to the slice.
func NewMessage(verb Verb, values ...Value) (Message, error) {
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
	if err := g.takeTail(&m, values); err != nil {
		return Message{}, err
	}
	return m, g.checkCounts(&m)
}

func (g *grammar) takeTail(m *Message, values []Value) error {
	switch {
	case len(values) == 0:
	case g.tail == arguments:
		m.Args = slices.Clone(values)
	case g.tail == params:
		m.Params = make([]Param, 0, len(values)/2)
		for pair := range slices.Chunk(values, 2) {
			if !pair[0].IsText() {
				return g.misuse("expected the name of a param, not %s", pair[0])
			}
			if len(pair) < 2 {
				return g.misuse("%s has no value", show(pair[0].text))
			}
			m.Params = append(m.Params, Param{pair[0].text, pair[1]})
		}
	case g.tail == optionalNow && values[0].text == "now" && !m.Now:
		m.Now = true
		return g.takeTail(m, values[1:])
	default:
		return g.misuse("unexpected %s", show(values[0].Text()))
	}
	return nil
}

// checkCounts holds the rules of form that a message built by hand can break too.
func (g *grammar) checkCounts(m *Message) error {
	switch {
	case g.id && m.ID == "":
		return g.misuse("the ID is empty")
	case g.id && len(m.ID) > MaxID:
		return fmt.Errorf("the ID has %d bytes; the limit is %d", len(m.ID), MaxID)
	case g.verb == Set && len(m.Params) == 0:
		return g.misuse("nothing to set")
	case g.verb == Move && (len(m.Args) < 2 || len(m.Args) > 3):
		return g.misuse("move takes 2 or 3 numbers, not %d", len(m.Args))
	case g.tail == params && len(m.Params) > MaxParams:
		return errTooManyParams
	}
	return nil
}

var errTooManyParams = fmt.Errorf("too many params: the limit is %d in one message", MaxParams)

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
	words := []string{string(m.Verb)}
	if g.id {
		words = append(words, quoteIfNeeded(m.ID))
	}
	if g.event {
		words = append(words, quoteIfNeeded(m.Event))
	}
	if g.command {
		words = append(words, quoteIfNeeded(m.Command))
	}
	switch {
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
