package screen

import (
	"fmt"
	"math"

	"burble/games/shmup/internal/art"
	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
)

const (
	songRow menu = iota
	difficultyRow
	seedRow
	effectsRow
	backRow
)

var roster = []struct {
	kind level.Kind
	text string
}{
	{level.Straight, "flies straight"},
	{level.Follower, "follows the tune"},
	{level.Rammer, "rams you"},
	{level.Giant, "fires on the bar"},
	{level.Striker, "fires all around"},
	{level.Gem, "comes in the quiet"},
	{level.Power, "power, speed or shield"},
}

var instructions = [][2]string{
	{"arrows, wasd, stick", "move"},
	{"space, z, pad a", "fire"},
	{"x, k, pad x", "wave, on the beat"},
	{"esc, pad back", "give up"},
	{"f11", "full screen"},
}

type options struct{ menu }

func (o *options) update(g *game, in controls) scene {
	o.move(g, in.stepY, int(backRow)+1)
	if in.back || in.confirm && o.menu == backRow {
		g.click("menu_back")
		return &start{}
	}
	step := in.stepX
	if in.confirm {
		step = 1
	}
	if step == 0 || o.menu == backRow {
		return o
	}
	track := g.track
	switch o.menu {
	case songRow:
		if track = g.soundtrack; g.track == g.soundtrack && g.Song != nil {
			track = g.Song
		}
	case difficultyRow:
		g.Difficulty = (g.Difficulty + level.Difficulty(step) + 3) % 3
	case seedRow:
		g.Seed += int64(step)
	case effectsRow:
		g.effects = max(0, min(g.effects+step, 15))
	}
	g.click("menu_move")
	g.choose(track)
	return o
}

func (o *options) draw(g *game, c *art.Canvas) {
	beat := g.drawBehindMenu(c, [...]string{
		"drop a song on this window to add it here",
		"more and faster enemies, for more points. it also adapts to you as you play",
		"deals other enemies and formations to the parts of the song",
		"the level of the sound effects against the music",
		"",
	}[o.menu])
	c.Text("options", middle, 60, 26, art.Centre, art.Cyan)
	o.menu.draw(c, 200, 106, beat,
		"song        < "+title(g.track, 26)+" >",
		fmt.Sprintf("difficulty  < %s >", g.Difficulty),
		fmt.Sprintf("seed        < %d >", g.Seed),
		fmt.Sprintf("effects     < %d%% >", 10*g.effects),
		"back")

	for i, line := range instructions {
		c.Text(line[0], 120, 292+20*float64(i), 10, art.Left, art.White)
		c.Text(line[1], 340, 292+20*float64(i), 10, art.Left, art.Grey)
	}
	for i, line := range art.Wrap("a wave pierces ships and wipes out bullets. every four in time raise your multiplier.", 42) {
		c.Text(line, 120, 404+16*float64(i), 10, art.Left, art.Cyan.Times(0.8))
	}
	for i, row := range roster {
		y := 282 + 27*float64(i)
		art.Sprite(c, row.kind, rules.Vec{X: 610, Y: y + 5}, 11, math.Pi, beat)
		c.Text(row.text, 640, y, 10, art.Left, art.Grey)
	}
}
