package control

import (
	"testing"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/render"
)

func testProject() *program.Project {
	number := func(name string, unit quantity.Unit) program.Cell {
		cell := program.NewParam(name, "", 0)
		cell.Unit = unit
		return cell
	}
	text := func(name string, choices ...string) program.Cell {
		return program.Cell{Name: name, Param: true, Default: program.Text(""), Choices: choices}
	}
	event := func(name string, cells program.Cells, commands ...program.Command) *program.Event {
		commands = append([]program.Command{{Name: "start"}, {Name: "stop"}}, commands...)
		return &program.Event{Declaration: program.Declaration{Name: name, Cells: cells, Commands: commands}}
	}
	shadowed := event("laser", program.InstanceCells())
	shadowed.Library = true
	return &program.Project{
		Globals: program.Cells{number("weather", quantity.None)},
		Events: []*program.Event{
			event("car",
				append(program.InstanceCells(), number("rpm", quantity.None), text("surface", "stone", "mud"), text("label"), program.Cell{Name: "bang"}),
				program.Command{Name: "backfire", Args: program.Cells{number("force", quantity.None)}},
				program.Command{Name: "say", Args: program.Cells{{Name: "what", Required: true}, text("how")}}),
			event("laser", append(program.InstanceCells(), number("pitch", quantity.Hertz), number("level", quantity.Decibels))),
			shadowed,
		},
		Buses:     []*program.Event{event("music", program.BusCells()), event("master", program.BusCells())},
		Snapshots: []program.Snapshot{{Name: "underwater"}},
	}
}

// rig is a hub that keeps what it submits.
type rig struct {
	*Hub
	t      *testing.T
	orders []render.Order
	full   func(*render.Batch) error
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	r.Hub = NewHub(testProject(), func(b *render.Batch) error {
		if r.full != nil && r.full(b) != nil {
			return r.full(b)
		}
		r.orders = append(r.orders, b.Orders...)
		return nil
	}, false)
	return r
}

func parseAll(t testing.TB, lines ...string) []Message {
	t.Helper()
	messages := make([]Message, len(lines))
	for i, line := range lines {
		var err error
		if messages[i], err = ParseMessage(line); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return messages
}

// accept applies lines to a client, and returns the last order.
func (r *rig) accept(c *Client, lines ...string) render.Order {
	r.t.Helper()
	if refusals := c.Apply(render.Immediately, parseAll(r.t, lines...)); refusals != nil {
		r.t.Fatalf("%q: %v", lines, refusals)
	}
	return r.orders[len(r.orders)-1]
}
