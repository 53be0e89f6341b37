package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/program"
)

// Function documents a built-in function that works on whole lists, draws at random or reads the music. These are
// part of the language, so they are not in the table of units.
type Function struct {
	Name, Signature, Help, Example string
	params                         []parameter
}

// Functions lists them for the reference.
var Functions = []Function{
	{
		"sum", "sum(list)", "Adds up the items of a list. Stereo pairs add up to a stereo pair.",
		"sine(110Hz * [1, 2, 3]).sum()", []parameter{{"list", false}},
	},
	{
		"mean", "mean(list)", "The average of the items of a list.",
		"saw(110Hz * [0.99, 1, 1.01]).mean()", []parameter{{"list", false}},
	},
	{
		"count", "count(list)", "How many items a list has. A single value counts as 1.",
		"sine(110Hz * count([1, 2, 3]))", []parameter{{"list", false}},
	},
	{
		"random", "random(low, high)",
		"A number drawn evenly from `low` to `high`; `random(high)` starts at 0, and `random()` is from 0 to 1. " +
			"A handler draws each time it runs, and a signal once for each instance.",
		"sine(440Hz * random(-1st, 1st))", []parameter{{"low", true}, {"high", true}},
	},
	{
		"choose", "choose(list, weights: [...])",
		"One item of a list, drawn as `random` draws. An item with twice the weight comes twice as often.",
		"sine(choose([C4, E4, G4], weights: [2, 1, 1]))", []parameter{{"list", false}, {"weights", true}},
	},
	{
		"shuffle", "shuffle(list)",
		"The items of a list in random order, each once before any comes again, and never the same twice in a row.",
		"sine(shuffle([C4, E4, G4]))", []parameter{{"list", false}},
	},
	{
		"in_key", "in_key(freq)", "The note of the music's scale that is nearest to a frequency, in any octave.",
		"sine(in_key(random(400Hz, 900Hz)))", []parameter{{"freq", false}},
	},
	{
		"in_chord", "in_chord(freq)", "The note of the music's present chord that is nearest to a frequency, in any octave.",
		"sine(in_chord(random(400Hz, 900Hz)))", []parameter{{"freq", false}},
	},
	{
		"band", "band(name)", "The level of a band of the song that is playing, as a gain: `\"low\"`, `\"mid\"`, `\"high\"` or one of its own. It is 0 with no song.",
		`sine(110Hz) * (0.5 - band("low"))`, []parameter{{"name", false}},
	},
}

func functionNamed(name string) *Function {
	if i := slices.IndexFunc(Functions, func(f Function) bool { return f.Name == name }); i >= 0 {
		return &Functions[i]
	}
	return nil
}

func (b *builder) callFunction(at site, name string, args []argument) value {
	if name == "random" {
		return b.random(at, args[0], args[1])
	}
	if name == "in_key" || name == "in_chord" {
		return b.inTune(at, name, args[0])
	}
	if name == "band" {
		return b.band(at, args[0])
	}
	list := args[0]
	if list.isBroken() {
		return broken
	}
	items := list.asList()
	switch name {
	case "count":
		return b.constant(at, float64(len(items)))
	case "sum", "mean":
		return b.sum(at, b.need(list.site, list.value, bare, "an item of `"+name+"`").asList(), name == "mean")
	}
	index := b.drawIndex(at, name, len(items), args)
	if index == nil {
		return broken
	}
	return b.pick(at, index, items, "`"+name+"`")
}

func (b *builder) sum(at site, items []value, mean bool) value {
	return b.expand(at, items, func(terms []value) value {
		total := terms[0]
		for _, term := range terms[1:] {
			if total = b.binary(at, "+", total, term); total.isBroken() {
				return broken
			}
		}
		if mean && len(terms) > 1 {
			total.node = b.operate(at, "*", total.node, b.constant(at, 1/float64(len(terms))).node)
		}
		return total
	})
}

func (b *builder) random(at site, low, high argument) value {
	if !high.given() {
		low, high = high, low
	}
	ends := []value{b.constant(at, 0), b.constant(at, 1)}
	for i, end := range []argument{low, high} {
		if end.given() {
			ends[i] = b.need(end.site, end.value, bare, "a bound of `random`")
		}
	}
	return b.expand(at, ends, func(ends []value) value {
		shared, ok := b.agree(at, ends[0], ends[1], "`random`")
		if !ok {
			return broken
		}
		return number(b.draw(at, b.node(at, Random, ends[0].node, ends[1].node)), shared)
	})
}

// drawIndex makes the draw of a `choose` or a `shuffle` among count options. It is nil after an error.
func (b *builder) drawIndex(at site, name string, count int, args []argument) *Node {
	if name == "shuffle" {
		if count > MaxDeck {
			b.fail(at, fmt.Sprintf("`shuffle` takes at most %d items, not %d", MaxDeck, count), "use `choose` for a longer list")
			return nil
		}
		n := b.node(at, Shuffle)
		n.Index = len(b.event.Decks)
		shared := at.once || !at.handler && at.redraws == nil
		b.event.Decks = append(b.event.Decks, Deck{Size: count, Shared: shared})
		return b.draw(at, n)
	}
	b.spend(at, count)
	weights := slices.Repeat([]*Node{b.constant(at, 1).node}, count)
	if given := args[1]; given.given() {
		if weights = b.weights(given, count); weights == nil {
			return nil
		}
	}
	return b.draw(at, b.node(at, Choose, weights...))
}

func (b *builder) weights(given argument, count int) (weights []*Node) {
	list := b.need(given.site, given.value, plain, "a weight")
	if list.isBroken() {
		return nil
	}
	if len(list.items) != count || list.count != count {
		b.fail(given.site, fmt.Sprintf("`weights` must be a list of %d numbers", count), "give one weight for each item")
		return nil
	}
	possible := false
	for _, weight := range list.items {
		if weight.isConstant() && weight.node.Value.Number < 0 {
			b.fail(given.site, "a weight cannot be negative", "write 0 for an item that should never come")
			return nil
		}
		possible = possible || !weight.isConstant() || weight.node.Value.Number > 0
		weights = append(weights, weight.node)
	}
	if !possible {
		b.fail(given.site, "the weights are all 0", "give at least one item a weight above 0")
		return nil
	}
	return weights
}

// draw returns a random node as it is in a handler. A signal reads it from a cell that Init fills.
func (b *builder) draw(at site, n *Node) *Node {
	if at.handler {
		return n
	}
	fill := Assign{Cell: len(b.event.Cells), Value: n}
	b.event.Cells = append(b.event.Cells, newVar("", ""))
	b.event.Init = append(b.event.Init, fill)
	if at.redraws != nil {
		*at.redraws = append(*at.redraws, fill)
	}
	return b.source(at, Cell, fill.Cell)
}

func newVar(name, doc string) program.Cell {
	return program.Cell{Name: name, Doc: oneLine(doc), Min: math.Inf(-1), Max: math.Inf(1)}
}
