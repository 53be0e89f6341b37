package authoring

import "slices"

// call is a call that the cursor is in.
type call struct {
	callee symbol
	active int      // the index of the argument that the cursor is in, or -1
	given  []string // the other arguments that it has
}

// callAt returns the call whose bracket is the cursor's open one of that depth.
func (c *cursor) callAt(depth int) (call, bool) {
	opener := c.open[depth]
	name, dotted := c.calleeAt(opener), c.statement.Word(opener-2) == "."
	if name == "" || opener == 2 && slices.Contains([]string{"def", "on", "emit"}, c.keyword) {
		return call{}, false
	}
	callees := ofKind(c.project(), "function")
	if c.playsEvents() && c.picks(c.open[:depth]) && !dotted {
		callees = append(ofKind(c.project(), "event"), callees...)
	} else if where := placeOf(c.statement); where == inTrack || where == inSection {
		callees = append(materials(), callees...)
	}
	callee, ok := named(callees, name)
	if !ok {
		return call{}, false
	}
	found, position := call{callee: callee, active: -1}, 0
	if callee.kind == "event" {
		found.callee.arguments = paramsOf(callee)
	}
	arguments := found.callee.arguments
	if dotted && len(arguments) > 0 {
		found.given, position = []string{arguments[0].name}, 1
	}
	for _, item := range itemsAt(c.statement.Tokens, opener) {
		index := -1
		if len(item) > 1 && item[1].Text == ":" {
			index, position = slices.IndexFunc(arguments, func(s symbol) bool { return s.name == item[0].Text }), len(arguments)
		} else if name == "notes" { // it takes any number of texts
			index = 0
		} else if position < len(arguments) && callee.kind != "event" {
			index, position = position, position+1
		}
		if len(item) > 0 && item[0].Index <= c.token.Index && c.token.Index <= item[len(item)-1].Index {
			found.active = index
		} else if index >= 0 && len(item) > 0 {
			found.given = append(found.given, arguments[index].name)
		}
	}
	return found, true
}
