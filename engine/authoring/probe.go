package authoring

import (
	"context"
	"fmt"
	"math"
	"slices"

	"burble/engine"
	"burble/engine/internal/check"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// Trial says which signal of an event to probe, and how to play the event.
type Trial struct {
	Node, Channel int     // in the event's Graph
	Rate          int     // 0 stands for the engine's default
	Seconds       float64 // at most 10
	Hold          float64 // seconds until the event is stopped, or until the noise that a bus is fed ends; 0 for never
	Params        []engine.Param
	Command       string // sent at the start, unless it is ""
	Args          []engine.Value
}

const (
	longestTrial = 10 // seconds
	// probeScale keeps a frequency or a count from being taken for a sound that has blown up. As a
	// power of two it changes no digit.
	probeScale = 1.0 / (1 << 24)
	probeBus   = "(probe)"
)

// Probe plays an event on a renderer of its own, and returns one of its signals in that signal's unit.
// The event stands at the listener, at full gain. The signal is 0 once the event has ended.
func (b *Blueprint) Probe(ctx context.Context, event string, t Trial) (samples []float32, err error) {
	if !(t.Seconds > 0 && t.Seconds <= longestTrial) {
		return nil, fmt.Errorf("a probe lasts more than 0 and at most %d seconds, not %v", longestTrial, t.Seconds)
	}
	c, err := b.cast(event, t.Rate)
	if err != nil {
		return nil, err
	}
	boxes := b.draw(c.star)
	if t.Node < 0 || t.Node >= len(boxes) || t.Channel < 0 || t.Channel >= len(boxes[t.Node].signals) {
		return nil, fmt.Errorf("the graph of %s has no node %d with a channel %d", event, t.Node, t.Channel)
	}
	signal := boxes[t.Node].signals[t.Channel]
	if holdsText(c, signal) {
		return nil, fmt.Errorf("%s is text, so it has no waveform", boxes[t.Node].Label)
	}
	c.wire(signal)
	frames := int(math.Ceil(t.Seconds * float64(c.rate)))
	err = c.rehearse(func(begin func() (*rehearsal, error)) error {
		r, err := begin()
		if err == nil {
			err = r.cue(c, t)
		}
		if err != nil {
			return err
		}
		tap := render.NewTap(c.rate)
		r.AddScope(probeBus, tap)
		for block := new(render.TapBlock); len(samples) < frames && ctx.Err() == nil; {
			r.Render(&r.block)
			tap.Blocks.Pop(block)
			for _, x := range block.Sides[0][:min(render.Block, frames-len(samples))] {
				samples = append(samples, x/probeScale)
			}
		}
		return ctx.Err()
	})
	return samples, err
}

func holdsText(c *cast, n *check.Node) bool {
	switch n.Kind {
	case check.Cell:
		return c.star.Cells[n.Index].Default.IsText
	case check.Global:
		return c.Globals[n.Index].Default.IsText
	case check.Select:
		return holdsText(c, n.Inputs[1])
	}
	return n.Value.IsText
}

// wire sends a signal of the star, and nothing else, to the left of the probe's bus. The star's own
// sound goes to the right, so that it lives as long as it would.
func (c *cast) wire(signal *check.Node) {
	star, sound := c.star, c.star.Out[0]
	if len(star.Out) == 2 {
		sound = applied("+", applied("abs", sound), applied("abs", star.Out[1]))
	}
	star.Out = []*check.Node{applied("*", signal, constantNode(probeScale)), sound}
	star.Sends = []check.Send{{Bus: c.addBus(probeBus), Level: constantNode(1)}}
	c.addBus("(master)")
	star.Cells, star.Distance, star.Cone = slices.Clone(star.Cells), nil, nil
	for i := range program.BuiltinCells {
		cell := &star.Cells[i]
		cell.Min, cell.Max = cell.Default.Number, cell.Default.Number
	}
	if c.isBus {
		c.addNoise()
	}
}

func (r *rehearsal) cue(c *cast, t Trial) error {
	const id = "probed"
	target, messages := id, []engine.Message{{Verb: engine.Start, ID: id, Event: starName, Params: t.Params}}
	if c.isBus {
		target, messages[0].Event, messages[0].Params = "bus."+c.star.Name, noiseName, nil
		if len(t.Params) > 0 {
			messages = append(messages, engine.Message{Verb: engine.Set, ID: target, Params: t.Params})
		}
	}
	if t.Command != "" {
		messages = append(messages, engine.Message{Verb: engine.Send, ID: target, Command: t.Command, Args: t.Args})
	}
	if err := r.apply(0, messages...); err != nil || !(t.Hold > 0 && t.Hold < t.Seconds) {
		return err
	}
	return r.apply(render.Frame(math.Round(t.Hold*float64(c.rate))), engine.Message{Verb: engine.Stop, ID: id})
}
