package rules

import (
	"math"

	"burble/games/shmup/internal/level"
)

// bossStays is the most seconds that a boss fights for.
const bossStays = 45

// A BossFight is the state of the boss, which waits for the music before each attack.
type BossFight struct {
	Ship   *Thing // nil unless it is on the field
	Beaten bool
	// An attack is winding up from Asked until Due, unless Due is 0.
	Asked, Due float64

	attacks    int
	restsUntil float64
}

func (w *World) startBoss(ship *Thing) {
	seconds := min(w.Level.Seconds-w.Time, bossStays)
	ship.FullHealth = int(seconds * [...]float64{4, 6, 8}[w.Level.Difficulty] * (1 + 0.3*w.Heat))
	w.Boss = BossFight{Ship: ship, restsUntil: w.Level.Song.TimeOf(w.Beat + 1)}
}

// ScheduleBoss sets the time of the attack that is winding up, as the music has answered BossAsked.
// With no answer the attack comes on the level's own next bar.
func (w *World) ScheduleBoss(due float64) {
	if w.Boss.Due != 0 {
		w.Boss.Due = due
	}
}

func (w *World) runBoss() {
	b := &w.Boss
	switch {
	case b.Ship == nil:
	case b.Due != 0 && w.Time >= b.Due:
		w.bossAttack()
		b.Due, b.restsUntil = 0, w.Level.Song.TimeOf(w.Beat+0.5)
	case b.Due == 0 && w.Time > b.Ship.Born+bossStays:
		b.Ship.Fleeing = true
		w.endBoss()
	case b.Due == 0 && w.Time >= b.restsUntil:
		b.Asked, b.Due = w.Time, w.Level.Song.NextBar(w.Time)
		w.tell(BossAsked, b.Ship, 0)
	}
}

// bossAttack takes its patterns in turn, and thickens them once the boss is down to half.
func (w *World) bossAttack() {
	b := &w.Boss
	ship, fury := b.Ship, int(w.Level.Difficulty)
	if ship.Health*2 < ship.FullHealth {
		fury++
	}
	switch aim := ship.At.AngleTo(w.Player.At); b.attacks % 4 {
	case 0, 2:
		count := 18 + 6*fury
		w.fan(ship, count, float64(b.attacks), 2*math.Pi/float64(count), 200)
	case 1:
		for row := range 3 {
			w.fan(ship, 3+fury+row%2, aim, 0.17, 210+55*float64(row))
		}
	case 3: // A wall, with its gap on the note that is playing.
		for lane := -1; lane <= level.Lanes; lane++ {
			if gap := lane - ship.Lane; gap < -1 || gap > 1 {
				for _, offset := range [...]float64{-LaneGap / 4, LaneGap / 4} {
					w.fan(&Thing{At: Vec{Gate, LaneY(lane) + offset}, Lane: ship.Lane}, 1, math.Pi, 0, 230)
				}
			}
		}
	}
	b.attacks++
	w.tell(BossStruck, ship, 0)
}

func (w *World) endBoss() {
	w.tell(BossLeft, w.Boss.Ship, 0)
	w.Boss = BossFight{Beaten: w.Boss.Ship.Health <= 0}
	if w.Boss.Beaten {
		for _, bullet := range w.Bullets {
			bullet.gone = true
		}
	}
}
