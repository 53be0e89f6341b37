package render

import (
	"sync/atomic"
	"unsafe"

	"burble/engine/internal/jit"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// warmLooks is how many times a group is seen at work before code is made for its kind.
const warmLooks = 2

// native is an event's machine code for one shape of group. Until it is there, kernels are called.
type native struct {
	code  atomic.Pointer[jit.Code]
	looks uint8
}

// natives has one for each shape, and in the place of Along one for a lone voice in the widest vectors.
type natives [kernel.Shapes]native

// codeOrder asks for some machine code.
type codeOrder struct {
	graph  *program.Graph
	target jit.Target
	into   *native
}

func (o codeOrder) fill() error {
	code, err := jit.Compile(o.graph, o.target)
	o.into.code.Store(code)
	return err
}

// nativeShape picks among a group's natives, for the kernels that the worker is using.
func (w *worker) nativeShape(g *group) kernel.Shape {
	switch {
	case g.count > 1:
		return kernel.ShapeFor(g.count)
	case w.kernels.Light != nil:
		return kernel.Along
	}
	return kernel.Single
}

// wantCode asks for a group's code, once that seems worth making.
func (r *Renderer) wantCode(g *group) {
	set, shape := r.config.Kernels, r.worker.nativeShape(g)
	n := &g.event.natives[shape]
	if n.looks > warmLooks || set.Lanes == 0 || r.config.NoJIT {
		return
	}
	if n.looks++; n.looks > warmLooks {
		target := jit.Target{Shape: max(shape, kernel.Single), Lanes: set.Lanes, EVEX: set.Light != nil}
		if shape == kernel.Single {
			target.Lanes = kernel.Vector
		}
		if !r.jobs.Push(&Job{order: codeOrder{&g.event.Graph, target, n}}) {
			n.looks--
		}
	}
}

var noCode jit.Code

// aim makes a group the one that ops and code work on.
func (w *worker) aim(g *group) {
	w.slots[program.GroupRows].Data, w.context.Rows = unsafe.Pointer(&g.rows[0]), &g.rows[0]
	if w.code, w.signals = g.event.natives[w.nativeShape(g)].code.Load(), &g.event.Signals; w.code == nil {
		w.code = &noCode
	} else {
		w.signals = &w.code.Signals
	}
}
