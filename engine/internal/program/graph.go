package program

import (
	"burble/engine/internal/audiofile"
	"burble/engine/internal/kernel"
)

// Ref names a row of a group's state. A row holds one value for each lane, and a wire one for each
// lane and frame.
type Ref int32

// MaxRows bounds the state of an event.
const MaxRows = 1 << 16

// Place says where an operand lies: so many rows into what a slot points to.
type Place struct{ Slot, Row uint16 }

// The slots. From FirstWire on, each is a wire.
const (
	GroupRows   = iota
	EarRows     // the listener's, which all groups share
	ScratchRows // hold what only one stage reads
	FirstWire
)

// The listener's rows. Each is the first of x, y and z.
const (
	EarToOrigin Ref = 3 * iota // its position, negated
	EarRight
	EarVelocity
	EarRowCount
)

// MaxWires bounds the signals that an event holds at once.
const MaxWires = 2048

// The rows that every graph starts with. The renderer fills them.
const (
	RowMask Ref = iota // all ones in a lane that is in use
	RowGate
	RowAge
	RowPlaced // 1 if it has a position
	RowX
	RowY
	RowZ
	RowVX
	RowVY
	RowVZ
	RowNear // infinite for no roll-off
	RowFar
	RowLinear
	RowLevel // its gain, with its cone and occlusion
	RowPole  // of the filter for occlusion and air
	RowFade
	RowFadeStep
	RowPeak
	RowFrames                      // how far this block, or this skip, moves the lane's time on
	RowMuffle                      // that filter's state: two poles for each of two channels
	FixedRows = int(RowMuffle) + 4 // how many these are
)

// OpKind says how an op is run.
type OpKind uint8

// The kinds of op. Those from Delay on work on each voice's own memory, one voice at a time.
const (
	Pure       OpKind = iota // Kernel, which has no state
	Counting                 // Kernel, which counts
	Settling                 // Kernel, which settles
	Recursive                // any other Kernel
	Ramp                     // (end, slope) as a line that reaches end with the block; Index is the stage that makes it
	Input                    // channel Index of the ports
	Joined                   // the loop Index, which stands for several ops; only package jit makes these
	Keep                     // (in) leaves its latest value in the row State
	Delay                    // (in, frames) on the line Index
	DelayRead                // (frames), before the same line's DelayWrite
	DelayWrite               // (in)
	Comb                     // (in, frames, feedback, damping)
	Sample                   // (file, rate, start, restart) on the player Index
	SkipSample               // the same, moving on by RowFrames in silence
	Lookup                   // (index, position) in the tables Index
)

// Op is one step of a graph.
type Op struct {
	Kind      OpKind
	Kernel    kernel.ID
	Ins, Outs uint8
	Index     int32
	State     Ref                       // a kernel's first row of state
	Places    [kernel.MaxOperands]Place // inputs, then outputs
}

// Ramped is a per-block value that is heard as a line. State holds its last value and its slope.
type Ramped struct{ Value, State Ref }

// Stage is a list of ops that compute rows, once a block at most.
type Stage struct {
	Ops   []Op
	Ramps []Ramped
}

// The stages, in the order in which they run. Each may read the rows of those before it.
const (
	StageTuning  = iota // when a cell changes
	StagePlace          // when the instance or the listener moves
	StagePitch          // when a cell, the Doppler shift or the distance changes
	StageLevels         // when any of those or the gain does
	StageRunning        // on every block
	Stages
)

// Source is a row that holds cell or global Index.
type Source struct {
	Index int
	Row   Ref
}

// Derived is a row that depends on text or on the tempo, which only formulas can read.
type Derived struct {
	Formula Formula
	Row     Ref
}

// Line is a delay line.
type Line struct {
	Longest float32 // frames
	Damped  bool
}

// Bank is the sounds that a player picks from.
type Bank struct {
	Sounds []*audiofile.Sound
	Keys   map[Value]int
}

// Player is one use of `sample`.
type Player struct {
	Bank *Bank
	Loop bool
	// Endless says that it loops, or that an oscillator restarts it, so it is not waited for.
	Endless bool
	// StartCell is the cell that its start is, if not 0. A cell is exact to the frame an hour into
	// a file, which a row is not.
	StartCell int
}

// OwnBus is the Bus of the Mix that goes where the instance does.
const OwnBus = -1

// Mix adds the signal to a bus, with a gain for each side.
type Mix struct {
	Bus  int
	Gain [2]Place
}

// Rest is a row whose bits, without the sign, are at most Limit once an envelope has finished.
type Rest struct {
	Row   Ref
	Limit uint32
}

// Signals is the ops that run on every frame, and what is mixed from them.
type Signals struct {
	Audio []Op
	Out   []Place // none, one signal for both sides, or two
	Mixes []Mix
}

// Graph is the signals of an event, as kernel calls.
type Graph struct {
	Initial   []uint32 // each row's bits when an instance starts
	Constants []Ref    // the rows that keep them
	Wires     int

	CellRows, GlobalRows []Source
	Derived              []Derived
	Triggers             []Ref // for each command, a row to set to 1; or 0 for none
	Seeds                []Ref // rows that start with random bits

	Stages [Stages]Stage
	Signals
	// Skip moves oscillators, envelopes and samples on by RowFrames, when it is run for one frame.
	// The other two are the parts of the stages that it needs: when a cell changes, and always.
	Skip, SkipTuning, SkipRunning []Op

	Lines   []Line
	Players []Player
	Tables  [][][]float32

	Scale []Ref // per-block factors that were moved from Out into the gains of Mixes

	Rests []Rest
	// Dies says that the sound falls silent once its envelopes and samples have finished, so that
	// its tail is worth waiting for. DiesStopped says so of an instance whose gate has closed.
	Dies, DiesStopped bool
	ShortestLife      float64 // seconds: the greatest age that the patch looks out for
}
