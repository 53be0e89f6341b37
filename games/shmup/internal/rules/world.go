package rules

import (
	"math"
	"slices"

	"burble/games/shmup/internal/level"
)

// longestStep keeps fast bullets from passing through ships when frames are slow.
const longestStep = 1.0 / 60

// A World is one game in progress.
type World struct {
	Level *level.Level
	Time  float64 // seconds into the song
	Beat  float64

	Player                           Player
	Enemies, Shots, Bullets, Pickups []*Thing
	Boss                             BossFight
	Tally                            Tally
	// Heat runs from -1 to 1, and follows how well the player is doing.
	Heat float64

	events               []Event
	nextEnemy, nextBonus int
	lastID               int
	form                 form
}

// New starts a game.
func New(l *level.Level) *World {
	w := &World{Level: l, Beat: l.Song.BeatAt(0), form: form{hits: 0.3, kills: 0.6}}
	w.Player = Player{Thing: *w.newThing(Ship, Vec{140, Height / 2}, 6), Power: 1, lastWave: math.MinInt}
	return w
}

// Over says whether the song has ended.
func (w *World) Over() bool { return w.Time >= w.Level.Seconds }

// Advance plays on to a time of the song, and returns what happened. The events hold until the next call.
func (w *World) Advance(to float64, in Input) []Event {
	w.events = w.events[:0]
	to = min(to, w.Level.Seconds)
	for w.Time < to {
		w.step(min(to, w.Time+longestStep), in)
	}
	if in.Wave && !w.Over() {
		w.fireWave()
	}
	return w.events
}

func (w *World) step(to float64, in Input) {
	dt, before := to-w.Time, w.Beat
	w.Time, w.Beat = to, w.Level.Song.BeatAt(to)
	// The enemy's side moves in surges, fastest on the beat and slowest just before it.
	surge := w.Level.Song.TimeOf(Surge(w.Beat)) - w.Level.Song.TimeOf(Surge(before))

	w.movePlayer(dt, in, math.Floor(w.Beat*w.shotsPerBeat()) > math.Floor(before*w.shotsPerBeat()))
	for _, enemy := range w.Enemies {
		w.steer(enemy, dt)
	}
	for _, pickup := range w.Pickups {
		w.attract(pickup, dt)
	}
	move(w.Enemies, surge)
	move(w.Bullets, (surge+dt)/2)
	move(w.Pickups, surge)
	move(w.Shots, dt)

	if math.Floor(w.Beat+0.5) > math.Floor(before+0.5) {
		w.prepare(int(math.Floor(w.Beat + 0.5)))
	}
	if math.Floor(w.Beat) > math.Floor(before) {
		w.fireVolleys()
		w.fadeGroove()
	}
	w.arrive()
	w.runBoss()
	w.collide()
	w.sweep()
	w.adapt(dt)
}

// Surge bends a count of beats, so that most of each beat's progress comes at its start.
func Surge(beat float64) float64 {
	whole, part := math.Floor(beat), beat-math.Floor(beat)
	return whole + 0.3*part + 0.7*(1-math.Pow(1-part, 3))
}

func move(things []*Thing, seconds float64) {
	for _, t := range things {
		t.At = t.At.Plus(t.Velocity, seconds)
	}
}

func (w *World) sweep() {
	for _, list := range []*[]*Thing{&w.Enemies, &w.Shots, &w.Bullets, &w.Pickups} {
		*list = slices.DeleteFunc(*list, func(t *Thing) bool {
			if !t.gone && !t.outside() {
				return false
			}
			w.account(t, list == &w.Enemies)
			return true
		})
	}
}

// Things yields every ship, bullet and pickup.
func (w *World) Things(yield func(*Thing) bool) {
	for _, list := range [...][]*Thing{{&w.Player.Thing}, w.Enemies, w.Pickups, w.Bullets, w.Shots} {
		for _, t := range list {
			if !yield(t) {
				return
			}
		}
	}
}

func (w *World) newThing(kind level.Kind, at Vec, radius float64) *Thing {
	w.lastID++
	return &Thing{ID: w.lastID, Kind: kind, At: at, Radius: radius, Born: w.Time, Hurt: math.Inf(-1)}
}

func (w *World) tell(what Happening, t *Thing, points int) {
	w.events = append(w.events, Event{what, *t, points})
}
