package check

import (
	"slices"
	"strings"
	"testing"

	"burble/engine/internal/program"
)

// inspector holds a checked event to the promises that the compiler relies on.
type inspector struct {
	*testing.T
	event *Event
	state map[*Node]visit
	later []*Node // the inputs of delays, which may lead back
}

func (in *inspector) node(n *Node, inHandler bool) {
	switch {
	case n == nil || n.Kind == forward:
		in.Fatal("an unfinished node")
	case n.Kind >= Argument && n.Kind <= Shuffle && !inHandler:
		in.Fatal("a signal holds a node that only a handler can compute")
	case n.Kind == Cell && n.Index >= len(in.event.Cells), n.Kind == Shuffle && n.Index >= len(in.event.Decks):
		in.Fatal("an index is out of range")
	case in.state[n] == onPath:
		in.Fatal("a cycle with no delay")
	}
	if _, seen := in.state[n]; seen {
		return
	}
	in.state[n] = onPath
	for i, input := range n.Inputs {
		if i == 0 && n.Kind == Apply && n.Unit.Delay {
			in.later = append(in.later, input)
		} else {
			in.node(input, inHandler)
		}
	}
	in.state[n] = visited
}

func (in *inspector) statements(body []Statement) {
	for _, statement := range body {
		var nodes []*Node
		switch s := statement.(type) {
		case Assign:
			nodes = []*Node{s.Value}
		case If:
			nodes = []*Node{s.Condition}
			in.statements(slices.Concat(s.Then, s.Else))
		case Switch:
			nodes = []*Node{s.Index}
			in.statements(slices.Concat(s.Cases...))
		case Play:
			nodes = s.Values
		case Emit:
			nodes = s.Args
		case Timed:
			nodes = []*Node{s.Within}
			in.statements(s.Body)
		case Goto:
			nodes = []*Node{s.Section, s.Bar, s.Fade}
		case Finish:
			nodes = []*Node{s.Within, s.Fade}
		case After:
			nodes = []*Node{s.Seconds}
			in.statements(s.Body)
		}
		for _, n := range nodes {
			in.node(n, true)
		}
	}
}

func inspect(t *testing.T, e *Event) {
	in := inspector{T: t, event: e, state: map[*Node]visit{}}
	if len(e.Out) > 2 || len(e.Handlers) != len(e.Commands) || len(e.Cells) < program.BuiltinCells {
		t.Fatalf("%s is malformed", e.Name)
	}
	signals, bodies := slices.Clone(e.Out), append(slices.Clone(e.Handlers), e.Init)
	for _, send := range e.Sends {
		signals = append(signals, send.Level)
	}
	for _, watch := range slices.Concat(e.Whens, e.Everys) {
		if bodies = append(bodies, watch.Body); watch.Value != nil {
			signals = append(signals, watch.Value)
		}
	}
	for _, n := range signals {
		in.node(n, false)
	}
	if e.Piece != nil {
		for _, n := range e.Piece.Values {
			in.node(n, true)
		}
		bodies = append(bodies, e.Piece.Instruments...)
	}
	in.statements(slices.Concat(bodies...))
	for i := 0; i < len(in.later); i++ {
		in.node(in.later[i], false)
	}
}

func FuzzLoad(f *testing.F) {
	for _, projects := range errorCases(f) {
		for _, text := range projects {
			f.Add(strings.TrimSpace(text))
		}
	}
	for _, text := range documentedPatches(f) {
		f.Add(text)
	}
	f.Add("def f(a) { out = a + delay([out[1], out[0]], 1) }\nevent e { var v = b; b = delay(c[0], 1); c = f([b, v]); out = c }")
	f.Fuzz(func(t *testing.T, text string) { loadAndInspect(t, text) })
}

// loadAndInspect reports whether the text is a valid project.
func loadAndInspect(t *testing.T, text string) bool {
	project, problems := Load(withSounds(text), "", nil, "")
	for _, p := range problems {
		if p.Pos.File != "a.burble" || p.Pos.Line < 1 || p.Hint == "" {
			t.Fatalf("no place or no fix: %v", p)
		}
	}
	if project != nil {
		for _, e := range slices.Concat(project.Events, project.Buses) {
			inspect(t, e)
		}
	}
	return project != nil
}
