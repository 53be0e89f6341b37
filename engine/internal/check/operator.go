package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
)

func (b *builder) operation(s *scope, e *syntax.Operation) value {
	at, symbol := site{s, e.Operator.Pos}, e.Operator.Text
	if e.Left == nil {
		return b.each(at, b.evaluate(s, e.Right), func(x value) value { return b.unary(at, symbol, x) })
	}
	return b.expand(at, []value{b.evaluate(s, e.Left), b.evaluate(s, e.Right)}, func(pair []value) value {
		if (symbol == "+" || symbol == "-") && addsRatios(e, pair[0], pair[1]) {
			return b.fail(at, fmt.Sprintf("values in %s are ratios, so `%s` does not combine them", pair[0].written, symbol),
				"multiply to add them, and divide to subtract: 7st * 5st is 12st, and -6dB * -6dB is -12dB")
		}
		return b.binary(at, symbol, pair[0], pair[1])
	})
}

// addsRatios spots `7st + 5st` and `level - 6dB`. With no literal, the sum may be a blend of two gains.
func addsRatios(e *syntax.Operation, x, y value) bool {
	_, left := e.Left.(*syntax.Number)
	_, right := e.Right.(*syntax.Number)
	return (left || right) && x.written == y.written && (x.written == quantity.Decibels || x.written == quantity.Semitones)
}

func (b *builder) unary(at site, symbol string, x value) value {
	if x = b.need(at, x, bare, "the value after `"+symbol+"`"); x.isBroken() || symbol == "+" {
		return x
	}
	if symbol == "not" {
		return number(b.operate(at, symbol, x.node), bare)
	}
	x.node = b.operate(at, "negate", x.node)
	return x
}

func (b *builder) binary(at site, symbol string, x, y value) value {
	if x.holds == holdsText || y.holds == holdsText {
		return b.compareText(at, symbol, x, y)
	}
	result := value{dimension: bare, from: x.from}
	if result.from == nil {
		result.from = y.from
	}
	switch symbol {
	case "and", "or":
	case "*":
		result.dimension = x.dimension.times(y.dimension)
	case "/":
		result.dimension = x.dimension.times(y.dimension.inverse())
	case "^":
		if b.need(at, y, plain, "a power").isBroken() {
			return broken
		}
		if x.dimension == plain {
			result.dimension = plain
		}
	default:
		if x.dimension&y.dimension == 0 {
			b.agree(at, x, y, "`"+symbol+"`")
			return broken
		}
		if !slices.Contains(logicOperators, symbol) {
			result.dimension = x.dimension & y.dimension
		}
	}
	if result.dimension == bare {
		result.from = nil
	}
	if (symbol == "/" || symbol == "%") && y.isConstant() && y.node.Value.Number == 0 {
		b.fail(at, "this divides by zero", "divide by something else, or keep it above zero with max()")
		return x
	}
	result.node = b.operate(at, symbol, x.node, y.node)
	return result
}

func (b *builder) compareText(at site, symbol string, x, y value) value {
	if x.holds != holdsText {
		x, y = y, x
	}
	switch {
	case symbol != "==" && symbol != "!=":
		return b.mismatch(at, x, "`"+symbol+"` does not work on text",
			`text can be compared with == and !=; to build a file name, write "lines/{name}.wav"`)
	case y.holds == holdsNumber:
		return b.mismatch(at, x, "text cannot be compared with "+y.String(), `compare it with text in quotes, as in surface == "stone"`)
	case !b.allowed(at, b.choicesOf(x.node), y) || !b.allowed(at, b.choicesOf(y.node), x):
		return broken
	}
	same := b.constant(at, 0).node
	if !x.isConstant() || !y.isConstant() {
		same = b.node(at, SameText, x.node, y.node)
	} else if x.node.Value == y.node.Value {
		same.Value.Number = 1
	}
	if symbol == "!=" {
		same = b.operate(at, "not", same)
	}
	return number(same, bare)
}

// choicesOf returns the only texts that a node can hold, if it reads a param with named choices.
func (b *builder) choicesOf(n *Node) []string {
	switch n.Kind {
	case Cell:
		return b.event.Cells[n.Index].Choices
	case Reading:
		if n.Index == int(program.ReadSection) && len(b.event.outline.names) > 0 {
			return b.event.outline.names
		}
	case Global:
		return b.project.Globals[n.Index].Choices
	}
	return nil
}

// allowed checks that a constant text is one of the choices, if there are any.
func (b *builder) allowed(at site, choices []string, v value) bool {
	if b.spend(at, len(choices)/16); len(choices) == 0 || !v.isConstant() || slices.Contains(choices, v.node.Value.Text) {
		return true
	}
	if at.builtinCall() != nil {
		return true // a built-in def may test for more choices than the caller offers
	}
	text := v.node.Value.Text
	b.spend(at, len(choices))
	b.fail(at, fmt.Sprintf("%q is not one of the choices", text), diag.Suggest(text, choices, "the choices are "+strings.Join(choices, ", ")))
	return false
}

func (b *builder) operate(at site, symbol string, inputs ...*Node) *Node {
	return b.apply(at, unit.Lookup(symbol), inputs)
}

// apply makes the node for one call of a unit, or a constant if it can be computed now.
func (b *builder) apply(at site, u *unit.Unit, inputs []*Node) *Node {
	if u.Fault != nil {
		known := make([]float64, len(inputs))
		for i, input := range inputs {
			if known[i] = math.NaN(); input.Kind == Constant {
				known[i] = input.Value.Number
			}
		}
		if message, hint := u.Fault(known); message != "" {
			b.fail(at, message, hint)
		}
	}
	if u.Eval == nil || slices.ContainsFunc(inputs, func(n *Node) bool { return n.Kind != Constant }) {
		n := b.node(at, Apply, inputs...)
		n.Unit = u
		return n
	}
	numbers := make([]float64, len(inputs))
	for i, input := range inputs {
		numbers[i] = input.Value.Number
	}
	n := b.node(at, Constant)
	if n.Value = program.Number(u.Eval(numbers)); !(math.Abs(n.Value.Number) <= math.MaxFloat32) {
		b.fail(at, "this gives no usable number", "it is too large, or not defined for these values")
		n.Value.Number = 1
	}
	return n
}
