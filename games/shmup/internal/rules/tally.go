package rules

import "math"

// A Tally is the record of a game.
type Tally struct {
	Score              int
	Shots, Hits        int // of the shots that have landed or left the field
	Enemies, Kills     int
	Bonuses, Collected int
	OnBeat, Deaths     int
}

// Grade sums up a game from S down to D, by its kills, its bonuses and its deaths a minute.
func (t Tally) Grade(seconds float64) string {
	merit := float64(t.Kills+t.Collected)/float64(max(1, t.Enemies+t.Bonuses)) - 0.05*float64(t.Deaths)*60/seconds
	for i, least := range [...]float64{0.85, 0.7, 0.5, 0.3} {
		if merit >= least {
			return "SABC"[i : i+1]
		}
	}
	return "D"
}

// form is how the player has done lately: running hit and kill ratios, and a count of deaths that fades.
type form struct{ hits, kills, deaths float64 }

func (w *World) award(points int) int {
	points = points * w.Player.Multiplier() * (2 + int(w.Level.Difficulty)) / 2
	w.Tally.Score += points
	return points
}

// account notes how a shot or an enemy ended.
func (w *World) account(t *Thing, enemy bool) {
	switch {
	case t.Kind == Shot:
		hit := len(t.struck)
		w.Tally.Shots++
		w.Tally.Hits += hit
		w.form.hits += (float64(hit) - w.form.hits) / 80
	case enemy && t.Health <= 0:
		w.form.kills += (1 - w.form.kills) / 20
	case enemy:
		w.form.kills -= w.form.kills / 20
	}
}

func (w *World) adapt(dt float64) {
	w.form.deaths *= math.Exp(-dt / 20)
	target := (w.form.hits - 0.3) + 2*(w.form.kills-0.6) - 0.45*w.form.deaths
	w.Heat += (max(-1, min(target, 1)) - w.Heat) * dt / 3
}
