package plot

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
)

// The layout, in pixels.
const (
	marginLeft, marginRight = 72, 88
	marginTop, marginBottom = 32, 44
	waveRows                = 110
	gap                     = 14
)

// floorDecibels is the level of the spectrogram's darkest colour.
const floorDecibels = -100

var (
	paper    = color.RGBA{22, 24, 30, 255}
	panel    = color.RGBA{8, 9, 14, 255}
	ink      = color.RGBA{214, 218, 226, 255}
	rule     = color.RGBA{58, 62, 74, 255}
	peakInk  = color.RGBA{58, 132, 196, 255}
	levelInk = color.RGBA{150, 208, 250, 255}
	// heat grows steadily lighter, so that it still reads in grey.
	heat = []color.RGBA{panel, {38, 24, 92, 255}, {126, 40, 122, 255}, {212, 72, 78, 255}, {248, 158, 52, 255}, {254, 250, 196, 255}}
)

// Picture is a finished plot. X and Y place further marks on it.
type Picture struct {
	*image.RGBA
	Waves    [2]image.Rectangle // left and right
	Panels   []image.Rectangle
	Spectrum image.Rectangle

	sound *Sound
}

// A Panel is an empty strip above the spectrogram, on the same time axis.
type Panel struct {
	Name string
	Rows int
}

// Draw makes the picture, once the whole sound has been written.
func (s *Sound) Draw(title string) *Picture {
	p := s.DrawUnder(title, []Panel{{Rows: waveRows}, {Rows: waveRows}})
	p.Waves = [2]image.Rectangle(p.Panels)
	p.drawWave(0, "left")
	p.drawWave(1, "right")
	return p
}

// DrawUnder is like Draw, with panels in place of the waveforms.
func (s *Sound) DrawUnder(title string, panels []Panel) *Picture {
	for !s.complete() {
		s.push(0) // the last windows reach past the end
	}
	p := &Picture{sound: s}
	top := marginTop
	next := func(rows int) image.Rectangle {
		area := image.Rect(marginLeft, top, marginLeft+columns, top+rows)
		top += rows + gap
		return area
	}
	for _, wanted := range panels {
		p.Panels = append(p.Panels, next(wanted.Rows))
	}
	p.Spectrum = next(spectrumRows)
	p.RGBA = image.NewRGBA(image.Rect(0, 0, p.Spectrum.Max.X+marginRight, p.Spectrum.Max.Y+marginBottom))
	p.fill(p.Rect, paper)

	p.label(marginLeft, marginTop/2, alignLeft, title)
	meanSquare := s.squares / float64(2*s.frames)
	p.label(p.Spectrum.Max.X, marginTop/2, alignRight,
		fmt.Sprintf("peak %.1f dBFS   RMS %.1f dBFS", decibels(s.peak*s.peak), decibels(meanSquare)))
	for i, area := range p.Panels {
		p.fill(area, panel)
		p.label(marginLeft-4, area.Min.Y+area.Dy()/2, alignRight, fmt.Sprintf("%.9s", panels[i].Name))
	}
	p.drawSpectrum()
	p.drawTimeAxis()
	p.drawFrequencyAxis()
	p.drawLegend()
	return p
}

// X returns the column of a time.
func (p *Picture) X(seconds float64) int {
	return marginLeft + int((seconds-p.sound.start)/p.sound.seconds()*columns)
}

// Y returns the spectrogram's row for a frequency.
func (p *Picture) Y(hertz float64) int {
	share := math.Log(max(hertz, 1)/lowestHertz) / math.Log(p.sound.topHertz()/lowestHertz)
	return p.Spectrum.Max.Y - 1 - int(share*spectrumRows)
}

func (p *Picture) fill(area image.Rectangle, c color.RGBA) {
	draw.Draw(p.RGBA, area, image.NewUniform(c), image.Point{}, draw.Src)
}

func (p *Picture) drawWave(channel int, name string) {
	area := p.Waves[channel]
	scale := roundUp(max(p.sound.peak, 1e-4))
	row := func(x float64) int { return area.Min.Y + int(math.Round((1-x/scale)/2*(waveRows-1))) }
	p.fill(image.Rect(area.Min.X, row(0), area.Max.X, row(0)+1), rule)
	for i := range columns {
		w, x := p.sound.waves[i][channel], area.Min.X+i
		if w.low == w.high {
			continue
		}
		low, high, rms := float64(w.low), float64(w.high), math.Sqrt(w.squares/float64(w.count))
		p.fill(image.Rect(x, row(high), x+1, row(low)+1), peakInk)
		p.fill(image.Rect(x, row(min(rms, high)), x+1, row(max(-rms, low))+1), levelInk)
	}
	p.leftTick(area.Min.Y, fmt.Sprintf("%.3g", scale))
	p.leftTick(row(0), name)
	p.leftTick(area.Max.Y-1, fmt.Sprintf("%.3g", -scale))
}

func (p *Picture) drawSpectrum() {
	for i := range columns {
		for row, power := range &p.sound.levels[i] {
			p.SetRGBA(p.Spectrum.Min.X+i, p.Spectrum.Max.Y-1-row, shade(decibels(float64(power))))
		}
	}
}

func decibels(power float64) float64 { return 10 * math.Log10(power) }

func shade(level float64) color.RGBA {
	position := min(max(1-level/floorDecibels, 0), 1) * float64(len(heat)-1)
	i := min(int(position), len(heat)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	a, b := heat[i], heat[i+1]
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}
