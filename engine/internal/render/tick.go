package render

import (
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// tick works out a live group's per-block values for the end of the block, if that is still to do.
func (w *worker) tick(g *group) {
	end := w.r.block + Block
	if g.ticked == end {
		return
	}
	w.retouch(g)
	w.refresh(g, end)
	w.compute(g, kernel.Slope)
	if g.uneven {
		g.fill(program.RowFrames, Block)
		g.uneven = false
	}
}

// retouch passes on what has jumped in a group's rows, without moving its time on.
func (w *worker) retouch(g *group) {
	if g.touched {
		g.touched, g.retune = false, max(g.retune, 1)
		w.compute(g, kernel.Jump)
	}
}

// skip moves a virtual group on. What has just been triggered gets its first frame exactly.
func (w *worker) skip(g *group, frames Frame) {
	if g.done = w.r.now; g.active == 0 {
		return
	}
	touched := g.touched
	w.retouch(g)
	w.refresh(g, w.r.now)
	if touched && frames > 1 {
		w.leap(g, 1)
		frames--
	}
	w.leap(g, frames)
}

func (w *worker) leap(g *group, frames Frame) {
	g.fill(program.RowFrames, float32(frames))
	w.compute(g, kernel.None)
	w.begin(g, 0, 1)
	w.run(g.event.Skip)
}

// refresh writes the rows of the lanes whose cells, globals or listener have moved.
func (w *worker) refresh(g *group, frame Frame) {
	r, e := w.r, g.event
	due, placing := g.restless, g.mode == live || e.Reads&program.ReadsDistance != 0
	earMoved := placing && r.listener.until > g.ticked
	if earMoved || len(e.GlobalRows) > 0 && e.stage.globalsUntil > g.ticked {
		due = g.active
	}
	for lane := range due.each() {
		in := g.voices[lane]
		if in.source != nil {
			continue
		}
		if r.writeCells(in, frame) {
			g.retune = 2
		}
		if placing && (g.restless>>lane&1 != 0 || earMoved && in.placed) {
			if g.relevel = 2; r.writePlace(in, frame) {
				g.retune = 2
			}
		}
		if in.restlessUntil <= frame {
			g.restless &^= 1 << lane
		}
	}
	if e.Reads&program.ReadsAge != 0 {
		for lane := range g.active.each() {
			g.rows[program.RowAge][lane] = r.age(g.voices[lane], frame)
		}
	}
	g.ticked = frame
}

// compute runs the stages that are due, and then the given kernel on each of their ramps.
func (w *worker) compute(g *group, ramps kernel.ID) {
	e, shape := g.event, kernel.ShapeFor(g.count)
	if g.retune > 0 {
		w.stage(g, &e.Tuning, shape, ramps)
	}
	if g.sloped = g.retune > 0 || g.relevel > 0; g.sloped {
		w.stage(g, &e.Levels, shape, ramps)
	}
	if len(e.Running.Ops)+len(e.Running.Ramps) > 0 {
		w.stage(g, &e.Running, shape, ramps)
	}
	if ramps != kernel.Jump {
		g.retune, g.relevel = max(g.retune, 1)-1, max(g.relevel, 1)-1
	}
}

func (w *worker) stage(g *group, stage *program.Stage, shape kernel.Shape, ramps kernel.ID) {
	rows := unsafe.Pointer(&g.rows[0])
	w.args.Frames = 1
	for i := range stage.Ops {
		op := &stage.Ops[i]
		if op.Kind != program.Pure {
			if ramps == kernel.Jump {
				continue // it moves time on
			}
			w.args.State = &g.rows[op.Index]
		}
		for j, ref := range op.Refs[:op.Ins+op.Outs] {
			w.args.Operands[j].Data = rowAt(rows, ref) // with one frame, the strides do not matter
		}
		w.kernels.Kernels[op.Kernel][shape](&w.args)
	}
	if ramps == kernel.None {
		return
	}
	for _, ramp := range stage.Ramps {
		w.args.State, w.args.Operands[0] = &g.rows[ramp.State], kernel.Flat(&g.rows[ramp.Value])
		w.kernels.Kernels[ramps][shape](&w.args)
	}
}
