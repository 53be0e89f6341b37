package rules

import (
	"slices"

	"burble/games/shmup/internal/level"
)

const (
	waveDamage      = 4
	killsPerPowerUp = 25
)

func (w *World) collide() {
	for _, shot := range w.Shots {
		w.land(shot)
	}
	for _, pickup := range w.Pickups {
		if pickup.touches(&w.Player.Thing) {
			w.collect(pickup)
		}
	}
	for _, list := range [...][]*Thing{w.Bullets, w.Enemies} {
		for _, threat := range list {
			if !threat.gone && w.Time >= w.Player.SafeUntil && threat.touches(&w.Player.Thing) {
				threat.gone = threat.Kind != level.Boss
				w.hurtPlayer()
			}
		}
	}
}

// land lets a shot hit one enemy. A wave passes through them all, and wipes out bullets.
func (w *World) land(shot *Thing) {
	for _, e := range w.Enemies {
		if e.gone || !shot.touches(e) || slices.Contains(shot.struck, e.ID) {
			continue
		}
		shot.struck = append(shot.struck, e.ID)
		if shot.Kind == Shot {
			shot.gone = true
			w.damage(e, 1)
			return
		}
		w.damage(e, waveDamage)
	}
	if shot.Kind == Shot {
		shot.gone = shot.At.X > Width
		return
	}
	shot.gone = w.Time-shot.Born > waveReach
	for _, bullet := range w.Bullets {
		bullet.gone = bullet.gone || shot.touches(bullet)
	}
}

func (w *World) damage(e *Thing, amount int) {
	e.Health -= amount
	e.Hurt = w.Time
	if e.Health > 0 {
		w.tell(Struck, e, 0)
		if !e.Fleeing && e.Kind != level.Boss && e.Health <= max(1, e.FullHealth/4) {
			e.Fleeing = true
			w.tell(Fled, e, 0)
		}
		return
	}
	e.gone = true
	w.Tally.Kills++
	w.tell(Killed, e, w.award(breeds[e.Kind].points))
	if e == w.Boss.Ship {
		w.endBoss()
	}
	if w.Tally.Kills%killsPerPowerUp == 0 {
		kind := level.Power
		if w.Player.Power == maxPower {
			kind = level.Shield
		}
		w.addPickup(kind, e.At, e.Lane)
	}
}
