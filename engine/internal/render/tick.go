package render

import (
	"math/bits"
	"time"

	"burble/engine/internal/jit"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// stages has a bit for each of a graph's stages.
type stages uint8

// The stages that have to run after each kind of change.
const (
	afterLevel  stages = 1 << program.StageLevels
	afterMove          = afterLevel | 1<<program.StagePlace
	afterFlight        = afterMove | 1<<program.StagePitch // a move that changes the Doppler shift, or a distance that is read
	afterCell          = afterLevel | 1<<program.StageTuning | 1<<program.StagePitch
	always      stages = 1 << program.StageRunning
	allStages   stages = 1<<program.Stages - 1
)

// tick works out a live group's per-block values for the end of the block, if that is still to do.
func (w *worker) tick(g *group) {
	end := w.r.block + Block
	if g.ticked == end {
		return
	}
	w.retouch(g)
	due := w.refresh(g, end) | g.event.running
	if due|g.sloped != 0 {
		w.compute(g, due, due|g.sloped, kernel.Slope) // the ramps of a stage that has come to rest must be stopped
	}
	if g.sloped = due; g.uneven {
		g.fill(program.RowFrames, Block)
		g.uneven = false
	}
}

// retouch passes on what has jumped in a group's rows, without moving its time on.
func (w *worker) retouch(g *group) {
	if g.jumped != 0 {
		w.compute(g, g.jumped, g.jumped, kernel.Jump)
		g.jumped, g.sloped = 0, g.sloped|g.jumped
	}
}

// skip moves a virtual group on. What has just been triggered gets its first frame exactly.
func (w *worker) skip(g *group, frames Frame) {
	if g.done = w.r.now; g.active == 0 {
		return
	}
	if w.r.timed {
		defer g.event.expense.charge(time.Now())
	}
	w.begin(g, 0, 1)
	if (g.jumped|w.refresh(g, w.r.now))&(1<<program.StageTuning) != 0 {
		if w.code.SkipTuning != 0 {
			jit.Run(w.code.SkipTuning, &w.context)
		} else {
			w.stage(g, g.event.SkipTuning, true)
		}
	}
	if g.jumped != 0 || g.triggered {
		if g.jumped, g.triggered, g.touchedAt = 0, false, w.r.now; frames > 1 {
			w.leap(g, 1)
			frames--
		}
	}
	w.leap(g, frames)
}

// mayDoze reports whether a virtual group can wait for a longer skip: nothing in it is about to end,
// is watched or has lately changed. The wait is short enough to keep a stream's pages ready.
func (g *group) mayDoze(now Frame, rate float64) bool {
	const settling, longestDoze = 2, 0.2 // seconds
	return g.ending == 0 && !g.event.watches && g.jumped == 0 && !g.triggered &&
		float64(now-g.touchedAt) > settling*rate && float64(now-g.done) < longestDoze*rate
}

func (w *worker) leap(g *group, frames Frame) {
	if g.fill(program.RowFrames, float32(frames)); w.code.Leap != 0 {
		jit.Run(w.code.Leap, &w.context)
		return
	}
	w.stage(g, g.event.SkipRunning, true)
	w.run(g.event.Skip)
}

// refresh writes the rows of the lanes that are gliding, and returns the stages that are then due.
func (w *worker) refresh(g *group, frame Frame) (due stages) {
	r, e := w.r, g.event
	var rewritten, reposed lanes
	if len(e.GlobalRows) > 0 && e.stage.globalsUntil > g.ticked {
		rewritten = g.active
	}
	if g.mode == live && g.placed != 0 && r.listener.until > g.ticked {
		if due = afterMove; e.Cone != nil || e.Air != 0 {
			reposed = g.placed
		}
	}
	stirred := g.restless | rewritten | reposed
	g.restless, g.coasting = g.restless|g.coasting&stirred, g.coasting&^stirred
	if g.coasting != 0 {
		g.coast(frame)
		due |= afterMove
	}
	for lane := range stirred.each() {
		in := g.voices[lane]
		if g.origins[lane] = in.origin; in.source != nil {
			continue
		}
		if (in.cellsUntil > g.ticked || rewritten != 0) && r.writeCells(in, frame) {
			due |= afterCell
		}
		if reposed>>lane&1 != 0 {
			r.writePose(in, frame)
		}
		if in.poseUntil > g.ticked && g.mode == live {
			due |= r.glidePose(in, frame)
		}
		if in.restlessUntil() <= frame {
			g.restless, in.posed = g.restless&^(1<<lane), 0
		} else if g.mode == live && in.cellsUntil <= frame && in.onlyMoves() {
			in.beginCoasting()
		}
	}
	if due&afterMove == afterMove && (g.flying != 0 || r.listener.flying || e.Reads&program.ReadsDistance != 0) {
		due |= afterFlight
	}
	if e.Reads&program.ReadsAge != 0 {
		for lane := range g.active.each() {
			g.rows[program.RowAge][lane] = r.seconds(frame - g.origins[lane])
		}
	}
	g.ticked = frame
	return due
}

// compute runs some stages, and a kernel on the ramps of those and more.
func (w *worker) compute(g *group, due, ramped stages, ramps kernel.ID) {
	shape := kernel.ShapeFor(g.count)
	w.aim(g)
	entries := &w.code.Advance
	if ramps == kernel.Jump {
		entries = &w.code.Retouch
	}
	for rest := ramped; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(uint8(rest))
		stage := &g.event.Stages[i]
		if due>>i&1 != 0 && entries[i] != 0 {
			jit.Run(entries[i], &w.context)
			continue
		}
		if due>>i&1 != 0 && len(stage.Ops) > 0 {
			w.stage(g, stage.Ops, ramps != kernel.Jump)
		}
		for _, ramp := range stage.Ramps {
			w.args.State, w.args.Operands[0] = &g.rows[ramp.State], kernel.Flat(&g.rows[ramp.Value])
			w.call(ramps, shape, 1)
		}
	}
}

// stage runs ops on rows. Those with state move time on, so they run only if it passes.
func (w *worker) stage(g *group, ops []program.Op, timePasses bool) {
	kernels, shape := &w.kernels.Kernels, kernel.ShapeFor(g.count)
	w.args.Frames = 1
	for i := range ops {
		op := &ops[i]
		if op.Kind != program.Pure {
			if !timePasses {
				continue
			}
			w.args.State = &g.rows[op.State]
		}
		w.bind(&op.Places, op.Ins+op.Outs)
		kernels[op.Kernel][shape](&w.args)
	}
}
