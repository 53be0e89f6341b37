package authoring

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"burble/engine/internal/check"
	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

// Node is one box of a signal graph: a call, an operator or a value, as it is written. A call that a
// list repeats is one node with several channels, and so is a built-in def with all that is inside it.
// The project's own defs are drawn out at each call.
type Node struct {
	Kind     string   `json:"kind"`  // unit, operator, param, source or output
	Label    string   `json:"label"` // such as "lowpass", "*", "rpm", "gate", "out" or "send hall"
	Name     string   `json:"name"`  // of the signal, or ""
	Audio    bool     `json:"audio"` // it changes with every frame, and not only once a block
	Channels int      `json:"channels"`
	Location Location `json:"-"`
	Inputs   []Input  `json:"inputs"`
}

// Input is a wire into a node, or a constant.
type Input struct {
	Name  string `json:"name"`
	Node  *int   `json:"node,omitempty"`  // an index into the graph, or nil for a constant
	Value string `json:"value,omitempty"` // of a constant
}

// Graph returns the nodes that an event's sound depends on, with its outputs first. Feedback makes cycles.
func (b *Blueprint) Graph(event string) ([]Node, error) {
	e, _, err := b.find(event)
	if err != nil {
		return nil, err
	}
	nodes := []Node{}
	for _, box := range b.draw(e) {
		box.Channels = len(box.signals)
		nodes = append(nodes, box.Node)
	}
	return nodes, nil
}

// box is a Node with the checker's nodes that leave it.
type box struct {
	Node
	index     int
	signals   []*check.Node
	constants map[string][]*check.Node // by the name of the input
}

// origin is the written thing that a checker's node is part of.
type origin struct {
	pos    diag.Pos
	within *check.Expansion
	kind   check.NodeKind // of a source, and else Constant
}

type drawing struct {
	*Blueprint
	event   *check.Event
	boxes   []*box
	byPlace map[origin]*box
	seen    map[*check.Node]bool
	audio   map[*check.Node]bool
}

func (b *Blueprint) draw(e *check.Event) []*box {
	d := &drawing{Blueprint: b, event: e, byPlace: map[origin]*box{}, seen: map[*check.Node]bool{}, audio: map[*check.Node]bool{}}
	if len(e.Out) == 0 {
		return nil
	}
	outputs := []*box{d.add("output", "out", e.Pos)}
	for _, send := range e.Sends {
		outputs = append(outputs, d.add("output", "send "+b.checked.Buses[send.Bus].Name, send.Level.Pos))
	}
	for _, output := range outputs {
		output.signals = e.Out
		for _, channel := range e.Out {
			d.connect(output, "in", channel)
		}
	}
	for i, send := range e.Sends {
		d.connect(outputs[1+i], "level", send.Level)
	}
	for _, box := range d.boxes {
		box.Audio = slices.ContainsFunc(box.signals, d.isAudio)
		for i := range box.Inputs {
			if in := &box.Inputs[i]; in.Node == nil {
				in.Value = constantsText(box.constants[in.Name])
			}
		}
	}
	return d.boxes
}

func (d *drawing) add(kind, label string, pos diag.Pos) *box {
	b := &box{Node: Node{Kind: kind, Label: label, Location: d.locate(pos), Inputs: []Input{}}, index: len(d.boxes), constants: map[string][]*check.Node{}}
	d.boxes = append(d.boxes, b)
	return b
}

func tokenAtPos(pos diag.Pos) string {
	return syntax.FirstToken(pos.Source[offsetOfRune(pos.Source, pos.Column-1):])
}

func (d *drawing) boxOf(n *check.Node) *box {
	key, kind, label := origin{pos: n.Pos, within: n.Within}, "unit", tokenAtPos(n.Pos)
	if source := d.sourceName(n); source != "" {
		key, kind, label = origin{pos: diag.Pos{File: source}, kind: n.Kind}, "source", source
		if n.Kind == check.Cell || n.Kind == check.Global {
			kind = "param"
		}
	} else if strings.IndexFunc(label, unicode.IsLetter) < 0 || label == "and" || label == "or" || label == "not" {
		kind = "operator"
	}
	if d.byPlace[key] == nil {
		d.byPlace[key] = d.add(kind, label, n.Pos)
	}
	return d.byPlace[key]
}

