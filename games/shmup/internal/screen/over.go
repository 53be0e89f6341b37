package screen

import (
	"fmt"
	"slices"
	"time"
	"unicode"

	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/rules"
	"burble/games/shmup/internal/scores"
	"burble/games/shmup/internal/sound"
)

const (
	// deaf is how long the controls must have rested before the screen heeds them. A key that is held or hammered would type initials.
	deaf = 500 * time.Millisecond
	// botLingers is how long the bot's result is shown before the program ends.
	botLingers = 2 * time.Second
)

// over is the game-over screen. A score that makes the table first asks for initials.
type over struct {
	menu
	track  *sound.Track
	world  *rules.World
	shown  time.Time
	busy   time.Time // when the controls of the game were last in use
	awake  bool
	best   []scores.Entry
	row    int // of this game in the table, or -1
	naming bool
	cursor int
}

func (g *game) endPlay(track *sound.Track, w *rules.World) scene {
	g.playMenuMusic()
	o := &over{track: track, world: w, shown: time.Now(), busy: time.Now(), best: g.table(track).Best(), row: -1}
	t := w.Tally
	fmt.Printf("score %d, grade %s, %d of %d enemies, %d deaths\n", t.Score, o.grade(), t.Kills, t.Enemies, t.Deaths)
	if row, placed := scores.Place(o.best, t.Score); placed && !g.Autoplay {
		o.row, o.naming = row, true
		o.best = slices.Insert(o.best, row, scores.Entry{
			Name: string(g.initials[:]), Score: t.Score, Grade: o.grade(), Difficulty: w.Level.Difficulty.String(), Seed: w.Level.Seed, When: time.Now(),
		})
	}
	return o
}

// grade is given only to a song that was played to its end.
func (o *over) grade() string {
	if !o.world.Over() {
		return "-"
	}
	return o.world.Tally.Grade(o.world.Level.Seconds)
}

func (o *over) update(g *game, in controls) scene {
	if !o.awake && in.Input != (rules.Input{}) {
		o.busy = time.Now()
	}
	o.awake = o.awake || in.back || in.closing || time.Since(o.busy) > deaf
	switch {
	case g.Autoplay && time.Since(o.shown) > botLingers:
		return nil
	case g.Autoplay || !o.awake:
	case o.naming:
		o.name(g, in)
	case in.back || in.confirm && o.menu == 2:
		g.click("menu_back")
		return g.startMenu()
	case in.confirm:
		g.Seed += int64(o.menu)
		g.choose(g.track)
		return g.startPlay()
	default:
		o.move(g, in.stepY, 3)
	}
	return o
}

// name takes initials, typed or picked. However the player leaves, the score is kept.
func (o *over) name(g *game, in controls) {
	for _, r := range in.typed {
		if r = unicode.ToUpper(r); r >= 'A' && r <= 'Z' {
			g.initials[o.cursor], o.cursor = byte(r), (o.cursor+1)%3
			g.click("menu_move")
		}
	}
	if len(in.typed) == 0 && (in.stepX != 0 || in.stepY != 0) { // WASD are letters here.
		g.initials[o.cursor] = 'A' + byte((int(g.initials[o.cursor]-'A')-in.stepY+26)%26)
		o.cursor = (o.cursor + in.stepX + 3) % 3
		g.click("menu_move")
	}
	o.best[o.row].Name = string(g.initials[:])
	if !in.confirm && !in.back && !in.closing {
		return
	}
	o.naming = false
	g.click("menu_select")
	if err := g.table(o.track).Add(o.best[o.row]); err != nil {
		g.notice = "the score was not saved: " + err.Error()
	}
	g.choose(g.track)
}

func (o *over) draw(g *game, c *art.Canvas) {
	hint := ""
	if o.naming {
		hint = "type your initials or pick them with the arrows, then press enter"
	}
	beat := g.drawBehindMenu(c, hint)
	t := o.world.Tally
	c.Text("game over", middle, 60, 26, art.Centre, art.Cyan)
	c.Text(title(o.track, 56), middle, 96, 12, art.Centre, art.Grey)
	art.Map(c, o.world.Level, o.world.Time, 180, 120, 600, 26)

	c.Text(fmt.Sprint(t.Score), 180, 172, 32, art.Left, art.White)
	c.Text(o.grade(), 460, 172, 32, art.Right, art.Gold)
	for i, line := range [][2]string{
		{"enemies", fmt.Sprintf("%d / %d", t.Kills, t.Enemies)},
		{"bonuses", fmt.Sprintf("%d / %d", t.Collected, t.Bonuses)},
		{"hit ratio", fmt.Sprintf("%d%%", 100*t.Hits/max(1, t.Shots))},
		{"on the beat", fmt.Sprint(t.OnBeat)},
		{"deaths", fmt.Sprint(t.Deaths)},
	} {
		c.Text(line[0], 180, 224+22*float64(i), 12, art.Left, art.Grey)
		c.Text(line[1], 460, 224+22*float64(i), 12, art.Right, art.White)
	}
	drawScores(c, o.best, o.row, 520, 172)

	switch {
	case o.naming:
		c.Text("a high score!", 180, 358, 16, art.Left, art.Gold)
		c.Text(string(g.initials[:]), 180, 392, 36, art.Left, art.White)
		c.Text("_", 180+36*float64(o.cursor), 402, 36, art.Left, art.Gold.Times(0.5+art.Throb(beat)))
	case !g.Autoplay:
		o.menu.draw(c, 218, 358, beat, "play again", "new seed", "start screen")
	}
}
