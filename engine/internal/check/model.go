// Package check turns parsed patches into graphs. It resolves names, expands defs and lists, and
// checks units. What it returns holds no errors, and does not depend on the sample rate.
package check

import (
	"io/fs"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

// Project is a checked project.
type Project struct {
	Settings  program.Settings
	Globals   program.Cells
	Events    []*Event
	Buses     []*Event // each comes before those it feeds or ducks, so master is last
	Snapshots []program.Snapshot
	Files     []string // its own patches and MIDI files
}

// Event is a checked event or bus.
type Event struct {
	program.Declaration
	Pos   diag.Pos
	Index int // in Project.Events or Project.Buses
	// Original is set for a library event that is the same in every project, but for its name and
	// index. All those projects have the same pointer.
	Original *Event

	Out   []*Node // none, mono or stereo; a bus always has some
	Sends []Send

	// Init runs before `on start`, once the starting params are in place. It gives vars their
	// first values, and fills the unnamed cells that stand for a `random`, `choose` or `shuffle`
	// outside a handler.
	Init     []Statement
	Handlers [][]Statement // one for each of Commands
	Whens    []Watch       // Value is the condition
	Everys   []Watch       // Value is the period in seconds
	Decks    []Deck

	Piece *Piece // nil unless it has music of its own
}

// Send feeds the sound to one more bus, after the gain.
type Send struct {
	Bus   int
	Level *Node
}

// Watch is a `when` or an `every`.
type Watch struct {
	Value *Node // nil for an `every` on a grid, whose body is one Timed
	Body  []Statement
}

// Deck is the memory of one `shuffle`. One that is drawn from only once in an instance's life (in
// Init or `on start`) is shared by the event's instances, or it could not avoid repeats.
type Deck struct {
	Size   int // at most MaxDeck
	Shared bool
}

// MaxDeck is the longest list that `shuffle` takes.
const MaxDeck = 64

// NodeKind says what a Node computes.
type NodeKind uint8

// The kinds of node. Those from Argument on stand only in statements.
const (
	Constant    NodeKind = iota // Value
	Cell                        // the event's cell Index
	Global                      // the project's global Index
	Trigger                     // 1 on the frame of the event's command Index, else 0
	Gate                        // 1 from the start to the stop
	Age                         // seconds since the start
	Distance                    // from the listener, in the project's units
	BeatSeconds                 // the length of a beat now
	BarSeconds                  // the length of a bar now
	Reading                     // the program.Reading Index
	Input                       // channel Index of what is fed to a bus, or channel Index%2 of the track Index/2
	Apply                       // Unit on Inputs, with defaults filled in and lists in line
	Channel                     // output Index of Inputs[0], an Apply that gives a list
	Select                      // Inputs[1+i] for i = Inputs[0], rounded down and clamped; numbers or text
	SameText                    // 1 if both Inputs are the same text, else 0
	File                        // the file of Bank whose key is Inputs[0], or with no input its only file
	Argument                    // argument Index of the command being handled
	Random                      // uniform between its two Inputs
	Choose                      // an index into Inputs, which are the weights
	Shuffle                     // the next index from the event's deck Index
)

// Node is one number or text in a graph: lists are gone by now. Nodes are shared, so a signal that
// is used twice is computed once. A graph has a cycle only through Inputs[0] of a delay.
type Node struct {
	Kind   NodeKind
	Pos    diag.Pos
	Value  program.Value
	Index  int
	Unit   *unit.Unit
	Inputs []*Node
	Bank   *Bank

	Name   string     // of the signal that it is, if it has one
	Within *Expansion // nil outside defs
}

// Bank is the set of audio files that one unit can play.
type Bank struct {
	FS       fs.FS
	Paths    []string          // within FS
	Keys     [][]program.Value // for each path, the values that pick it
	Channels int               // 2 if any file is stereo, else 1
}

// Statement is one step of a handler. Its nodes are computed anew each time it runs. They may
// include the event's signals, whose latest values it reads.
type Statement interface{ statement() }

// Assign sets one of the event's cells, gliding for Over seconds if that is not nil.
type Assign struct {
	Cell        int
	Value, Over *Node
}

// If runs Then when Condition is not 0.
type If struct {
	Condition  *Node
	Then, Else []Statement
}

// Switch runs the case that Index picks, as in `play shuffle([a, b])`.
type Switch struct {
	Index *Node
	Cases [][]Statement
}

// Play starts a child instance.
type Play struct {
	Event  *Event
	Cells  []int // of Event
	Values []*Node
}

// Emit tells the game.
type Emit struct {
	Name string
	Args []*Node
}

// Stop stops the instance, as the message does.
type Stop struct{ Now bool }

// After runs Body later, with the same arguments.
type After struct {
	Seconds *Node
	Body    []Statement
}

func (Assign) statement() {}
func (If) statement()     {}
func (Switch) statement() {}
func (Play) statement()   {}
func (Emit) statement()   {}
func (Stop) statement()   {}
func (After) statement()  {}
