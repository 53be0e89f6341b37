package rules

import (
	"math"

	"burble/games/shmup/internal/level"
)

type breed struct {
	health, points int
	radius, speed  float64
}

var breeds = map[level.Kind]breed{
	level.Straight: {2, 50, 14, 185},
	level.Follower: {4, 120, 15, 120},
	level.Rammer:   {3, 100, 14, 235},
	level.Giant:    {12, 300, 34, 65},
	level.Striker:  {6, 200, 19, 90},
	level.Boss:     {0, 5000, 58, 0},
}

// pace scales the speed of enemies and of their bullets.
func (w *World) pace() float64 {
	return [...]float64{0.82, 1, 1.18}[w.Level.Difficulty] * (1 + 0.15*w.Heat)
}

// Place returns where a spawn arrives. A wingman that would be off the field is mirrored.
func Place(s level.Spawn) Vec {
	if s.Kind == level.Boss {
		return Vec{Gate, Height / 2}
	}
	lane := s.Lane + s.Across
	behind := float64(s.Behind)
	if lane < 0 || lane >= level.Lanes {
		lane, behind = s.Lane-s.Across, behind+1
	}
	return Vec{Gate + 36*behind, LaneY(lane)}
}

// Coming returns the enemies and the bonuses that are still to arrive.
func (w *World) Coming() (enemies, bonuses []level.Spawn) {
	return w.Level.Enemies[w.nextEnemy:], w.Level.Bonuses[w.nextBonus:]
}

// Admits says whether an enemy of the level would be let in now. A leader always is, so the pattern stays.
// Wingmen stay away from a player who is struggling, from a crowded field and from the boss.
func (w *World) Admits(s level.Spawn) bool {
	crowd := 14 + 6*int(w.Level.Difficulty)
	return s.Rank == 0 || w.Boss.Ship == nil && len(w.Enemies) < crowd && w.Heat > -0.6+0.1*float64(s.Rank)
}

func (w *World) arrive() {
	for ; w.nextEnemy < len(w.Level.Enemies) && w.Level.Enemies[w.nextEnemy].Time <= w.Time; w.nextEnemy++ {
		s := w.Level.Enemies[w.nextEnemy]
		if !w.Admits(s) {
			continue
		}
		w.addEnemy(s)
		if s.Rank == 0 && w.Heat > 0.5 && w.Boss.Ship == nil { // A player who is doing well gets one more.
			w.addEnemy(level.Spawn{Kind: level.Rammer, Lane: (s.Lane + level.Lanes/2) % level.Lanes, Behind: 2})
		}
	}
	for ; w.nextBonus < len(w.Level.Bonuses) && w.Level.Bonuses[w.nextBonus].Time <= w.Time; w.nextBonus++ {
		s := w.Level.Bonuses[w.nextBonus]
		w.addPickup(s.Kind, Place(s), s.Lane)
	}
}

func (w *World) addEnemy(s level.Spawn) {
	b := breeds[s.Kind]
	e := w.newThing(s.Kind, Place(s), b.radius)
	e.Lane, e.FullHealth, e.Velocity = s.Lane, b.health, Vec{X: -b.speed * w.pace()}
	if s.Kind == level.Boss {
		w.startBoss(e)
	}
	e.Health = e.FullHealth
	w.Enemies = append(w.Enemies, e)
	w.Tally.Enemies++
	w.tell(Arrived, e, 0)
}

func (w *World) steer(e *Thing, dt float64) {
	switch {
	case e.Fleeing:
		away := Vec{70, math.Copysign(170, e.At.Y-w.Player.At.Y)}
		e.Velocity = e.Velocity.Plus(away.Plus(e.Velocity, -1), 2.5*dt)
	case e.Kind == level.Follower:
		e.Velocity.Y = max(-420, min((LaneY(e.Lane)-e.At.Y)*6, 420))
	case e.Kind == level.Boss:
		e.Velocity.Y = max(-70, min(LaneY(max(2, min(e.Lane, 9)))-e.At.Y, 70))
	case e.Kind == level.Rammer && e.At.X > w.Player.At.X+70:
		charge := Polar(breeds[e.Kind].speed*w.pace(), e.At.AngleTo(w.Player.At))
		e.Velocity = e.Velocity.Plus(charge.Plus(e.Velocity, -1), 3*dt)
	}
}

// prepare runs half a beat before each beat, so that the player sees what is coming and its sound can land on the beat.
func (w *World) prepare(beat int) {
	song := w.Level.Song
	lane := song.Lane(beat)
	for _, e := range w.Enemies {
		if e.Kind == level.Follower || e.Kind == level.Boss {
			e.Lane = lane
		}
		if !e.Fleeing && e.At.X > w.Player.At.X+110 && w.firesOn(e, beat) {
			e.Aiming = true
			w.tell(Aimed, e, 0)
		}
	}
	enemies, _ := w.Coming()
	if len(enemies) > 0 && enemies[0].Time < song.TimeOf(float64(beat)+0.5) {
		w.tell(Approaching, &Thing{Kind: enemies[0].Kind, At: Place(enemies[0]), Lane: enemies[0].Lane}, 0)
	}
}

// firesOn spaces a ship's volleys by whole beats: fewer in a fast song, and more for a better player.
func (w *World) firesOn(e *Thing, beat int) bool {
	song := w.Level.Song
	seconds := [...]float64{1.8, 1, 0.6}[w.Level.Difficulty] * (1 - 0.4*w.Heat)
	switch e.Kind {
	case level.Giant:
		return song.IsDownbeat(beat)
	case level.Striker:
		seconds *= 1.5
	case level.Follower:
	default:
		return false
	}
	every := 1 << max(0, int(math.Round(math.Log2(seconds*song.Tempo(w.Time)/60))))
	return (beat-int(math.Round(song.BeatAt(e.Born)))-1)%every == 0
}

func (w *World) fireVolleys() {
	for _, e := range w.Enemies {
		if !e.Aiming {
			continue
		}
		e.Aiming = false
		switch e.Kind {
		case level.Follower:
			w.fan(e, 1, math.Pi, 0, 300)
		case level.Giant:
			w.fan(e, 3, e.At.AngleTo(w.Player.At), 0.22, 190)
		case level.Striker:
			w.fan(e, 6, math.Floor(w.Beat)*0.26, math.Pi/3, 170)
		}
	}
}

// fan fires bullets at even angles around a direction.
func (w *World) fan(from *Thing, count int, direction, gap, speed float64) {
	for i := range count {
		angle := direction + gap*(float64(i)-float64(count-1)/2)
		bullet := w.newThing(Bullet, from.At.Plus(Polar(from.Radius, angle), 1), 5)
		bullet.Velocity, bullet.Lane = Polar(speed*w.pace(), angle), from.Lane
		w.Bullets = append(w.Bullets, bullet)
	}
}
