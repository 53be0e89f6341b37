package art

import (
	"fmt"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
)

const middle = rules.Width / 2

func drawHUD(c *Canvas, w *rules.World) {
	p := &w.Player
	c.Text(fmt.Sprintf("%07d", w.Tally.Score), 18, 13, 18, Left, White)
	Map(c, w.Level, w.Time, 200, 11, 560, 22)

	c.Text(fmt.Sprint("×", p.Multiplier()), rules.Width-18, 13, 18, Right, Cyan.Towards(White, Throb(w.Beat)))
	for i := range rules.GroovePerLevel * (rules.MaxMultiplier - 1) {
		colour := Cyan.Times(0.15)
		if i < p.Groove {
			colour = Cyan
		}
		c.Box(784+float64(6*i+4*(i/rules.GroovePerLevel)), 15, 4, 14, colour, colour.Times(0.6))
	}
	if boss := w.Boss.Ship; boss != nil {
		c.Box(280, 78, 400, 5, Red.Times(0.2), Red.Times(0.2))
		c.Box(280, 78, 400*float64(boss.Health)/float64(boss.FullHealth), 5, Red, Red)
	}
	drawCaption(c, w)
}

// drawCaption says what the music is doing to the level, as it does it.
func drawCaption(c *Canvas, w *rules.World) {
	const seconds = 3.5
	song := w.Level.Song
	caption := func(since float64, title, line string, colour Colour) {
		light := unit(since*8) * unit(seconds-since)
		c.Text(title, middle, 100, 22, Centre, colour.Towards(White, 0.3).Times(light))
		c.Text(line, middle, 134, 10, Centre, Grey.Times(light*1.3))
	}

	enemies, _ := w.Coming()
	for _, s := range enemies {
		if s.Time > w.Time+seconds {
			break
		}
		if s.Kind == level.Boss {
			caption(w.Time+seconds-s.Time, "here comes the climax", "the boss attacks on the first beat of each bar", Red)
			return
		}
	}
	segment := song.SegmentAt(w.Time)
	now := song.Segments[segment]
	name := now.Label
	if len(name) == 1 {
		name = "part " + name
	}
	_, repeat := song.Part(segment)
	switch since, colour := w.Time-now.Start, segmentColour(song, segment); {
	case w.Time < seconds:
		caption(w.Time, fmt.Sprintf("%.0f bpm  %s", song.Tempo(4), song.Key), "space fires. tap x as the ring meets your ship", colour)
	case segment == 0 || since > seconds || w.Boss.Ship != nil:
	case now.Energy < 0.3:
		caption(since, name, "the music rests: gather the tune", colour)
	case repeat:
		caption(since, name+" again", "same music, same pattern", colour)
	default:
		caption(since, name, "new music, new pattern", colour)
	}
}
