package compile

import (
	"burble/engine/internal/check"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

func (g *graph) logic() {
	from, to := g.checked, &g.event.Logic
	to.Init, to.Handlers = g.statements(from.Init), g.bodies(from.Handlers)
	for _, watch := range from.Whens {
		when := program.When{Body: g.statements(watch.Body)}
		if followsSignals(watch.Value, map[*check.Node]bool{}) {
			watcher := g.kernelOp(kernel.Watch, g.signal(watch.Value))
			g.roots, when.Risen = append(g.roots, watcher), g.place(watcher.state)
		} else {
			when.Condition = g.formula(watch.Value)
		}
		to.Whens = append(to.Whens, when)
	}
	for _, watch := range from.Everys {
		every := program.Every{OnLines: watch.Value == nil}
		if !every.OnLines {
			every.Period = g.formula(watch.Value)
		}
		every.Body = g.statements(watch.Body)
		to.Everys = append(to.Everys, every)
	}
	for _, deck := range from.Decks {
		to.Decks = append(to.Decks, program.Deck(deck))
	}
}

// Bodies returns the statements inside a statement.
func Bodies(s check.Statement) [][]check.Statement {
	switch s := s.(type) {
	case check.If:
		return [][]check.Statement{s.Then, s.Else}
	case check.Switch:
		return s.Cases
	case check.Timed:
		return [][]check.Statement{s.Body}
	case check.After:
		return [][]check.Statement{s.Body}
	}
	return nil
}

func (g *graph) bodies(from [][]check.Statement) (bodies [][]program.Statement) {
	for _, body := range from {
		bodies = append(bodies, g.statements(body))
	}
	return bodies
}

func (g *graph) statements(from []check.Statement) (statements []program.Statement) {
	for _, s := range from {
		statement := g.statement(s)
		statement.Bodies = g.bodies(Bodies(s))
		statements = append(statements, statement)
	}
	return statements
}

func (g *graph) statement(s check.Statement) program.Statement {
	switch s := s.(type) {
	case check.Assign:
		if s.Over != nil {
			return program.Statement{Kind: program.Assign, Cells: []int{s.Cell}, Formula: g.formula(s.Value, s.Over)}
		}
		return program.Statement{Kind: program.Assign, Cells: []int{s.Cell}, Formula: g.formula(s.Value)}
	case check.If:
		isElse := &check.Node{Kind: check.Apply, Unit: unit.Lookup("not"), Inputs: []*check.Node{s.Condition}}
		return program.Statement{Kind: program.Branch, Formula: g.formula(isElse)}
	case check.Switch:
		return program.Statement{Kind: program.Branch, Formula: g.formula(s.Index)}
	case check.Play:
		return program.Statement{Kind: program.Play, Event: g.project.Events[s.Event.Index], Cells: s.Cells, Formula: g.formula(s.Values...)}
	case check.Emit:
		return program.Statement{Kind: program.Emit, Name: s.Name, Formula: g.formula(s.Args...)}
	case check.After:
		return program.Statement{Kind: program.After, Formula: g.formula(s.Seconds)}
	case check.Timed:
		results := []*check.Node{s.Within}
		if s.Priority != nil {
			results = append(results, s.Priority)
		}
		return program.Statement{Kind: program.Timed, Grid: s.Grid, Name: s.Name, Formula: g.formula(results...)}
	case check.Goto:
		return program.Statement{Kind: program.Goto, Grid: s.Grid, Name: s.Fault, Formula: g.formula(s.Section, s.Bar, s.Fade)}
	case check.Finish:
		return program.Statement{Kind: program.Finish, Grid: s.Grid, Formula: g.formula(s.Within, s.Fade)}
	case check.Stop:
		if s.Now {
			return program.Statement{Kind: program.StopNow}
		}
		return program.Statement{Kind: program.Stop}
	}
	panic("compile: a statement of an unknown type")
}
