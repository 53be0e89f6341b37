package render

import (
	"sync/atomic"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// Frame counts sample frames since the engine started. It is the engine's only clock.
type Frame int64

// Client names one namespace of instance IDs.
type Client uint32

// Verb says what an order does.
type Verb uint8

// The verbs.
const (
	Start     Verb = iota // Event with Settings; an empty ID makes it a `play`
	Set                   // Settings on the Target
	Send                  // Command with Args, to an instance or a bus
	Stop                  // ring out, or fade at once if Now
	Pause                 // an instance or a bus
	Resume                // an instance or a bus
	Leave                 // fade all of Client's instances and withdraw its waiting orders
	Reload                // go over to Stage
	Cue                   // only notify, with Tag. Without At it does so at once.
	Cancel                // withdraw all of Client's orders with this Tag that wait for a line; there may be none
	Foresee               // replace Client's Foresight. Leave ends it.
	Subscribe             // replace Client's Subscription with this Tag, or with none end it. Leave ends them all.
	Budget                // render no more than Voices, or with 0 as many as the project allows
	Fade                  // fade the output to silence for good, from the start of this block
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
	Settings []Setting // a Start that may wait has room to spare, for those that come meanwhile
	Command  string
	Args     []program.Value // as sent: the renderer fills in defaults
	Stage    *Stage
	Voices   int

	At           *Timing // makes a Start, Set, Send, Stop, Pause, Resume, Cue or Cancel wait for the music
	Tag          string  // of a Cue or a Cancel
	Foresight    *Foresight
	Subscription *Subscription

	paused bool // a Start that was paused while it waited
}

// Timing makes an order wait, from the frame of its batch, for the next line of a grid. The order is
// answered at once with Scheduled, or with Dropped or Lapsed; it lands on its line ahead of the notes there.
//
// The grid is that of the piece that Clock names. Failing that it is that of the piece which the
// order's own ID is or follows, else of the newest piece, else 120 in 4/4 from frame 0. If that piece
// ends the order follows the next in this list, and while it is paused the order waits.
type Timing struct {
	Grid music.Grid
	// Within is the longest wait in seconds, and +Inf for any. It is applied when the order arrives
	// and when it is outranked, but not when the tempo changes.
	Within float64
	// Only one Ranked order can have a line of a piece: that with the highest Priority, or of
	// equals the first. The others move on to their next line, if Within allows.
	Ranked   bool
	Priority float64
	Clock    string // the ID of one of Client's instances, or empty
	Tag      string // lets a Cancel withdraw it. A Cue goes by Order.Tag.
}

// Foresight asks for Beat and Section notices ahead of time, as well as those that come on time.
type Foresight struct {
	Ahead    float64 // seconds of rendered time, up to MaxAhead; 0 ends it
	Beats    bool    // every beat
	Bars     bool    // the first beat of each bar
	Sections bool
	Everyone bool // of other clients' pieces too
}

// Limits of the game pulse.
const (
	MaxAhead      = 10               // seconds; and no more than 128 beats and sections of one piece
	MaxForeseeing = 64               // clients; one more gets a Failed notice
	MaxTimed      = 1024             // orders and handlers that wait for a line; one more is dropped
	MaxTimedOfOne = MaxTimed * 3 / 4 // orders of one client among those
	MaxRanked     = 64               // of all of them, those that have a priority
	MaxPieces     = 128              // instances that have a clock of their own; one more is dropped
)

// Immediately is the Frame of a batch that lands on the next block.
const Immediately Frame = -1

// Batch is a list of orders that land on one frame. The renderer owns it once it is submitted.
type Batch struct {
	Frame      Frame // one that has passed lands at once, and is counted as late
	Orders     []Order
	Transcript string        // stands for the orders in the Journal
	Waiting    *atomic.Int64 // if not nil, it goes down by the number of orders when they land
	Landed     atomic.Bool   // set once the renderer has done with it, unless an order in it waits for the music
}
