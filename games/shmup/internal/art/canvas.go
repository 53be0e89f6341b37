// Package art draws the game as glowing lines. It only makes triangles, so it needs no window.
package art

import (
	"math"

	"burble/games/shmup/internal/rules"
)

type vec = rules.Vec

func xy(x, y float64) vec { return vec{X: x, Y: y} }

// A Colour is light, which adds to what is behind it.
type Colour struct{ R, G, B float32 }

// Times scales a colour's brightness.
func (c Colour) Times(k float64) Colour {
	f := float32(max(k, 0))
	return Colour{c.R * f, c.G * f, c.B * f}
}

// Towards mixes a share of another colour in.
func (c Colour) Towards(other Colour, share float64) Colour {
	a, b := c.Times(1-unit(share)), other.Times(unit(share))
	return Colour{a.R + b.R, a.G + b.G, a.B + b.B}
}

// The colours that are not a part's or an enemy's.
var (
	White = Colour{1, 1, 1}
	Grey  = Colour{0.52, 0.58, 0.68}
	Cyan  = Colour{0.3, 0.95, 1}
	Gold  = Colour{1, 0.82, 0.25}
	Red   = Colour{1, 0.25, 0.25}
	dark  = Colour{}
)

// A Vertex is a corner of a triangle.
type Vertex struct {
	X, Y float32
	Colour
}

// A Canvas gathers the triangles of one frame, in the units of the field.
type Canvas struct {
	Vertices []Vertex
	Indices  []uint32
	offset   vec
}

// Clear starts a frame.
func (c *Canvas) Clear() { *c = Canvas{Vertices: c.Vertices[:0], Indices: c.Indices[:0]} }

func (c *Canvas) vertex(at vec, colour Colour) uint32 {
	c.Vertices = append(c.Vertices, Vertex{float32(at.X + c.offset.X), float32(at.Y + c.offset.Y), colour})
	return uint32(len(c.Vertices) - 1)
}

func (c *Canvas) quad(a, b, d, e uint32) { c.Indices = append(c.Indices, a, b, d, a, d, e) }

// Line draws a line that is brightest along its middle and fades to its edges, which also smooths it.
func (c *Canvas) Line(from, to vec, width float64, colour Colour) {
	length := math.Hypot(to.X-from.X, to.Y-from.Y)
	if length == 0 {
		return
	}
	side := xy((from.Y-to.Y)/length, (to.X-from.X)/length)
	a, b := c.vertex(from, colour), c.vertex(to, colour)
	for _, reach := range [...]float64{-width, width} {
		c.quad(a, b, c.vertex(to.Plus(side, reach), dark), c.vertex(from.Plus(side, reach), dark))
	}
}

// neon draws a line with a halo.
func (c *Canvas) neon(from, to vec, colour Colour) {
	c.Line(from, to, 6, colour.Times(0.22))
	c.Line(from, to, 1.7, colour)
}

// Box fills a rectangle, shading from its top to its bottom.
func (c *Canvas) Box(x, y, width, height float64, top, bottom Colour) {
	c.quad(c.vertex(xy(x, y), top), c.vertex(xy(x+width, y), top),
		c.vertex(xy(x+width, y+height), bottom), c.vertex(xy(x, y+height), bottom))
}

// glow draws a disc that fades to its rim.
func (c *Canvas) glow(at vec, radius float64, colour Colour) {
	const sides = 12
	centre := c.vertex(at, colour)
	for i := range uint32(sides) {
		c.vertex(at.Plus(rules.Polar(radius, float64(i)*2*math.Pi/sides), 1), dark)
		c.Indices = append(c.Indices, centre, centre+1+i, centre+1+(i+1)%sides)
	}
}

// arc draws part of a regular polygon's outline, between two angles.
func (c *Canvas) arc(at vec, radius, from, to float64, sides int, colour Colour) {
	corner := func(i int) vec { return at.Plus(rules.Polar(radius, from+(to-from)*float64(i)/float64(sides)), 1) }
	for i := range sides {
		c.neon(corner(i), corner(i+1), colour)
	}
}

func (c *Canvas) polygon(at vec, radius, angle float64, sides int, colour Colour) {
	c.arc(at, radius, angle, angle+2*math.Pi, sides, colour)
}

func (c *Canvas) ring(at vec, radius float64, colour Colour) {
	c.polygon(at, radius, 0, min(14+int(radius/4), 48), colour)
}

// hull draws an outline and its mirror image. The outline is pairs of x and y, with the nose at +x.
func (c *Canvas) hull(outline []float64, at vec, size, angle float64, colour Colour) {
	along, across := rules.Polar(size, angle), rules.Polar(size, angle+math.Pi/2)
	for _, side := range [...]float64{1, -1} {
		point := func(i int) vec { return at.Plus(along, outline[i]).Plus(across, side*outline[i+1]) }
		for i := 0; i+2 < len(outline); i += 2 {
			c.neon(point(i), point(i+2), colour)
		}
	}
}

func unit(x float64) float64 { return max(0, min(x, 1)) }

// Throb is 1 on a beat, and dies away before the next.
func Throb(beat float64) float64 { return math.Exp(-5 * (beat - math.Floor(beat))) }
