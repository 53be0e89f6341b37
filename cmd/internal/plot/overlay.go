package plot

import (
	"image"
	"image/color"
	"image/draw"
)

// Shade lays a colour, which may be translucent, over an area.
func (p *Picture) Shade(area image.Rectangle, c color.Color) {
	draw.Draw(p.RGBA, area, image.NewUniform(c), image.Point{}, draw.Over)
}

// Curve draws values, of which there are rate a second from time 0, with low at the foot of an area and high at its top.
func (p *Picture) Curve(area image.Rectangle, values []float32, rate float64, low, high float32, c color.Color) {
	previous := -1
	p.eachColumn(len(values), rate, func(x, first, end int) {
		var sum float32
		for _, value := range values[first:end] {
			sum += value
		}
		share := min(max((sum/float32(end-first)-low)/(high-low), 0), 1)
		y := area.Max.Y - 1 - int(share*float32(area.Dy()-1))
		if previous < 0 {
			previous = y
		}
		p.Shade(image.Rect(x, min(y, previous), x+1, max(y, previous)+1), c)
		previous = y
	})
}

// Heat draws count columns of values from 0 to 1, at a rate as in Curve. Row 0 is the lowest.
func (p *Picture) Heat(area image.Rectangle, count int, rate float64, rows int, value func(i, row int) float32) {
	p.eachColumn(count, rate, func(x, first, end int) {
		for row := range rows {
			sum := 0.0
			for i := first; i < end; i++ {
				sum += float64(value(i, row))
			}
			cell := image.Rect(x, area.Max.Y-(row+1)*area.Dy()/rows, x+1, area.Max.Y-row*area.Dy()/rows)
			p.fill(cell, shade(floorDecibels*(1-sum/float64(end-first))))
		}
	})
}

// eachColumn says which of count values fall in each column: at least one, up to their end.
func (p *Picture) eachColumn(count int, rate float64, visit func(x, first, end int)) {
	index := func(column int) int { return int((p.sound.start+float64(column)/columns*p.sound.seconds())*rate + 0.5) }
	for column := 0; column < columns && index(column) < count; column++ {
		visit(marginLeft+column, index(column), min(max(index(column+1), index(column)+1), count))
	}
}
