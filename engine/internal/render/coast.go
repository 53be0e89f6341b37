package render

import "burble/engine/internal/program"

// coast is a copy of the glide of a position. A group keeps those of its lanes side by side, so that
// between one move and the next it need not look at their instances.
type coast struct {
	axes  [3]glide // in the renderer's time
	until Frame
}

// onlyMoves reports whether an instance's position is all of its pose that is gliding.
func (in *instance) onlyMoves() bool {
	return in.posed&^positionCells == 0 && in.parent == nil && in.event.Cone == nil && in.event.Air == 0
}

func (in *instance) beginCoasting() {
	g, bit := in.group, lanes(1)<<in.lane
	c := &g.coasts[in.lane]
	for axis := range c.axes {
		c.axes[axis] = in.cells[program.CellX+axis].glide
		c.axes[axis].end += in.origin
	}
	c.until, g.coasting, g.restless = in.poseUntil, g.coasting|bit, g.restless&^bit
}

// coast writes the positions of the lanes that are coasting.
func (g *group) coast(frame Frame) {
	rows := g.rows[program.RowX:][:3]
	for lane := range g.coasting.each() {
		c := &g.coasts[lane]
		rows[0][lane], rows[1][lane], rows[2][lane] = float32(c.axes[0].at(frame)), float32(c.axes[1].at(frame)), float32(c.axes[2].at(frame))
		if c.until <= frame {
			g.coasting, g.voices[lane].posed = g.coasting&^(1<<lane), 0
		}
	}
}
