package osc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"burble/cmd/internal/host"
	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

const (
	maxAddress = 1024 // bytes
	// matchBudget is how many IDs and controls the patterns of one packet may be tried against.
	matchBudget = 1 << 17
)

var errMatchBudget = fmt.Errorf("the patterns in this packet cover too much: the limit is %d IDs and controls", matchBudget)

// instanceVerbs are the verbs whose first argument is an ID, and so can follow /burble/i/ID/.
var instanceVerbs = []string{"start", "set", "move", "send", "stop", "pause", "resume"}

// router turns addresses into the engine's messages, and collects those of one bundle.
type router struct {
	engine *engine.Engine
	budget int

	messages []engine.Message
	starting map[string]string // the event of each ID that those messages start
	values   []engine.Value

	described *engine.Project
	events    []engine.EventInfo
}

// take returns the collected messages, which are good until the next route.
func (r *router) take() []engine.Message {
	messages := r.messages
	r.messages, r.starting = r.messages[:0], nil
	return messages
}

// route collects the messages that an address stands for. After an error it has added none.
func (r *router) route(session *host.Session, address string, args []engine.Value) (err error) {
	if len(address) > maxAddress {
		return fmt.Errorf("the address has %d bytes; the limit is %d", len(address), maxAddress)
	}
	var room [4]string
	parts := slices.AppendSeq(room[:0], strings.SplitSeq(address[1:], "/"))
	before := len(r.messages)
	switch {
	case len(parts) == 2 && matches(parts[0], "burble"):
		err = r.routeVerb(session, parts[1], args)
	case len(parts) == 4 && matches(parts[0], "burble") && matches(parts[1], "i"):
		err = r.routeControl(session.Session, parts[2], parts[3], args)
	default:
		err = fmt.Errorf("unknown address %.100q; use /burble/VERB or /burble/i/ID/PARAM", address)
	}
	if err != nil {
		r.messages = r.messages[:before]
	}
	for _, m := range r.messages[before:] {
		if m.Verb == engine.Start {
			if r.starting == nil {
				r.starting = map[string]string{}
			}
			r.starting[m.ID] = m.Event
		}
	}
	return err
}

func matches(pattern, name string) bool { return pattern == name || wire.Match(pattern, name) }

// routeVerb gives the arguments to each matching verb that has a form for them.
func (r *router) routeVerb(session *host.Session, pattern string, args []engine.Value) error {
	verbs := []engine.Verb{engine.Verb(pattern)}
	if wire.IsPattern(pattern) {
		others := func(verb engine.Verb) bool { return !wire.Match(pattern, string(verb)) }
		if matching := slices.DeleteFunc(engine.Verbs(), others); len(matching) > 0 {
			verbs = matching
		}
	}
	var refusal error
	before := len(r.messages)
	for _, verb := range verbs {
		err := session.Admit(verb)
		if err == nil {
			err = r.add(verb, args)
		}
		refusal = cmp.Or(refusal, err)
	}
	if len(r.messages) > before {
		return nil
	}
	return refusal
}

func (r *router) routeControl(session *engine.Session, id, control string, args []engine.Value) error {
	before := len(r.messages)
	if wire.IsPattern(id) || wire.IsPattern(control) {
		for _, id := range r.matchingIDs(session, id) {
			if err := r.addMatches(session, id, control, args); err != nil {
				return err
			}
		}
		if r.budget < 0 {
			return errMatchBudget
		}
	}
	if len(r.messages) > before {
		return nil
	}

	// A pattern that matches nothing comes here too, for the engine to count as an unknown ID or
	// to refuse as an unknown name.
	params, commands := r.controls(session, id)
	switch {
	case slices.Contains(params, control):
		return r.addSet(id, control, args)
	case slices.Contains(commands, control):
		return r.add(engine.Send, args, id, control)
	case slices.Contains(instanceVerbs, control):
		return r.add(engine.Verb(control), args, id)
	case len(args) == 1:
		return r.addSet(id, control, args)
	}
	return r.add(engine.Send, args, id, control)
}

func (r *router) addSet(id, param string, args []engine.Value) error {
	if len(args) != 1 {
		return fmt.Errorf("the param %q takes one value, not %d", param, len(args))
	}
	return r.add(engine.Set, args, id, param)
}

// add collects one message, whose values are the names from its address and then args.
func (r *router) add(verb engine.Verb, args []engine.Value, names ...string) error {
	r.values = r.values[:0]
	for _, name := range names {
		r.values = append(r.values, engine.Text(name))
	}
	if verb == engine.At && len(args) > 0 && args[0].IsText() { // the grid and its options may come as one string
		for word := range strings.FieldsSeq(args[0].Text()) {
			r.values = append(r.values, engine.Text(word))
		}
		args = args[1:]
	}
	r.values = append(r.values, args...)
	message, err := engine.NewMessage(verb, r.values...)
	if err == nil {
		r.messages = append(r.messages, message)
	}
	return err
}
