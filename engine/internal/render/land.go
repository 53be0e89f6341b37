package render

import (
	"slices"

	"burble/engine/internal/program"
)

// land carries out an order on the present frame, or has it wait for its line.
func (r *Renderer) land(o *Order) {
	if o.At != nil {
		r.postpone(o)
	} else {
		r.carryOut(o)
	}
}

func (r *Renderer) carryOut(o *Order) {
	switch {
	case r.pulse(o):
	case o.Verb == Reload:
		r.reload(o.Stage)
	case o.Verb == Leave:
		r.leave(o.Client)
	case o.Verb == Budget:
		r.setBudget(o.Voices)
	case o.Verb == Fade:
		r.limiter.closing = true
	case o.Verb == Start:
		r.start(o)
	case o.Target == Listener:
		r.setListener(o.Settings)
	case o.Target == Globals:
		r.setGlobals(o.Settings)
	case o.Target == Snapshot:
		r.setSnapshot(o.ID, o.Settings)
	default:
		r.address(o)
	}
}

// address carries out an order to an instance or a bus.
func (r *Renderer) address(o *Order) {
	var in *instance
	if o.Target == Bus {
		in = r.stage.busNamed(o.ID)
	} else {
		in = r.find(o.Client, o.ID)
	}
	cancelled := o.Verb == Stop && r.withdraw(o.Client, o.ID)
	if in == nil {
		if !cancelled && !r.amend(o) {
			r.counts.UnknownIDs++
		}
		return
	}
	switch o.Verb {
	case Set:
		r.set(in, o)
	case Send:
		r.send(in, o)
	case Stop:
		r.stop(in, o.Now)
	case Pause, Resume:
		r.pause(in, o.Verb == Pause)
	}
}

func (r *Renderer) leave(client Client) {
	r.subscribe(client, nil)
	r.dismissFollowers(func(f *follower) bool { return f.client == client })
	r.withdraw(client, "")
	for _, in := range r.all {
		if in.client == client && in.parent == nil {
			r.kill(in, "disconnected")
		}
	}
}

func (r *Renderer) set(in *instance, o *Order) {
	r.applySettings(in, o)
	r.seek(in, o)
	r.react(in)
	r.reconsiderVoice(in)
}

func (r *Renderer) applySettings(in *instance, o *Order) {
	for i := range o.Settings {
		s := &o.Settings[i]
		index := s.Cell
		if o.Event != in.event.Event && s.Name != "" { // it was checked against another event, or none
			if index = in.event.Cells.Param(s.Name); index < 0 {
				r.fail(in, "there is no param", s.Name)
				continue
			}
			if !suits(&in.event.Cells[index], s.Value) {
				r.fail(in, "this value does not suit the param", s.Name, s.Value)
				continue
			}
		}
		r.assign(in, index, s.Value, smoothly)
	}
}

func suits(cell *program.Cell, v program.Value) bool {
	return cell.Required || v.IsText == cell.Default.IsText && (len(cell.Choices) == 0 || slices.Contains(cell.Choices, v.Text))
}

func (r *Renderer) send(in *instance, o *Order) {
	index := in.event.Command(o.Command)
	if index < 0 {
		r.fail(in, "there is no command", o.Command)
		return
	}
	declared := in.event.Commands[index].Args
	fits := len(o.Args) <= len(declared)
	args := &r.sent
	for i := range declared {
		if args[i] = declared[i].Default; i < len(o.Args) {
			args[i], fits = o.Args[i], fits && suits(&declared[i], o.Args[i])
		} else if declared[i].Required {
			fits = false
		}
	}
	switch {
	case !fits:
		r.fail(in, "the arguments do not suit the command", o.Command, o.Args...)
	case len(declared) == 0:
		r.command(in, index, nil)
	default:
		r.command(in, index, args)
	}
}

// command fires a trigger and runs its handler.
func (r *Renderer) command(in *instance, index int, args *arguments) {
	r.trigger(in, index)
	r.handle(context{in: in, stage: in.event.stage, args: args}, in.event.Handlers[index])
}

func (r *Renderer) trigger(in *instance, command int) {
	if row := in.event.Triggers[command]; row != 0 {
		r.catchUp(in.group)
		*in.row(row), in.group.triggered, in.touchedAt = 1, true, r.now
	}
}
