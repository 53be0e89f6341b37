package level

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is a type of enemy or of bonus.
type Kind string

// The enemies.
const (
	Straight Kind = "straight"
	Follower Kind = "chroma_follower"
	Rammer   Kind = "rammer"
	Giant    Kind = "giant"
	Striker  Kind = "fire_striker"
	Boss     Kind = "boss"
)

// The bonuses.
const (
	Gem    Kind = "gem"
	Power  Kind = "power"
	Speed  Kind = "speed"
	Shield Kind = "shield"
)

// Difficulty sets the number of enemies, their speed and what they score.
type Difficulty int

// The difficulties.
const (
	Easy Difficulty = iota
	Normal
	Hard
)

var difficultyNames = []string{"easy", "normal", "hard"}

func (d Difficulty) String() string { return difficultyNames[d] }

// MarshalText gives the difficulty's name.
func (d Difficulty) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a difficulty's name, in any case.
func (d *Difficulty) UnmarshalText(name []byte) error {
	i := slices.Index(difficultyNames, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("%q is not easy, normal or hard", name)
	}
	*d = Difficulty(i)
	return nil
}

// A Spawn is one arrival, always on a beat.
type Spawn struct {
	Time float64 `json:"time"`
	Kind Kind    `json:"kind"`
	// Lane is the note of that beat, in semitones above the tonic.
	Lane int `json:"lane"`
	// Rank is 0 for the leader of a wave. Its wingmen count up, and stand Across lanes higher and Behind places back.
	Rank   int `json:"rank,omitempty"`
	Across int `json:"across,omitempty"`
	Behind int `json:"behind,omitempty"`
}

// A Level is everything that will arrive during a song, in order of time.
type Level struct {
	Seconds    float64    `json:"seconds"`
	Difficulty Difficulty `json:"difficulty"`
	Seed       int64      `json:"seed"`
	Enemies    []Spawn    `json:"enemies"`
	Bonuses    []Spawn    `json:"bonuses"`
	Song       *Song      `json:"-"`
}
