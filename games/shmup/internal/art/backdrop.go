package art

import (
	"math"
	"slices"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
)

// beatWidth is how far the backdrop scrolls in a beat. What is being heard is at the gate, and what is coming is to its right.
const beatWidth = 84

var partColours = []Colour{{0.2, 0.5, 1}, {0.1, 0.85, 0.65}, {0.95, 0.25, 0.7}, {0.55, 0.4, 1}, {1, 0.5, 0.15}, {0.6, 0.85, 0.2}}

var noteNames = [12]string{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"}

func segmentColour(song *level.Song, segment int) Colour {
	part, _ := song.Part(segment)
	return partColours[part%len(partColours)]
}

// A Backdrop draws a song as it passes.
type Backdrop struct {
	song    *level.Song
	loudest [3]float64 // each band's level near its top
}

// NewBackdrop prepares a song's backdrop.
func NewBackdrop(song *level.Song) *Backdrop {
	b := &Backdrop{song: song}
	for i, band := range song.Bands {
		if sorted := slices.Sorted(slices.Values(band.Values)); len(sorted) > 0 {
			b.loudest[i] = max(-50, float64(sorted[len(sorted)*97/100]))
		}
	}
	return b
}

// band returns a band's energy at a time, from 0 to about 1.
func (b *Backdrop) band(i int, t float64) float64 {
	if t < 0 || t > b.song.Seconds || len(b.song.Bands[i].Values) == 0 {
		return 0
	}
	return min(1.2, math.Pow(10, (b.song.Bands[i].At(t)-b.loudest[i])/25))
}

// Draw draws the sky and the land. The colour is the segment's, the pace the tempo's, and the shapes the bands'.
func (b *Backdrop) Draw(c *Canvas, t float64) {
	song := b.song
	segment, beat := song.SegmentAt(t), song.BeatAt(t)
	colour := segmentColour(song, max(0, segment-1)).Towards(segmentColour(song, segment), (t-song.Segments[segment].Start)*4)
	intensity := song.Intensity.At(t)

	c.Box(0, rules.Height/2, rules.Width, rules.Height/2, colour.Times(0.03), colour.Times(0.07+0.16*b.band(0, t)))
	c.Box(0, 0, rules.Width, rules.Height/2, colour.Times(0.04+0.08*b.band(1, t)), colour.Times(0.03))
	stars(c, beat, intensity, White.Towards(colour, 0.4).Times(0.3+0.5*b.band(2, t)))

	for line := math.Floor(beat) - 10; line < beat+2; line++ {
		x, strength := xOfBeat(line, beat), 0.05
		if song.IsDownbeat(int(line)) {
			strength = 0.16
		}
		c.Line(xy(x, 50), xy(x, rules.Height), 1.5, colour.Times(strength*(1+Throb(beat))))
	}
	b.ridge(c, beat, 1, 44, 26)
	b.ridge(c, beat, 0, rules.Height, -56)
}

func xOfBeat(beat, now float64) float64 { return rules.Gate + (beat-now)*beatWidth }

// stars surge with the beat, and stretch into streaks as the music grows wild.
func stars(c *Canvas, beat, intensity float64, colour Colour) {
	for i := range 70 {
		scatter := func(salt float64) float64 { return math.Mod(math.Abs(math.Sin(float64(i)*salt)*9973), 1) }
		depth := 0.25 + scatter(3.7)
		x := rules.Width - math.Mod(scatter(1.3)*rules.Width+(rules.Surge(beat)+1000)*110*depth, rules.Width+60)
		y := 50 + scatter(7.1)*(rules.Height-60)
		c.Line(xy(x, y), xy(x+2+depth*intensity*intensity*(14+60*Throb(beat)), y), 1.2, colour.Times(depth*0.6))
	}
}

// ridge draws a band's energy as land, so that each hit of the drums is a peak that crosses the gate as it sounds.
func (b *Backdrop) ridge(c *Canvas, now float64, band int, base, height float64) {
	const steps = 8
	var last vec
	for step := math.Floor(now-10) * steps; step <= (now+2)*steps; step++ {
		t := b.song.TimeOf(step / steps)
		peak := xy(xOfBeat(step/steps, now), base+height*b.band(band, t))
		if last != (vec{}) {
			colour := segmentColour(b.song, b.song.SegmentAt(t)).Times(0.45 + 0.7*math.Exp(-math.Abs(peak.X-rules.Gate)/60))
			c.Line(last, peak, 1.6, colour)
			c.quad(c.vertex(last, colour.Times(0.3)), c.vertex(peak, colour.Times(0.3)),
				c.vertex(xy(peak.X, base), dark), c.vertex(xy(last.X, base), dark))
		}
		last = peak
	}
}

// Score draws the gate as a keyboard of lanes, and the tune as a piano roll that runs through it.
func (b *Backdrop) Score(c *Canvas, t float64) {
	song := b.song
	beat := song.BeatAt(t)
	colour := segmentColour(song, song.SegmentAt(t))
	playing := song.Lane(int(math.Floor(beat)))
	c.Line(xy(rules.Gate, 60), xy(rules.Gate, 500), 2+5*Throb(beat), colour.Times(0.25+0.6*Throb(beat)))
	for lane := range level.Lanes {
		y, class := rules.LaneY(lane), (song.Tonic+lane)%12
		light := colour.Times(0.3 + 0.5*song.Chroma[class].At(t))
		if lane == playing {
			light = White
			c.Line(xy(0, y), xy(rules.Width, y), rules.LaneGap*0.6, colour.Times(0.04+0.13*Throb(beat)))
		}
		c.Text(noteNames[class], rules.Width-26, y-5, 10, Left, light)
	}
	for note := math.Max(0, math.Floor(beat)-6); note < beat+2; note++ {
		x, y := xOfBeat(note, beat), rules.LaneY(song.Lane(int(note)))
		light := 0.4 * unit(1-(beat-note)/6)
		if note == math.Floor(beat) {
			light += 0.6 * Throb(beat)
		}
		if end := min(x+beatWidth-8, rules.Width-34); end > x {
			c.Line(xy(x, y), xy(end, y), 4, colour.Times(light))
		}
	}
}

// Map draws a whole level: the song's intensity, coloured by segment, with the boss marked. What is past `now` is dim.
func Map(c *Canvas, l *level.Level, now, x, y, width, height float64) {
	song := l.Song
	for column := 0.0; column < width; column += 4 {
		t := song.Seconds * column / width
		colour := segmentColour(song, song.SegmentAt(t))
		if t > now {
			colour = colour.Times(0.45)
		}
		tall := height * (0.1 + 0.9*song.Intensity.Mean(t, t+song.Seconds*4/width))
		c.Box(x+column, y+height-tall, 3, tall, colour, colour.Times(0.5))
	}
	for _, s := range l.Enemies {
		if s.Kind == level.Boss {
			c.polygon(xy(x+width*s.Time/song.Seconds, y-3), 4, math.Pi/2, 3, Red)
		}
	}
	if now < song.Seconds {
		head := x + width*max(0, now)/song.Seconds
		c.Line(xy(head, y-4), xy(head, y+height+3), 2, White)
	}
}
