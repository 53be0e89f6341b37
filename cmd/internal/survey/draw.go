package survey

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"burble/cmd/internal/plot"
	"burble/engine/analysis"
)

var (
	white, grey = color.NRGBA{255, 255, 255, 255}, color.NRGBA{150, 156, 170, 255}
	beatInk     = color.NRGBA{110, 235, 255, 110}
	downbeatInk = color.NRGBA{255, 255, 255, 210}
	palette     = []color.NRGBA{
		{86, 180, 233, 255}, {230, 159, 0, 255}, {60, 200, 140, 255}, {214, 131, 177, 255}, {240, 228, 66, 255}, {235, 104, 60, 255},
	}
)

// closest is the least distance, in pixels, at which lines over the spectrogram still let it be seen.
const closest = 10

// draw shows the beats, bars and segments over the spectrogram, and the rest in panels above it.
func draw(sound *plot.Sound, name string, song *analysis.Song) *plot.Picture {
	panels := []plot.Panel{
		{Name: "segments", Rows: 22}, {Name: "intensity", Rows: 70}, {Name: "LUFS", Rows: 56}, {Name: "bpm", Rows: 44},
		{Name: "chroma", Rows: 72}, {Name: "onsets", Rows: 30},
	}
	firstBand := len(panels)
	for _, b := range song.Bands {
		panels = append(panels, plot.Panel{Name: b.Name, Rows: 30})
	}
	p := sound.DrawUnder(name+":  "+summary(song), panels)
	c := song.Curves

	drawSegments(p, p.Panels[0], song.Segments)
	for i, curve := range []struct {
		name   string
		values []float32
	}{{"ahead", c.IntensityAhead}, {"segment", c.IntensitySegment}, {"song", c.Intensity}} {
		ink := []color.NRGBA{palette[0], palette[2], palette[1]}[i]
		p.Curve(p.Panels[1], curve.values, analysis.CurveRate, 0, 1, ink)
		p.Text(p.Panels[1].Max.X+8, p.Panels[1].Max.Y-16-18*i, curve.name, ink)
	}
	drawScaled(p, p.Panels[2], c.Loudness, float32(song.Loudness)-24, float32(song.Loudness)+8)
	if song.Pulse {
		drawScaled(p, p.Panels[3], c.BPM, slices.Min(c.BPM)-4, slices.Max(c.BPM)+4)
	}
	p.Heat(p.Panels[4], len(c.Chroma), analysis.CurveRate, 12, func(i, class int) float32 { return c.Chroma[i][class] })
	p.Text(p.Panels[4].Max.X+8, p.Panels[4].Min.Y+4, "B", grey)
	p.Text(p.Panels[4].Max.X+8, p.Panels[4].Max.Y-5, "C", grey)
	drawOnsets(p, p.Panels[5], song.Onsets, song.Strengths, white)
	for i, b := range song.Bands {
		area, ink := p.Panels[firstBand+i], palette[i%len(palette)]
		if len(b.Energy) > 0 {
			loudest := slices.Max(b.Energy)
			p.Curve(area, b.Energy, analysis.CurveRate, loudest-40, loudest, color.NRGBA{ink.R, ink.G, ink.B, 80})
		}
		drawOnsets(p, area, b.Onsets, b.Strengths, ink)
		left := p.Spectrum.Min.X + 4*(i%2)
		p.Shade(image.Rect(left, p.Y(b.High)-1, left+4, p.Y(b.Low)+1).Intersect(p.Spectrum), ink)
	}
	drawGrid(p, song)
	return p
}

func summary(song *analysis.Song) string {
	text := "no pulse"
	if song.Pulse {
		text = fmt.Sprintf("%.1f bpm, %d beats a bar, confidence %.2f", song.BPM, song.Meter, song.Confidence)
	}
	if song.Key != "" {
		text += ", " + song.Key
	}
	return text
}

func drawSegments(p *plot.Picture, area image.Rectangle, segments []analysis.Segment) {
	var labels []string
	for _, s := range segments {
		if !slices.Contains(labels, s.Label) {
			labels = append(labels, s.Label)
		}
		box := image.Rect(p.X(s.Start)+1, area.Min.Y, p.X(s.End), area.Max.Y).Intersect(area)
		p.Shade(box, palette[slices.Index(labels, s.Label)%len(palette)])
		if box.Dx() > 7*len(s.Label)+4 {
			p.Text(box.Min.X+3, (area.Min.Y+area.Max.Y)/2, s.Label, color.Black)
		}
	}
}

func drawScaled(p *plot.Picture, area image.Rectangle, curve []float32, low, high float32) {
	if len(curve) > 0 {
		p.Curve(area, curve, analysis.CurveRate, low, high, white)
		p.Text(area.Max.X+8, area.Min.Y+5, fmt.Sprintf("%.0f", high), grey)
		p.Text(area.Max.X+8, area.Max.Y-6, fmt.Sprintf("%.0f", low), grey)
	}
}

func drawOnsets(p *plot.Picture, area image.Rectangle, times []float64, strengths []float32, ink color.Color) {
	for i, t := range times {
		height := 2 + int(strengths[i]*float32(area.Dy()-2))
		p.Shade(image.Rect(p.X(t), area.Max.Y-height, p.X(t)+1, area.Max.Y).Intersect(area), ink)
	}
}

func drawGrid(p *plot.Picture, song *analysis.Song) {
	line := func(t float64, width int, ink color.Color) {
		p.Shade(image.Rect(p.X(t), p.Spectrum.Min.Y, p.X(t)+width, p.Spectrum.Max.Y).Intersect(p.Spectrum), ink)
	}
	lines := func(times []float64, ink color.Color) {
		if n := len(times); n < 2 || p.X(times[n-1])-p.X(times[0]) >= closest*(n-1) {
			for _, t := range times {
				line(t, 1, ink)
			}
		}
	}
	lines(song.Beats, beatInk)
	lines(song.Downbeats, downbeatInk)
	for _, s := range song.Segments[min(1, len(song.Segments)):] {
		line(s.Start, 2, palette[2])
	}
}
