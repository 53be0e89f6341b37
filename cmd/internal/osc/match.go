package osc

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

// matchingIDs leaves out a reserved ID unless the pattern spells out its first word. Otherwise
// b*/gain, meant for bullets, would turn down every bus.
func (r *router) matchingIDs(session *engine.Session, pattern string) []string {
	if !wire.IsPattern(pattern) {
		return []string{pattern}
	}
	if r.budget < 0 {
		return nil
	}
	ids := session.IDs()
	r.budget -= len(ids) + len(r.starting)
	reserved := slices.Index(ids, "listener")
	instances := slices.AppendSeq(slices.Clone(ids[:reserved]), maps.Keys(r.starting))
	slices.Sort(instances)
	candidates := slices.Compact(instances)
	for _, id := range ids[reserved:] {
		if word, _, _ := strings.Cut(id, "."); strings.Contains(pattern, word) {
			candidates = append(candidates, id)
		}
	}
	return slices.DeleteFunc(candidates, func(id string) bool { return !wire.Match(pattern, id) })
}

// addMatches adds a message for each control of an ID that matches. A verb must be spelt out, so
// that setting every param does not stop the instance too.
func (r *router) addMatches(session *engine.Session, id, pattern string, args []engine.Value) error {
	params, commands := r.controls(session, id)
	if wire.IsPattern(pattern) {
		if r.budget -= len(params) + len(commands); r.budget < 0 {
			return errMatchBudget
		}
	}
	var refusal error
	before := len(r.messages)
	for _, param := range params {
		if matches(pattern, param) {
			refusal = cmp.Or(refusal, r.addSet(id, param, args))
		}
	}
	for _, command := range commands {
		if matches(pattern, command) {
			refusal = cmp.Or(refusal, r.add(engine.Send, args, id, command))
		}
	}
	_, starting := r.starting[id]
	switch {
	case len(r.messages) > before:
		return nil
	case refusal != nil || wire.IsPattern(pattern):
		return refusal
	case slices.Contains(instanceVerbs, pattern):
		return r.add(engine.Verb(pattern), args, id)
	case starting && len(args) == 1: // it may be a built-in param, which descriptions leave out
		return r.addSet(id, pattern, args)
	}
	return nil
}

// controls also knows an instance that is started earlier in the bundle, which the engine has
// not heard of yet.
func (r *router) controls(session *engine.Session, id string) (params, commands []string) {
	name, starting := r.starting[id]
	if !starting {
		return session.Controls(id)
	}
	event, _ := r.event(name)
	for _, param := range event.Params {
		params = append(params, param.Name)
	}
	for _, command := range event.Commands {
		commands = append(commands, command.Name)
	}
	return params, commands
}

// event describes an event of the project that is playing.
func (r *router) event(name string) (event engine.EventInfo, found bool) {
	if project := r.engine.Project(); project != r.described {
		r.described, r.events = project, project.Describe().Events
	}
	i, found := slices.BinarySearchFunc(r.events, name, func(e engine.EventInfo, name string) int { return cmp.Compare(e.Name, name) })
	if found {
		event = r.events[i]
	}
	return event, found
}
