// Package program is the compiler's output. A program is immutable and shared by its instances.
package program

import "burble/engine/internal/audiofile"

// Project is everything that one engine can play, compiled for one sample rate.
type Project struct {
	Rate      int
	Settings  Settings
	Globals   Cells
	Events    []*Event
	Buses     []*Event // each comes before those it feeds or ducks, so master is last
	Snapshots []Snapshot
	Sounds    []*audiofile.Sound // all that the events can play
}

// Event is a compiled event or bus.
type Event struct {
	Declaration
	Graph
	Logic
	Piece *Piece // nil unless it has music of its own
	Index int    // in Project.Events or Project.Buses
	IsBus bool
	Reads Reads
	// Layout is the same for two events that make the same sound from the same state. It holds
	// within one process.
	Layout uint64
}

// Reads says what an event or a formula depends on, beside its own cells.
type Reads uint8

// The things that can be read.
const (
	ReadsGate Reads = 1 << iota
	ReadsAge
	ReadsDistance
	ReadsGlobals
	ReadsTempo
	ReadsSignals
	ReadsMusic // a Reading
	ReadsSong  // one that moves all the time
)
