package render

import "burble/engine/internal/program"

// Frame counts sample frames since the engine started. It is the engine's only clock.
type Frame int64

// Client names one namespace of instance IDs.
type Client uint32

// Verb says what an order does.
type Verb uint8

// The verbs.
const (
	Start  Verb = iota // Event with Settings; an empty ID makes it a `play`
	Set                // Settings on the Target
	Send               // Command with Args, to an instance or a bus
	Stop               // ring out, or fade at once if Now
	Pause              // an instance or a bus
	Resume             // an instance or a bus
	Leave              // fade all of Client's instances and withdraw its waiting orders
	Reload             // go over to Stage
)

// Target says what kind of thing an order's ID names.
type Target uint8

// The targets. The ID of a bus or a snapshot is its name, with no prefix.
const (
	Instance Target = iota
	Listener
	Globals
	Bus
	Snapshot // its one setting is the intensity
)

// Setting is a new value for one param. The renderer clamps it.
type Setting struct {
	// Name finds the param if the order was checked against another event than the one it meets,
	// as after a reload. With no name, Cell is one of the built-in cells.
	Name  string
	Cell  int
	Value program.Value
}

// Order is a message that has been checked.
type Order struct {
	Verb   Verb
	Target Target
	Now    bool
	Client Client
	ID     string
	// Event is the event or bus that the order was checked against; nil if the ID was not known then.
	Event    *program.Event
	Settings []Setting
	Command  string
	Args     []program.Value // as sent: the renderer fills in defaults
	Stage    *Stage
}

// Immediately is the Frame of a batch that lands on the next block.
const Immediately Frame = -1

// Batch is a list of orders that land on one frame. The renderer owns it once it is submitted.
type Batch struct {
	Frame  Frame // one that has passed lands at once, and is counted as late
	Orders []Order
}
