package render

import (
	"math"

	"burble/engine/internal/program"
)

// interpreter is the memory of handlers.
type interpreter struct {
	registers    []program.Value // one for each step of a formula
	numbers      []float64
	sent         arguments // of the command that a message has sent
	timerPool    pool[timer]
	argumentPool pool[arguments]
	plays        int // by handlers, in this block
}

func newInterpreter(l Limits) interpreter {
	return interpreter{
		registers: make([]program.Value, program.MaxSteps), numbers: make([]float64, program.MaxSteps),
		timerPool: newPool[timer](l.Timers), argumentPool: newPool[arguments](l.Arguments),
	}
}

// number evaluates a formula of one result, outside a handler.
func (r *Renderer) number(in *instance, f *program.Formula) float64 {
	r.evaluate(&context{in: in, stage: in.event.stage}, f)
	return r.result(f, 0).Number
}

// evaluate fills the registers.
func (r *Renderer) evaluate(c *context, f *program.Formula) {
	in := c.in
	if f.Reads&program.ReadsSignals != 0 {
		r.catchUp(in.group)
		r.worker.retouch(in.group)
	}
	var music followed
	if f.Reads&(program.ReadsTempo|program.ReadsMusic) != 0 {
		music = r.follow(in)
	}
	for i := range f.Steps {
		s, out := &f.Steps[i], &r.registers[i]
		switch s.Kind {
		case program.StepLiteral:
			*out = s.Value
		case program.StepCell:
			if cell := &in.cells[s.Index]; cell.text != 0 {
				*out = program.Text(r.texts[cell.text])
			} else {
				*out = program.Number(cell.seen(in.clock(r.now)))
			}
		case program.StepGlobal:
			if *out = program.Number(c.stage.globals[s.Index].seen(r.now)); c.stage.project.Globals[s.Index].Default.IsText {
				*out = program.Text(c.stage.globalTexts[s.Index])
			}
		case program.StepArgument:
			*out = c.args[s.Index]
		case program.StepBeatSeconds:
			*out = program.Number(music.beatSeconds())
		case program.StepBarSeconds:
			*out = program.Number(music.barSeconds())
		case program.StepReading:
			*out = music.read(program.Reading(s.Index), s.Value.Text)
		case program.StepSelect:
			*out = r.registers[s.Inputs[1+pick(r.registers[s.Inputs[0]].Number, len(s.Inputs)-1)]]
		case program.StepSameText:
			*out = program.Number(float64(number(r.registers[s.Inputs[0]] == r.registers[s.Inputs[1]])))
		case program.StepFile:
			*out = program.Number(fileFor(s.Bank, r.registers[s.Inputs[0]]))
		default:
			numbers := r.numbers[:len(s.Inputs)]
			for j, input := range s.Inputs {
				numbers[j] = r.registers[input].Number
			}
			*out = program.Number(r.compute(in, s, numbers))
		}
	}
}

func fileFor(bank *program.Bank, key program.Value) float64 {
	key.Number = math.Round(key.Number)
	if index, found := bank.Keys[key]; found {
		return float64(index)
	}
	return -1
}

// compute gives the value of a step that works on numbers alone.
func (r *Renderer) compute(in *instance, s *program.Step, numbers []float64) float64 {
	switch s.Kind {
	case program.StepApply:
		return s.Eval(numbers)
	case program.StepTap:
		return float64(*in.row(program.Ref(s.Index)))
	case program.StepGate:
		return float64(number(!in.stopped))
	case program.StepAge:
		return float64(in.clock(r.now)) / r.rate
	case program.StepDistance:
		if !in.placed {
			return 0
		}
		return r.poseOf(in, r.now).position.minus(r.listener.vector(program.CellX, r.now)).length()
	case program.StepRandom:
		return numbers[0] + (numbers[1]-numbers[0])*in.uniform()
	case program.StepChoose:
		return float64(in.choose(numbers))
	case program.StepShuffle:
		deck := &in.decks[s.Index]
		if in.event.Decks[s.Index].Shared {
			deck = &in.event.decks[s.Index]
		}
		return float64(deck.next(in, in.event.Decks[s.Index].Size))
	}
	panic("render: a step of an unknown kind")
}
