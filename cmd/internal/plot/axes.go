package plot

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const tickLength = 5

// alignment is how many halves of a label lie to the left of its anchor.
type alignment int

const (
	alignLeft alignment = iota
	alignCentre
	alignRight
)

// Text writes from column x on, with its middle on row y.
func (p *Picture) Text(x, y int, text string, c color.Color) {
	pen := font.Drawer{Dst: p.RGBA, Src: image.NewUniform(c), Face: basicfont.Face7x13, Dot: fixed.P(x, y+5)}
	pen.DrawString(text)
}

func (p *Picture) label(x, y int, align alignment, text string) {
	p.Text(x-font.MeasureString(basicfont.Face7x13, text).Round()*int(align)/2, y, text, ink)
}

func (p *Picture) leftTick(y int, text string) {
	p.fill(image.Rect(marginLeft-tickLength, y, marginLeft, y+1), ink)
	p.label(marginLeft-tickLength-3, y, alignRight, text)
}

func (p *Picture) drawTimeAxis() {
	const mostTicks = 16
	start, length := p.sound.start, p.sound.seconds()
	step, bottom := roundUp(length/mostTicks), p.Spectrum.Max.Y
	decimals := max(0, -int(math.Floor(math.Log10(step))))
	for i := math.Ceil(start / step); i*step <= start+length*1.0001; i++ {
		x := p.X(i * step)
		for _, area := range append([]image.Rectangle{p.Spectrum}, p.Panels...) {
			p.fill(image.Rect(x, area.Max.Y, x+1, area.Max.Y+tickLength), ink)
		}
		p.label(x, bottom+14, alignCentre, fmt.Sprintf("%.*f", decimals, i*step))
	}
	p.label(marginLeft+columns/2, bottom+32, alignCentre, "seconds")
}

func (p *Picture) drawFrequencyAxis() {
	for hertz := lowestHertz; hertz <= p.sound.topHertz(); hertz = roundUp(hertz * 1.5) {
		text := fmt.Sprintf("%g Hz", hertz)
		if hertz >= 1000 {
			text = fmt.Sprintf("%g kHz", hertz/1000)
		}
		p.leftTick(p.Y(hertz), text)
	}
}

func (p *Picture) drawLegend() {
	const width, decibelsApart = 14, 20
	left, top := p.Spectrum.Max.X+10, p.Spectrum.Min.Y
	for row := range spectrumRows {
		p.fill(image.Rect(left, top+row, left+width, top+row+1), shade(floorDecibels*float64(row)/spectrumRows))
	}
	for level := 0; level >= floorDecibels; level -= decibelsApart {
		p.label(left+width+5, top+level*(spectrumRows-1)/floorDecibels, alignLeft, fmt.Sprintf("%d dB", level))
	}
}

// roundUp returns the least of 1, 2 and 5 times a power of ten that is at least x.
func roundUp(x float64) float64 {
	decade := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*decade >= x {
			return multiple * decade
		}
	}
	return 10 * decade
}
