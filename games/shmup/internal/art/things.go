package art

import (
	"math"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
)

var hulls = map[level.Kind][]float64{
	rules.Ship:     {1.2, 0, 0.1, 0.35, -0.5, 0.9, -0.9, 0.9, -0.55, 0.3, -0.75, 0},
	level.Straight: {1, 0, -0.8, 0.8, -0.35, 0},
	level.Follower: {1, 0, 0, 0.55, 0.3, 1.1, -0.6, 0.7, -1, 0},
	level.Rammer:   {1.5, 0, 0, 0.3, 0.2, 0.8, -0.5, 0.3, -1.1, 0.7, -0.8, 0},
	level.Giant:    {0.7, 0, 1, 0.3, 0.5, 0.5, 0.8, 0.8, -0.4, 1, -1, 0.5, -0.7, 0.3, -1, 0},
	level.Boss:     {0.5, 0, 0.7, 0.3, 1.4, 0.45, 0.6, 0.75, 0.9, 1.15, -0.1, 1.05, -0.9, 1.35, -0.6, 0.6, -1.1, 0.3, -0.8, 0},
}

var kindColours = map[level.Kind]Colour{
	rules.Ship: Cyan, level.Straight: {0.85, 0.85, 1}, level.Follower: {0.45, 1, 0.4}, level.Rammer: {1, 0.55, 0.15},
	level.Giant: {0.8, 0.5, 1}, level.Striker: {1, 0.4, 0.75}, level.Boss: Red,
	level.Gem: Gold, level.Power: Gold, level.Speed: Gold, level.Shield: Gold,
}

var badges = map[level.Kind]string{level.Power: "P", level.Speed: "S", level.Shield: "O"}

// Sprite draws a ship or a pickup. Everything swells on the beat.
func Sprite(c *Canvas, kind level.Kind, at rules.Vec, radius, angle, beat float64) {
	sprite(c, kind, at, radius, angle, beat, kindColours[kind])
}

func sprite(c *Canvas, kind level.Kind, at vec, radius, angle, beat float64, colour Colour) {
	size, turn := radius*(1+0.16*Throb(beat)), rules.Surge(beat)
	c.glow(at, size*1.8, colour.Times(0.16))
	switch kind {
	case level.Gem:
		c.polygon(at, size*0.45, turn*math.Pi/2, 4, colour)
	case level.Power, level.Speed, level.Shield:
		c.polygon(at, size*0.75, turn*math.Pi/3, 6, colour)
		c.Text(badges[kind], at.X, at.Y-6, 12, Centre, White)
	case level.Striker:
		c.polygon(at, size*0.6, turn*math.Pi/6, 6, colour)
		for barrel := range 6 {
			along := rules.Polar(size, (turn/2+float64(barrel))*math.Pi/3)
			c.neon(at.Plus(along, 0.6), at.Plus(along, 1.2), colour)
		}
	case level.Giant, level.Boss:
		c.polygon(at, size*0.34, -turn*math.Pi/4, 6, colour)
		fallthrough
	default:
		c.hull(hulls[kind], at, size, angle, colour)
	}
}

func drawEnemy(c *Canvas, w *rules.World, e *rules.Thing) {
	colour, angle := kindColours[e.Kind], math.Pi
	if e.Fleeing || e.Kind == level.Rammer {
		angle = vec{}.AngleTo(e.Velocity)
	}
	if e.Fleeing {
		colour = colour.Times(0.6)
	}
	flash := max(1-(w.Time-e.Hurt)*12, 1-(w.Time-e.Born)*5)
	sprite(c, e.Kind, e.At, e.Radius, angle, w.Beat, colour.Towards(White, flash*0.8))
	if e.Aiming {
		c.glow(e.At, e.Radius, Red.Times(2*(w.Beat-math.Floor(w.Beat))-0.7))
	}
	if boss := w.Boss; e == boss.Ship && boss.Due != 0 {
		left := boss.Due - w.Time
		c.ring(e.At, e.Radius*0.4+min(left, 2)*170, Red.Times(unit(1-left)))
		c.glow(e.At, e.Radius, Gold.Times(unit(1-left)))
	}
}

// drawComing closes a ring on each place where something will arrive, over the beat before it does.
func drawComing(c *Canvas, w *rules.World) {
	enemies, bonuses := w.Coming()
	for _, list := range [...][]level.Spawn{enemies, bonuses} {
		for _, s := range list {
			left := w.Level.Song.BeatAt(s.Time) - w.Beat
			if left > 1 {
				break
			}
			if w.Admits(s) {
				c.ring(rules.Place(s), 8+34*left, kindColours[s.Kind].Times(0.6*(1-left)))
			}
		}
	}
}

func drawPlayer(c *Canvas, w *rules.World) {
	p, colour := &w.Player, Cyan
	if !w.Armed() {
		colour = Grey
		c.arc(p.At, 26, 0, 2*math.Pi*(p.DisarmedUntil-w.Time)/rules.Disarmed, 20, Red)
	} else {
		// This ring meets the ship on each beat: the moment for a wave.
		left := math.Ceil(w.Beat) - w.Beat
		c.ring(p.At, 20+40*left, Cyan.Times(0.45*(1-left)*(1-left)))
		c.ring(p.At, 20, Cyan.Times(0.08+0.6*Throb(w.Beat)))
	}
	if w.Time < p.SafeUntil {
		colour = colour.Times(0.65 + 0.3*math.Sin(w.Time*16))
	}
	if p.Shield {
		c.polygon(p.At, 27, w.Time, 6, Gold.Times(0.7))
	}
	c.Line(p.At.Plus(xy(-12, 0), 1), p.At.Plus(xy(-26-18*Throb(w.Beat)-max(0, p.Velocity.X)/25, 0), 1), 4, Colour{1, 0.6, 0.2})
	sprite(c, rules.Ship, p.At, 15, p.Velocity.Y/2200, 0.9, colour)
	c.glow(p.At, p.Radius, White)
}

func drawThings(c *Canvas, w *rules.World) {
	drawComing(c, w)
	for _, pickup := range w.Pickups {
		Sprite(c, pickup.Kind, pickup.At, pickup.Radius, 0, w.Beat)
	}
	for _, e := range w.Enemies {
		drawEnemy(c, w, e)
	}
	for _, shot := range w.Shots {
		if shot.Kind == rules.Shot {
			c.neon(shot.At, shot.At.Plus(shot.Velocity, -0.018), Cyan)
			continue
		}
		for echo := range 3 {
			c.arc(shot.At.Plus(xy(-11, 0), float64(echo)), shot.Radius, -1.3, 1.3, 8, White.Towards(Cyan, float64(echo)).Times(1/float64(1+echo)))
		}
	}
	for _, bullet := range w.Bullets {
		c.glow(bullet.At, 12+3*Throb(w.Beat), Red)
		c.glow(bullet.At, 5, White)
	}
	drawPlayer(c, w)
}
