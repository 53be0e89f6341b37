package screen

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/rules"
	"burble/games/shmup/internal/scores"
	"burble/games/shmup/internal/sound"
	"burble/sdk"
)

const middle = rules.Width / 2

// A menu is the row that is chosen.
type menu int

func (m *menu) move(g *game, step, rows int) {
	if step != 0 {
		*m = menu((int(*m) + step + rows) % rows)
		g.click("menu_move")
	}
}

func (m menu) draw(c *art.Canvas, x, y, beat float64, rows ...string) {
	for i, row := range rows {
		colour, top := art.Grey, y+34*float64(i)
		if i == int(m) {
			colour = art.White
			art.Sprite(c, rules.Ship, rules.Vec{X: x - 28, Y: top + 8}, 10, 0, beat)
		}
		c.Text(row, x, top, 16, art.Left, colour)
	}
}

// click sounds a menu's event on the tonic of its music.
func (g *game) click(event string) {
	g.audio.Play(event, sdk.Text("pitch", "A5"), sdk.Number("gain", float64(g.effects)/10))
}

func (g *game) playMenuMusic() {
	if g.menuMusic == nil {
		g.menuMusic = sound.PlayMenu(g.audio, g.soundtrack)
	}
}

// drawBehindMenu draws the backdrop, and a hint or what has gone wrong. It returns the beat of the music.
func (g *game) drawBehindMenu(c *art.Canvas, hint string) float64 {
	now := g.menuMusic.Looped()
	g.menuBackdrop.Draw(c, now)
	colour := art.Grey
	switch {
	case g.loading != nil:
		hint, colour = "listening to your song...", art.Gold
	case g.notice != "" || g.silence != "":
		hint, colour = cmp.Or(g.notice, g.silence), art.Red.Towards(art.White, 0.3)
	}
	lines := art.Wrap(hint, 90)
	for i, line := range lines[:min(len(lines), 3)] {
		c.Text(line, middle, 474+15*float64(i), 10, art.Centre, colour)
	}
	return g.soundtrack.Song.BeatAt(now)
}

func title(track *sound.Track, most int) string {
	return art.Clip(strings.TrimSuffix(track.Name, path.Ext(track.Name)), most)
}

func drawScores(c *art.Canvas, best []scores.Entry, marked int, x, y float64) {
	c.Text("high scores", x, y, 12, art.Left, art.Gold)
	for row := range scores.Places {
		line, colour := fmt.Sprintf("%d ---", row+1), art.Grey.Times(0.5)
		if row < len(best) {
			e := best[row]
			line, colour = fmt.Sprintf("%d %-3.3s %8d %-1.1s %.6s", row+1, e.Name, e.Score, e.Grade, e.Difficulty), art.Grey
		}
		if row == marked {
			colour = art.Gold
		}
		c.Text(line, x, y+26+20*float64(row), 12, art.Left, colour)
	}
}

type start struct{ menu }

func (g *game) startMenu() scene {
	g.playMenuMusic()
	return &start{}
}

func (s *start) update(g *game, in controls) scene {
	s.move(g, in.stepY, 3)
	switch {
	case in.back || in.confirm && s.menu == 2:
		return nil
	case in.confirm && s.menu == 1:
		g.click("menu_select")
		return &options{}
	case in.confirm && g.loading == nil:
		return g.startPlay()
	}
	return s
}

func (s *start) draw(g *game, c *art.Canvas) {
	beat := g.drawBehindMenu(c, "drop any song on this window, and it becomes the level")
	size := 60 + 3*art.Throb(beat)
	c.Text("shmup", middle, 92-size/2, size, art.Centre, art.Cyan)

	song := g.level.Song
	c.Text(title(g.track, 56), middle, 146, 14, art.Centre, art.White)
	art.Map(c, g.level, song.Seconds, 180, 174, 600, 38)
	c.Text(fmt.Sprintf("%d:%02d  %.0f bpm  %s  %s  seed %d", int(song.Seconds)/60, int(song.Seconds)%60,
		song.Tempo(song.Seconds/2), song.Key, g.Difficulty, g.Seed), middle, 222, 10, art.Centre, art.Grey)

	s.menu.draw(c, 220, 300, beat, "play", "options", "quit")
	drawScores(c, g.best, -1, 510, 266)
}
