package check

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/program"
	"burble/engine/internal/syntax"
)

const masterName = "master"

// route says that one bus must be rendered before another.
type route struct {
	to  *entity
	pos diag.Pos
}

// routeBuses declares the buses, and numbers them in the order in which they are rendered.
func (c *checker) routeBuses(l *layer) []*entity {
	var buses []*entity
	for p, block := range declarations[*syntax.Block](l) {
		if first := c.buses[block.Name.Text]; block.IsBus && first != nil {
			duplicate(&c.problems, block.Name, first.Pos)
		} else if block.IsBus {
			c.buses[block.Name.Text] = newEntity(p, block)
			if buses = append(buses, c.buses[block.Name.Text]); len(buses) == diag.MaxBuses+1 {
				c.problems.Add(block.Name.Pos, fmt.Sprintf("the project has more buses than the limit of %d", diag.MaxBuses), "let events share them")
			}
		}
	}
	if c.buses[masterName] == nil {
		c.buses[masterName] = newEntity(&patch{layer: l}, &syntax.Block{IsBus: true, Name: syntax.Name{Text: masterName}})
		buses = append(buses, c.buses[masterName])
	}

	routes, into := map[*entity][]route{}, map[*entity]*entity{}
	for _, bus := range buses {
		if into[bus] = c.destination(bus); into[bus] != nil {
			routes[bus] = append(routes[bus], route{into[bus], bus.block.Into.Pos})
		}
		c.addRoutes(bus, routes)
	}
	slices.Reverse(buses) // so that buses that could go in any order keep the one they were written in
	order := findCycles(buses, func(bus *entity) []route { return routes[bus] }, func(r route) *entity { return r.to },
		func(path []*entity, closing route) {
			// A bus that names no destination feeds master, and has no line to show for it.
			for i := 0; closing.pos.Line == 0; i++ {
				closing = routes[path[i]][slices.IndexFunc(routes[path[i]], func(r route) bool { return r.to == path[i+1] })]
			}
			c.problems.Add(closing.pos, "the routing goes round in a circle: "+describeCycle(path, func(e *entity) string { return e.Name }),
				"a bus cannot feed itself, or duck under a bus that it feeds; remove one `into`, `send` or `duck`")
		})
	slices.Reverse(order)
	for i, bus := range order {
		bus.Index = i
		c.project.Buses = append(c.project.Buses, bus.Event)
	}
	for bus, destination := range into {
		if destination != nil {
			bus.Bus = destination.Index
		}
	}
	return order
}

// destination returns the bus that one plays into, which is nil for master.
func (c *checker) destination(bus *entity) *entity {
	name := bus.block.Into
	switch {
	case bus.Name == masterName:
		if name.Text != "" {
			c.problems.Add(name.Pos, "`master` is the last bus, so it goes into no other", "remove the `into`")
		}
		return nil
	case name.Text == "":
		return c.buses[masterName]
	}
	return c.bus(name)
}

// addRoutes adds a bus's sends and ducks. Unknown names are reported when those lines are read.
func (c *checker) addRoutes(bus *entity, routes map[*entity][]route) {
	for _, statement := range bus.block.Body {
		s, ok := statement.(*syntax.Setting)
		if !ok {
			continue
		}
		for _, clause := range s.Clauses {
			switch other := c.buses[clause.Name.Text]; {
			case other != nil && clause.Word.Text == "send":
				routes[bus] = append(routes[bus], route{other, clause.Name.Pos})
			case other != nil && clause.Word.Text == "under":
				routes[other] = append(routes[other], route{bus, clause.Name.Pos})
			}
		}
	}
}

func (c *checker) bus(name syntax.Name) *entity {
	bus := c.buses[name.Text]
	if bus == nil && !c.doubtful[name.Text] && !c.problems.Full() {
		c.problems.Add(name.Pos, "unknown bus `"+name.Text+"`",
			diag.Suggest(name.Text, keys(c.buses), "declare it at the top level: `bus "+name.Text+"`"))
	}
	return bus
}

func (b *builder) bus(name syntax.Name) *entity {
	b.event.tied = true
	return b.checker.bus(name)
}

func (b *builder) send(c syntax.Clause) {
	level := b.constant(b.top.at(c.Word), 1).node
	if len(c.Values) > 0 {
		level = b.scalar(b.top, c.Values[0], plain, "the level of a `send`")
	}
	if bus := b.bus(c.Name); bus != nil {
		b.event.Sends = append(b.event.Sends, Send{bus.Index, level})
	}
}

var defaultDuck = program.Duck{Gain: math.Pow(10, -12.0/20), Attack: 0.05, Hold: 0.2, Release: 0.5}

func (b *builder) duck(s *syntax.Setting) {
	duck, seen := defaultDuck, map[string]diag.Pos{}
	times := map[string]*float64{"attack": &duck.Attack, "hold": &duck.Hold, "release": &duck.Release}
	for _, c := range s.Clauses[1:] {
		switch word := c.Word.Text; {
		case !b.once(c.Word, word, seen):
		case word == "under":
			if bus := b.bus(c.Name); bus != nil {
				duck.Under = bus.Index
			}
		case word == "by":
			duck.Gain = b.clauseNumber(c, 0, cutSpan)
		default:
			*times[word] = b.clauseNumber(c, 0, timeSpan)
		}
	}
	if _, ok := seen["under"]; !ok {
		b.fail(b.top.at(s), "`duck` must say which bus it gives way to", "write `duck under dialogue by -12dB`")
	}
	b.event.Ducks = append(b.event.Ducks, duck)
}

func (c *checker) declareSnapshots(l *layer) {
	seen := map[string]diag.Pos{}
	for p, decl := range declarations[*syntax.Snapshot](l) {
		if first, taken := seen[decl.Name.Text]; taken {
			duplicate(&c.problems, decl.Name, first)
			continue
		}
		seen[decl.Name.Text] = decl.Name.Pos
		var snapshot program.Snapshot
		c.build(scratchEntity(p), func(b *builder) { snapshot = b.snapshot(decl) })
		c.project.Snapshots = append(c.project.Snapshots, snapshot)
	}
}

func (b *builder) snapshot(decl *syntax.Snapshot) program.Snapshot {
	snapshot := program.Snapshot{Name: decl.Name.Text, Doc: oneLine(decl.Doc), Fade: program.DefaultSmoothing}
	if decl.Fade != nil {
		snapshot.Fade = b.fixedNumber(b.top, decl.Fade, timeSpan, "`fade`")
	}
	seen := map[string]diag.Pos{}
	for _, target := range decl.Targets {
		at, v := b.top.at(target.Value), b.fixed(b.top, target.Value, "a snapshot's value")
		bus := b.bus(target.Bus)
		if bus == nil || !b.once(target.Bus, target.Bus.Text+"."+target.Param.Text, seen) {
			continue
		}
		i := b.paramOf(bus, b.top.at(target.Param), target.Param.Text)
		if i < 0 {
			continue
		}
		cell := bus.Cells[i]
		if cell.Default.IsText {
			b.fail(b.top.at(target.Param), "a snapshot blends numbers, and `"+cell.Name+"` is text", "set it from the game instead")
		} else if v = b.suits(at, v, cell, cellValue(nil, cell)); !v.isBroken() {
			x := max(cell.Min, min(v.node.Value.Number, cell.Max))
			snapshot.Settings = append(snapshot.Settings, program.SnapshotSetting{Bus: bus.Index, Cell: i, Value: x})
		}
	}
	return snapshot
}
