package compile

import (
	"math"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

const speedOfSound = 343 // metres a second

// bearing is where an instance is, as the listener has it. It is part of the graph, so that it is
// worked out for a whole group at once.
type bearing struct {
	rightward, length unit.Signal
	distance, doppler unit.Signal
}

func (g *graph) vector(first program.Ref) []unit.Signal {
	return []unit.Signal{g.fixedRow(first, moving), g.fixedRow(first+1, moving), g.fixedRow(first+2, moving)}
}

func (g *graph) ear(first program.Ref) (vector []unit.Signal) {
	for row := first; row < first+3; row++ {
		vector = append(vector, g.add(value{rate: moving, rows: &rows{1, row}, slot: program.EarRows}))
	}
	return vector
}

func (g *graph) located() *bearing {
	if g.bearing != nil {
		return g.bearing
	}
	toward, metre := g.vector(program.RowX), g.project.Settings.UnitsPerMetre
	for i, ear := range g.ear(program.EarToOrigin) {
		toward[i] = g.one(kernel.MulAdd, g.fixedRow(program.RowPlaced, moving), ear, toward[i])
	}
	along := func(v []unit.Signal) unit.Signal { return g.one(kernel.Dot, append(v, toward...)...) }
	lengths := g.Call(kernel.Length, toward[0], toward[1], toward[2], g.Number(metre))
	g.bearing = &bearing{rightward: along(g.ear(program.EarRight)), distance: lengths[0], length: lengths[1]}
	g.bearing.doppler = g.one(kernel.Doppler, along(g.vector(program.RowVX)), along(g.ear(program.EarVelocity)),
		g.Number(g.event.Doppler/(speedOfSound*metre)), lengths[1])
	// What reads these two has a stage of its own, since most moves change neither, or nothing that is heard.
	g.values[g.bearing.distance].rate, g.values[g.bearing.doppler].rate = pitched, pitched
	return g.bearing
}

func (g *graph) Doppler() unit.Signal {
	if g.event.IsBus || g.event.Doppler == 0 {
		return g.Number(1)
	}
	shift := g.located().doppler
	g.event.Initial[g.rowOf(shift)] = math.Float32bits(1) // a virtual voice does not work it out
	return shift
}

// sides gives the instance's gain for each ear.
func (g *graph) sides(stereo bool) []unit.Signal {
	level, centre := g.fixedRow(program.RowLevel, leveled), 0.5
	if stereo {
		centre = 1
	}
	if g.event.IsBus {
		level = g.one(kernel.Mul, level, g.Number(math.Sqrt(centre)))
		return []unit.Signal{level, level}
	}
	at := g.located()
	level = g.one(kernel.Rolloff, level, at.distance,
		g.fixedRow(program.RowNear, leveled), g.fixedRow(program.RowFar, leveled), g.fixedRow(program.RowLinear, leveled))
	return g.Call(kernel.Sides, level, at.rightward, at.length, g.Number(centre))
}
