// Package jit joins the kernel calls of a graph into x86 machine code, from the same descriptions
// as the kernels. Signals then stay in registers between units, and recursions overlap. The code
// gives the same bits as the calls, so the renderer may go from one to the other at any time.
package jit

import (
	"errors"
	"runtime"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// mostOps bounds the work of compiling. A graph beyond it goes on as calls.
const mostOps = 4000

var errTooBig = errors.New("the graph is too big to join")

// Target is what code is made for.
type Target struct {
	Shape kernel.Shape // Single for a voice that is alone
	Lanes int          // of a vector: 8, or 16 with EVEX
	EVEX  bool         // the encoding of AVX-512, which has twice the registers
}

// Entry is where a piece of code begins, or 0 for none.
type Entry uintptr

// Code is a graph for one target. Its entries hold for as long as it is reachable.
type Code struct {
	// Signals takes the place of the graph's. The Index of a Joined op is one of Loops.
	program.Signals
	Loops []Entry
	// Advance runs a stage and the slopes of its ramps. Retouch passes a jump through it.
	Advance, Retouch [program.Stages]Entry
	// Leap is SkipRunning and then Skip, unless those play samples.
	Leap, SkipTuning Entry
}

// Context is what code works on. It is fastest at the start of a cache line.
type Context struct {
	scratch    [scratchVectors][16]float32
	Rows, Ears *kernel.Row
	Wires      unsafe.Pointer  // the graph's first
	Slots      *kernel.Operand // where each signal is; a loop sets those of its outputs
	Frames     int
	Time       float32 // the first frame, counted from the end of the block
	strides    [len(pointerRegisters)]uintptr
	_          [24]byte
}

const scratchVectors = 512

// Compile fails if the graph is too big, or the system lets no program make code.
func Compile(g *program.Graph, target Target) (*Code, error) {
	count := len(g.Audio) + len(g.Skip)
	for _, stage := range g.Stages {
		count += len(stage.Ops)
	}
	if count > mostOps {
		return nil, errTooBig
	}
	u := &unit{Target: target, graph: g, code: &Code{}}
	u.signals()
	for i, stage := range g.Stages {
		u.onRows(&u.code.Advance[i], stage.Ops, stage.Ramps, kernel.Slope)
		u.onRows(&u.code.Retouch[i], stage.Ops, stage.Ramps, kernel.Jump)
	}
	u.skipping()
	if u.failure != nil {
		return nil, u.failure
	}
	memory, err := executable(u.link())
	if err != nil {
		return nil, err
	}
	for entry, offset := range u.entries {
		*entry = Entry(uintptr(unsafe.Pointer(&memory[offset])))
	}
	runtime.AddCleanup(u.code, release, memory)
	return u.code, nil
}

// unit is a graph on its way to code.
type unit struct {
	Target
	assembler
	graph   *program.Graph
	code    *Code
	entries map[*Entry]int // offsets in the text
	spare   []value
	failure error
}

// enter starts a function.
func (u *unit) enter(entry *Entry) {
	if u.align(); u.entries == nil {
		u.entries = map[*Entry]int{}
	}
	u.entries[entry] = len(u.text)
}
