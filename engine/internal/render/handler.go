package render

import (
	"math"

	"burble/engine/internal/program"
)

// mostPasses bounds how long `when`s may go on setting each other off on one frame.
const mostPasses = 8

type arguments [program.MaxArguments]program.Value

// context is one run of a handler.
type context struct {
	in      *instance
	stage   *Stage // whose globals it reads
	args    *arguments
	voice   voice // what its children are, if it plays a note
	initial bool  // it gives vars their first values, so it leaves those that were set before a reload
	// A `stop` waits for the end of the handler, so that the rest of it still runs.
	stops, stopsNow bool
}

func (r *Renderer) handle(c context, body []program.Statement) {
	if r.run(&c, body); c.stops {
		r.stop(c.in, c.stopsNow)
	}
	r.react(c.in)
}

func (r *Renderer) run(c *context, body []program.Statement) {
	for i := 0; i < len(body) && !c.in.dying; i++ {
		s := &body[i]
		r.evaluate(c, &s.Formula)
		for _, result := range s.Formula.Results {
			if x := r.registers[result].Number; !(math.Abs(x) <= math.MaxFloat32) {
				r.blowUp(c.in)
				return
			}
		}
		r.perform(c, s)
	}
}

// result is a value of the formula that was evaluated last.
func (r *Renderer) result(f *program.Formula, index int) program.Value {
	return r.registers[f.Results[index]]
}

func (r *Renderer) perform(c *context, s *program.Statement) {
	in, f := c.in, &s.Formula
	switch s.Kind {
	case program.Assign:
		index, v, frames := s.Cells[0], r.result(f, 0), smoothly
		if len(f.Results) > 1 {
			frames = r.frames(r.result(f, 1).Number)
		}
		switch {
		case !suits(&in.event.Cells[index], v):
			r.fail(in, "this value does not suit", in.event.Cells[index].Name, v)
		case !c.initial:
			r.assign(in, index, v, frames)
		case !in.cells[index].given:
			r.assign(in, index, v, 0)
			in.cells[index].given = false
		}
	case program.Branch:
		r.run(c, s.Bodies[pick(r.result(f, 0).Number, len(s.Bodies))])
	case program.Play:
		if child := r.conceiveChild(in, s.Event); child != nil {
			r.passValues(child, s)
			r.enrol(child, &c.voice)
			r.launch(child)
		}
	case program.Emit:
		n := in.notice(Emitted)
		n.Name, n.NArgs = s.Name, len(f.Results)
		for i := range f.Results {
			n.Args[i] = r.result(f, i)
		}
		r.notify(&n)
	case program.Stop, program.StopNow:
		c.stops, c.stopsNow = true, c.stopsNow || s.Kind == program.StopNow
	case program.Timed:
		if !r.runsAway(in) {
			r.postponeStep(c, s)
		}
	case program.Goto, program.Finish:
		r.request(in, s)
	case program.After:
		if !r.runsAway(in) {
			r.after(c, r.frames(r.result(f, 0).Number), s)
		}
	}
}

// passValues gives a child the params that a `play` names.
func (r *Renderer) passValues(child *instance, s *program.Statement) {
	for i, index := range s.Cells {
		name, v := s.Event.Cells[index].Name, r.result(&s.Formula, i)
		if child.event.Event != s.Event && index >= program.BuiltinCells { // a reload has changed it
			index = child.event.Cells.Param(name)
		}
		if index >= 0 && suits(&child.event.Cells[index], v) {
			r.assign(child, index, v, smoothly)
		} else {
			r.fail(child, "this value does not suit the param", name, v)
		}
	}
}

// react lets all that watches an instance's cells see them.
func (r *Renderer) react(in *instance) {
	if r.nudge(in); !in.event.watches || in.reacting || in.source != nil {
		return
	}
	in.reacting = true
	for pass, fired := 0, true; fired && pass < mostPasses; pass++ {
		fired = false
		for i := 0; i < len(in.event.Whens) && !in.dying; i++ {
			if r.hasRisen(in, i) {
				fired = true
				r.handle(context{in: in, stage: in.event.stage}, in.event.Whens[i].Body)
			}
		}
	}
	in.reacting = false
	r.derive(in)
}

func (r *Renderer) hasRisen(in *instance, index int) (risen bool) {
	when := &in.event.Whens[index]
	if when.Risen == 0 {
		holds := r.number(in, &when.Condition) != 0
		risen, in.conditions[index] = holds && !in.conditions[index], holds
	} else if r.restOfBlock() == 0 { // within a block, what has been rendered depends on the neighbours
		risen, *in.row(when.Risen) = math.Float32bits(*in.row(when.Risen)) != 0, 0
	}
	return risen
}

// derive updates the rows that only formulas can compute.
func (r *Renderer) derive(in *instance) {
	for i := range in.event.Derived {
		derived := &in.event.Derived[i]
		x := float32(r.number(in, &derived.Formula))
		if x == *in.row(derived.Row) {
			continue
		}
		if last := &derived.Formula.Steps[len(derived.Formula.Steps)-1]; last.Kind == program.StepFile && x < 0 {
			r.fail(in, "there is no file for this key", "", r.registers[last.Inputs[0]])
		}
		r.touch(in)
		*in.row(derived.Row) = x
	}
}

// mayHaveChanged reports whether what an instance watches may have moved by itself since it was last polled.
func (r *Renderer) mayHaveChanged(in *instance) bool { return r.mayHaveMoved(in, in.event.watched) }

// mayHaveMoved is the same for formulas that read an instance's cells and some other things.
func (r *Renderer) mayHaveMoved(in *instance, reads program.Reads) bool {
	since := r.now - slowBlocks*Block
	return reads&(program.ReadsAge|program.ReadsSignals|program.ReadsSong) != 0 || in.restlessUntil() > since ||
		reads&program.ReadsGlobals != 0 && in.event.stage.globalsUntil > since ||
		reads&program.ReadsDistance != 0 && r.listener.until > since
}

// reactAll tells a change to every instance that watches such a thing.
func (r *Renderer) reactAll(to program.Reads) {
	if r.stage.watched&to == 0 {
		return
	}
	for _, instances := range [...][]*instance{r.stage.buses, r.all} {
		for _, in := range instances {
			if in.event.watched&to != 0 && in.group != nil {
				r.react(in)
			}
		}
	}
}