var sourceNames = map[check.NodeKind]string{
	check.Gate: "gate", check.Age: "age", check.Distance: "distance", check.BeatSeconds: "1beat", check.BarSeconds: "1bar",
}

// sourceName returns "" unless the node comes from outside the graph, and has a name there.
func (d *drawing) sourceName(n *check.Node) string {
	switch e := d.event; {
	case n.Kind == check.Cell:
		return e.Cells[n.Index].Name
	case n.Kind == check.Global:
		return d.checked.Globals[n.Index].Name
	case n.Kind == check.Trigger:
		return e.Commands[n.Index].Name
	case n.Kind == check.Input && e.Piece != nil:
		return "track " + e.Piece.Score.Tracks[n.Index/2].Name
	case n.Kind == check.Input:
		return "input"
	}
	return sourceNames[n.Kind]
}

// connect makes a node an input of a box.
func (d *drawing) connect(to *box, name string, n *check.Node) {
	if n.Kind == check.File && len(n.Inputs) > 0 {
		n = n.Inputs[0]
	}
	in := Input{Name: name}
	if n.Kind == check.Constant || n.Kind == check.File {
		if !slices.Contains(to.constants[name], n) {
			to.constants[name] = append(to.constants[name], n)
		}
	} else {
		from := d.boxOf(n)
		if in.Node = &from.index; !slices.Contains(from.signals, n) {
			from.signals = append(from.signals, n)
		}
		defer d.fill(from, n)
	}
	if !slices.Contains(to.Inputs, in) {
		to.Inputs = append(to.Inputs, in)
	}
}

// fill gives a box the inputs of one of its nodes.
func (d *drawing) fill(b *box, n *check.Node) {
	if d.seen[n] || d.sourceName(n) != "" {
		return
	}
	if d.seen[n] = true; b.Name == "" {
		b.Name = n.Name
	}
	if n.Within != nil && n.Within.Builtin {
		for _, argument := range n.Within.Arguments {
			for _, item := range argument.Nodes() {
				d.connect(b, argument.Name, item)
			}
		}
		return
	}
	for i, input := range n.Inputs {
		switch inside := input.Pos == n.Pos && input.Within == n.Within && d.sourceName(input) == ""; {
		case inside && input.Kind == check.Constant: // a default
		case inside:
			d.fill(b, input)
		default:
			d.connect(b, inputLabel(n, i, b.Label), input)
		}
	}
}

// inputLabel names an input of a unit that is called by its own name. Those of operators have none.
func inputLabel(n *check.Node, index int, written string) string {
	if n.Kind != check.Apply || n.Unit.Name != written || strings.IndexFunc(written, unicode.IsLetter) < 0 {
		return ""
	}
	lists := 0
	for _, input := range n.Unit.Inputs {
		if input.List {
			lists++
		}
	}
	for _, input := range n.Unit.Inputs {
		if index--; input.List {
			index -= (len(n.Inputs) - len(n.Unit.Inputs)) / lists
		}
		if index < 0 {
			return input.Name
		}
	}
	return ""
}

func (d *drawing) isAudio(n *check.Node) bool {
	if _, known := d.audio[n]; !known {
		d.audio[n] = n.Kind == check.Trigger || n.Kind == check.Input || n.Kind == check.Apply && n.Unit.Eval == nil && n.Unit.Name != "lfo"
		d.audio[n] = d.audio[n] || slices.ContainsFunc(n.Inputs, d.isAudio)
	}
	return d.audio[n]
}

func constantsText(items []*check.Node) string {
	const mostShown = 4
	var texts []string
	for _, n := range items[:min(len(items), mostShown)] {
		texts = append(texts, constantText(n))
	}
	if len(items) > mostShown {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

// constantText gives a literal as it is written, and any other constant as a number.
func constantText(n *check.Node) string {
	written := tokenAtPos(n.Pos)
	literal, _, err := quantity.Parse(written)
	switch {
	case n.Kind == check.File:
		return strconv.Quote(n.Bank.Paths[0])
	case n.Value.IsText:
		return strconv.Quote(n.Value.Text)
	case err == nil && literal == n.Value.Number:
		return written
	}
	return plainNumber(n.Value.Number, 4)
}
