package control

import (
	"errors"
	"fmt"
	"slices"
)

// tail is what follows a message's names.
type tail uint8

const (
	nothing tail = iota
	params
	arguments
	optionalNow
	foresight
	subscription
)

// grammar is the shape of one verb's message: an ID, an event, a command, a tag, and then the tail.
type grammar struct {
	verb                    Verb
	usage                   string
	id, event, command, tag bool
	tail                    tail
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
	{verb: Cue, usage: "cue TAG", tag: true},
	{verb: Cancel, usage: "cancel TAG", tag: true},
	{verb: Forecast, usage: "forecast SECONDS [beats] [bars] [sections] [everyone]", tail: foresight},
	{verb: Subscribe, usage: subscribeUsage, tail: subscription},
	{verb: Unsubscribe, usage: "unsubscribe TAG", tag: true},
}

// Verbs lists every verb.
func Verbs() []Verb {
	verbs := make([]Verb, len(grammars))
	for i, g := range grammars {
		verbs[i] = g.verb
	}
	return append(verbs, At)
}

func verbNames() (names []string) {
	for _, verb := range Verbs() {
		names = append(names, string(verb))
	}
	return names
}

func grammarOf(verb Verb) (*grammar, error) {
	for i := range grammars {
		if grammars[i].verb == verb {
			return &grammars[i], nil
		}
	}
	if verb == At {
		return nil, errors.New("at needs a message; give that one's verb, and a Timing")
	}
	return nil, unknown("message", string(verb), "", verbNames())
}

func (g *grammar) misuse(format string, args ...any) error {
	return fmt.Errorf("%s; write %s", fmt.Sprintf(format, args...), g.usage)
}

// names counts the values that come before the tail.
func (g *grammar) names() int {
	count := 0
	for _, present := range [...]bool{g.id, g.event, g.command, g.tag} {
		if present {
			count++
		}
	}
	return count
}

func (g *grammar) takeTail(m *Message, values []Value) (err error) {
	switch {
	case len(values) == 0:
	case g.tail == foresight:
		m.Foresight, err = readForesight(values)
	case g.tail == subscription:
		err = readSubscription(m, values)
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
	return err
}

// checkCounts holds the rules of form that a message built by hand can break too.
func (g *grammar) checkCounts(m *Message) error {
	switch {
	case g.id && m.ID == "":
		return g.misuse("the ID is empty")
	case g.id && len(m.ID) > MaxID:
		return fmt.Errorf("the ID has %d bytes; the limit is %d", len(m.ID), MaxID)
	case g.tag && m.Tag == "":
		return g.misuse("the tag is empty")
	case g.tag && len(m.Tag) > MaxID:
		return fmt.Errorf("the tag has %d bytes; the limit is %d", len(m.Tag), MaxID)
	case g.tail == foresight && m.Foresight == nil:
		return g.misuse("forecast is incomplete")
	case g.tail == subscription && m.Subscription == nil:
		return g.misuse("subscribe is incomplete")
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
