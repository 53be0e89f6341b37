package rules

import (
	"math"

	"burble/games/shmup/internal/level"
)

const (
	// BeatWindow is how many seconds either side of a beat count as on it.
	BeatWindow = 0.09
	// GroovePerLevel waves in time raise the multiplier by one.
	GroovePerLevel = 4
	// MaxMultiplier is the highest multiplier.
	MaxMultiplier = 5
	// Disarmed is how many seconds of fire a death costs.
	Disarmed = 3.0

	maxPower, maxSpeed = 3, 2
	grooveLasts        = 8 // beats
	waveReach          = 0.42
)

// A Player is the ship, with what it has collected.
type Player struct {
	Thing
	Power, Speed int
	Shield       bool
	Groove       int
	// DisarmedUntil and SafeUntil are times of the song.
	DisarmedUntil, SafeUntil float64

	firing   bool
	lastShot float64
	lastWave int // the beat of the latest try
	lastGood float64
}

// Multiplier is what the groove makes of every score.
func (p *Player) Multiplier() int { return 1 + p.Groove/GroovePerLevel }

// Armed says whether the player can fire.
func (w *World) Armed() bool { return w.Time >= w.Player.DisarmedUntil }

func (p *Player) pace() float64 { return 290 + 45*float64(p.Speed) }

// shotsPerBeat divides the beat so that held fire is about as fast in any song.
func (w *World) shotsPerBeat() float64 { return max(1, math.Round(420/w.Level.Song.Tempo(w.Time)/2)*2) }

// movePlayer fires at once on a press, and from then on with the subdivisions of the beat.
func (w *World) movePlayer(dt float64, in Input, onSubdivision bool) {
	p := &w.Player
	p.Velocity = Vec{}.Plus(in.Move, p.pace()/max(1, in.Move.distance(Vec{})))
	p.At = p.At.Plus(p.Velocity, dt)
	p.At = Vec{max(20, min(p.At.X, Gate-70)), max(ceiling, min(p.At.Y, floor))}

	pressed := in.Fire && !p.firing
	p.firing = in.Fire
	if !w.Armed() || !(pressed || in.Fire && onSubdivision) || w.Time-p.lastShot < 0.07 {
		return
	}
	p.lastShot = w.Time
	for barrel := range p.Power {
		side := float64(barrel) - float64(p.Power-1)/2
		shot := w.newThing(Shot, p.At.Plus(Vec{16, 12 * side}, 1), 5)
		shot.Velocity, shot.Lane = Vec{860, 45 * side}, barrel
		w.Shots = append(w.Shots, shot)
	}
}

// fireWave allows one try a beat, so hammering the button gains nothing.
func (w *World) fireWave() {
	if !w.Armed() {
		return
	}
	p, nearest := &w.Player, math.Round(w.Beat)
	again := p.lastWave == int(nearest)
	p.lastWave = int(nearest)
	if again || math.Abs(w.Time-w.Level.Song.TimeOf(nearest)) > BeatWindow {
		p.Groove = max(0, p.Groove-GroovePerLevel)
		w.tell(OffBeat, &p.Thing, 0)
		return
	}
	before := p.Multiplier()
	p.Groove, p.lastGood = min(p.Groove+1, GroovePerLevel*(MaxMultiplier-1)), w.Beat
	w.Tally.OnBeat++
	wave := w.newThing(Wave, p.At, 24+4*float64(p.Multiplier()))
	wave.Velocity = Vec{X: 760}
	w.Shots = append(w.Shots, wave)
	w.tell(OnBeat, &p.Thing, 0)
	if p.Multiplier() > before {
		w.tell(GrooveRose, &p.Thing, 0)
	}
}

func (w *World) fadeGroove() {
	if p := &w.Player; w.Beat-p.lastGood > grooveLasts {
		p.Groove = max(0, p.Groove-1)
	}
}

// hurtPlayer never ends the game: a death costs points, a few seconds of fire, the groove and a barrel.
func (w *World) hurtPlayer() {
	p := &w.Player
	p.Hurt = w.Time
	if p.Shield {
		p.Shield, p.SafeUntil = false, w.Time+1
		w.tell(Deflected, &p.Thing, 0)
		return
	}
	cost := min(w.Tally.Score, max(500, w.Tally.Score/20))
	w.Tally.Score -= cost
	w.Tally.Deaths++
	w.form.deaths++
	p.Groove, p.Power = 0, max(1, p.Power-1)
	p.DisarmedUntil, p.SafeUntil = w.Time+Disarmed, w.Time+Disarmed+1
	w.tell(Died, &p.Thing, -cost)
}

func (w *World) addPickup(kind level.Kind, at Vec, lane int) {
	pickup := w.newThing(kind, at, 20)
	pickup.Velocity, pickup.Lane = Vec{X: -210}, lane
	w.Pickups = append(w.Pickups, pickup)
	w.Tally.Bonuses++
}

func (w *World) attract(pickup *Thing, dt float64) {
	if pickup.At.distance(w.Player.At) < 85 {
		pickup.At = pickup.At.Plus(Polar(340, pickup.At.AngleTo(w.Player.At)), dt)
	}
}

func (w *World) collect(pickup *Thing) {
	p, points := &w.Player, 250
	switch pickup.Kind {
	case level.Gem:
		points = 100
	case level.Power:
		p.Power = min(p.Power+1, maxPower)
	case level.Speed:
		p.Speed = min(p.Speed+1, maxSpeed)
	case level.Shield:
		p.Shield = true
	}
	pickup.gone = true
	w.Tally.Collected++
	w.tell(Collected, pickup, w.award(points))
}
