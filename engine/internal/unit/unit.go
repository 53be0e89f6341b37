// Package unit holds the built-in units: for each its signature, its help text and the kernels it calls.
package unit

import (
	"maps"
	"slices"
)

// Kind is what an input expects or a unit gives.
type Kind uint8

// The kinds.
const (
	Plain     Kind = iota // a bare number, gain or ratio; as a result, it adopts the unit that fits
	Frequency             // hertz
	Time                  // seconds
	Same                  // any unit, but one for all the Same inputs and a Same result
	Other                 // as Same, for a second set of inputs
	Any                   // any unit, not checked
	File                  // an audio file, or a choice of them
)

// Input is one argument of a unit.
type Input struct {
	Name     string
	Kind     Kind
	Optional bool
	Default  float64 // in the base unit
	// List inputs take a whole list instead of expanding over it. The lists of one call are of
	// equal length, and their items stand in line among the inputs.
	List     bool
	Constant bool // must be known when the patch is compiled
}

// Unit is a built-in function of the patch language.
type Unit struct {
	Name, Help, Example string
	Family              string // the heading that it stands under in the reference
	Inputs              []Input
	Result              Kind
	// Channels is how many signals it gives, as a list; 0 means a single one. A unit with a File
	// input gives a list of two if any of its files is stereo and PerFileChannel is set.
	Channels       int
	PerFileChannel bool
	// Eval computes a unit that has no memory, for constants and handlers. It is nil for the
	// others, which only signals can use.
	Eval func(in []float64) float64
	// Fault, if set, says what is wrong with a call, or "". An input that is not a constant is NaN.
	Fault func(in []float64) (message, hint string)
	// Build adds the unit's kernel calls to a graph, and returns its signals.
	Build func(g Graph, in []Signal) []Signal
	// Compares marks a unit that sets its first inputs against each other. A oneshot that compares
	// its age with a time lives at least that long.
	Compares bool
	// Envelope marks a unit that finishes, and that a oneshot waits for.
	Envelope bool
	// Delay marks the unit through whose first input a signal may depend on itself. Its second
	// input is its time.
	Delay bool
}

var (
	table   = map[string]*Unit{}
	ordered []*Unit
)

// family adds units to the table under one heading.
func family(heading string, units ...Unit) {
	for _, u := range units {
		u.Family = heading
		table[u.Name], ordered = &u, append(ordered, &u)
	}
}

func needs(name string, kind Kind) Input { return Input{Name: name, Kind: kind} }

func takes(name string, kind Kind, fallback float64) Input {
	return Input{Name: name, Kind: kind, Optional: true, Default: fallback}
}

func (in Input) fixed() Input {
	in.Constant = true
	return in
}

func (in Input) list() Input {
	in.List = true
	return in
}

// Lookup returns the unit with this name, or nil. Operators are units too, named by their symbols:
// + - * / % ^ < <= > >= == != and or not, with "negate" for the minus sign.
func Lookup(name string) *Unit { return table[name] }

// All returns the units, those of a family in the order of the reference.
func All() []*Unit { return ordered }

// Names returns the names of all units, in order.
func Names() []string { return slices.Sorted(maps.Keys(table)) }
