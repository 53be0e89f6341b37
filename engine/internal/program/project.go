// Package program is the compiler's output. A program is immutable and shared by its instances.
package program

// Project is everything that one engine can play, compiled for one sample rate.
type Project struct {
	Rate      int
	Settings  Settings
	Globals   Cells
	Events    []*Event
	Buses     []*Event // each comes before those it feeds or ducks, so master is last
	Snapshots []Snapshot
}

// Event is a compiled event or bus.
type Event struct {
	Declaration
	Index int // in Project.Events or Project.Buses
}
