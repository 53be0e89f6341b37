package compile

import (
	"fmt"
	"slices"

	"burble/engine/internal/check"
	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

var stepKinds = map[check.NodeKind]program.StepKind{
	check.Constant: program.StepLiteral, check.Cell: program.StepCell, check.Global: program.StepGlobal,
	check.Argument: program.StepArgument, check.Gate: program.StepGate, check.Age: program.StepAge,
	check.Distance: program.StepDistance, check.BeatSeconds: program.StepBeatSeconds,
	check.BarSeconds: program.StepBarSeconds, check.Apply: program.StepApply, check.Select: program.StepSelect,
	check.SameText: program.StepSameText, check.File: program.StepFile, check.Random: program.StepRandom,
	check.Reading: program.StepReading, check.Choose: program.StepChoose, check.Shuffle: program.StepShuffle,
}

// runs reports whether only the graph can compute a node.
func runs(n *check.Node) bool {
	_, hasStep := stepKinds[n.Kind]
	return !hasStep || n.Kind == check.Apply && n.Unit.Eval == nil
}

func followsSignals(n *check.Node, seen map[*check.Node]bool) bool {
	if seen[n] {
		return false
	}
	seen[n] = true
	return runs(n) || slices.ContainsFunc(n.Inputs, func(in *check.Node) bool { return followsSignals(in, seen) })
}

// formula compiles nodes for the scalar interpreter.
func (g *graph) formula(results ...*check.Node) (f program.Formula) {
	indexes := map[*check.Node]int32{}
	var visit func(n *check.Node) int32
	visit = func(n *check.Node) int32 {
		if index, known := indexes[n]; known {
			return index
		}
		step := program.Step{Kind: stepKinds[n.Kind], Index: n.Index, Value: n.Value}
		if runs(n) {
			step.Kind, step.Index = program.StepTap, int(g.tap(g.signal(n)))
			f.Reads |= program.ReadsSignals
		} else {
			g.note(n)
			f.Reads |= readsOf[n.Kind]
			if n.Kind == check.Reading {
				f.Reads |= program.Reading(n.Index).Reads()
			}
			for _, input := range n.Inputs {
				step.Inputs = append(step.Inputs, visit(input))
			}
		}
		if step.Kind == program.StepApply {
			step.Eval = n.Unit.Eval
		} else if step.Kind == program.StepFile {
			step.Bank = g.bank(n)
		}
		indexes[n], f.Steps = int32(len(f.Steps)), append(f.Steps, step)
		return indexes[n]
	}
	for _, n := range results {
		f.Results = append(f.Results, visit(n))
	}
	g.event.Reads |= f.Reads
	g.countSteps(len(f.Steps))
	return f
}

// countSteps gives up on the project at a formula that is too long, or one too many.
func (g *graph) countSteps(steps int) {
	var message string
	switch g.steps += steps; {
	case steps > program.MaxSteps:
		message = fmt.Sprintf("one step of a handler of `%s` takes %d operations and numbers, and the limit is %d", g.event.Name, steps, program.MaxSteps)
	case g.steps > diag.MaxFormulaSteps:
		message = fmt.Sprintf("with `%s`, the project's handlers take more than the limit of %d operations", g.event.Name, diag.MaxFormulaSteps)
	default:
		return
	}
	g.problems.Add(g.checked.Pos, message, "use shorter lists, and keep a long calculation in a `var`")
	panic(overLimit{})
}

// tap returns a row that holds a signal's latest value.
func (g *graph) tap(s unit.Signal) program.Ref {
	v := g.values[s]
	if v.rate != perSample {
		if v.op != nil {
			g.roots, v.op.tapped = append(g.roots, v.op), true
		}
		return g.rowOf(s)
	}
	i := slices.IndexFunc(g.roots, func(o *op) bool { return o.kind == program.Keep && o.in[0] == s })
	if i < 0 {
		i, g.roots = len(g.roots), append(g.roots, g.finish(&op{kind: program.Keep, in: []unit.Signal{s}, state: newRows(1)}, 0, false))
	}
	return g.place(g.roots[i].state)
}
