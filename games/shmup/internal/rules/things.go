// Package rules plays a level: ships, bullets, pickups and the score. Its clock is the song as it is heard.
// It knows nothing of windows or sound, and tells of what happens through events.
package rules

import (
	"math"

	"burble/games/shmup/internal/level"
)

// The field, in units that are pixels of the default window.
const (
	Width, Height = 960.0, 540.0
	// Gate is the x at which things arrive.
	Gate = 820.0
	// LaneGap is the height of a lane.
	LaneGap = 34.0

	ceiling, floor = 66.0, 494.0
)

// LaneY returns the y of a lane. The tonic is the lowest.
func LaneY(lane int) float64 { return 467 - LaneGap*float64(lane) }

// A Vec is a point or a velocity. Y points down.
type Vec struct{ X, Y float64 }

// Polar returns the vector of a length at an angle.
func Polar(length, angle float64) Vec { return Vec{length * math.Cos(angle), length * math.Sin(angle)} }

// Plus returns v + scale × w.
func (v Vec) Plus(w Vec, scale float64) Vec { return Vec{v.X + w.X*scale, v.Y + w.Y*scale} }

// AngleTo returns the direction from v to w.
func (v Vec) AngleTo(w Vec) float64 { return math.Atan2(w.Y-v.Y, w.X-v.X) }

func (v Vec) distance(w Vec) float64 { return math.Hypot(v.X-w.X, v.Y-w.Y) }

// The kinds of thing that a level does not list.
const (
	Ship   level.Kind = "ship"
	Shot   level.Kind = "shot"
	Wave   level.Kind = "wave" // the shot that must be fired on the beat
	Bullet level.Kind = "bullet"
)

// A Thing is a ship, a bullet or a pickup.
type Thing struct {
	ID       int
	Kind     level.Kind
	At       Vec
	Velocity Vec
	Radius   float64
	Lane     int
	Born     float64

	Health, FullHealth int
	Hurt               float64 // when it was last hit
	Fleeing            bool
	Aiming             bool // it will fire on the next beat

	struck []int // the enemies that a wave has passed through
	gone   bool
}

func (t *Thing) touches(other *Thing) bool { return t.At.distance(other.At) < t.Radius+other.Radius }

func (t *Thing) outside() bool {
	const margin = 60
	return t.At.X < -margin || t.At.X > Width+3*margin || t.At.Y < ceiling-30 || t.At.Y > Height+margin
}

// Input is what the player is doing.
type Input struct {
	Move Vec  // each part from -1 to 1
	Fire bool // held
	Wave bool // just pressed
}

// A Happening is a type of event.
type Happening int

// What can happen.
const (
	Approaching Happening = iota // a wave's leader arrives on the next beat
	Arrived
	Aimed // an enemy fires on the next beat
	Struck
	Killed
	Fled
	Collected
	Deflected // the shield took a hit
	Died
	OnBeat // a wave was fired in time
	OffBeat
	GrooveRose
	BossAsked // the boss wants the next bar line to attack on
	BossStruck
	BossLeft // dead or not
)

// An Event is something to be heard or seen.
type Event struct {
	What   Happening
	Thing  Thing
	Points int
}
