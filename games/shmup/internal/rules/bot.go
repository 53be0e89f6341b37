package rules

import "math"

// A Bot plays through the same controls as a person.
type Bot struct{ lastBeat float64 }

// Input tries each direction for a moment ahead, and takes the one that best trades danger against a target.
// The time is that of the song when the input will be applied.
func (b *Bot) Input(w *World, now float64) Input {
	goal := b.goal(w)
	in, least := Input{}, math.Inf(1)
	for _, x := range [...]float64{0, -1, 1} {
		for _, y := range [...]float64{0, -1, 1} {
			velocity := Vec{}.Plus(Vec{x, y}, w.Player.pace()/max(1, math.Hypot(x, y)))
			next := w.Player.At.Plus(velocity, 0.05)
			if cost := danger(w, velocity) + math.Abs(next.Y-goal.Y) + 0.3*math.Abs(next.X-goal.X); cost < least {
				in.Move, least = Vec{x, y}, cost
			}
		}
	}
	in.Fire = len(w.Enemies) > 0

	song := w.Level.Song
	if beat := math.Floor(song.BeatAt(now)); beat != b.lastBeat && now-song.TimeOf(beat) < BeatWindow {
		b.lastBeat, in.Wave = beat, true
	}
	return in
}

func (b *Bot) goal(w *World) Vec {
	goal, nearest := Vec{170, Height / 2}, math.Inf(1)
	consider := func(things []*Thing, lead, weight float64) {
		for _, t := range things {
			ahead := t.At.X - w.Player.At.X
			if cost := (ahead + 2*math.Abs(t.At.Y-w.Player.At.Y)) * weight; ahead > lead && !t.Fleeing && cost < nearest {
				goal.Y, nearest = t.At.Y, cost
			}
		}
	}
	consider(w.Enemies, 60, 1)
	consider(w.Pickups, 0, 0.7)
	return goal
}

func danger(w *World, velocity Vec) (sum float64) {
	for _, list := range [...][]*Thing{w.Bullets, w.Enemies} {
		for _, t := range list {
			for _, ahead := range [...]float64{0.05, 0.12, 0.2, 0.3} {
				ship := w.Player.At.Plus(velocity, min(ahead, 0.2))
				ship.Y = max(ceiling, min(ship.Y, floor))
				if gap := ship.distance(t.At.Plus(t.Velocity, ahead)) - t.Radius; gap < 30 {
					sum += (30 - gap) / ahead
				}
			}
		}
	}
	return sum
}
