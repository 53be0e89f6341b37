// Package compose makes up songs at random and plays them, so that their beats and bars are known.
// They are what the rhythm network learns from, and they vary far more than they please.
package compose

import (
	"math"
	"math/rand/v2"
)

// Rate is the sample rate of every song.
const Rate = 44100

// A Song is a mono excerpt and its truth, in seconds. One with no pulse has no beats.
type Song struct {
	Samples          []float32
	Beats, Downbeats []float64
}

// dice makes every choice.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool            { return d.Float64() < p }
func (d dice) within(low, high float64) float64 { return low + (high-low)*d.Float64() }

// scaled is even on a logarithmic scale.
func (d dice) scaled(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) gain(low, high float64) float64 { return math.Pow(10, d.within(low, high)/20) }

// weighted gives an index, each as often as its weight says.
func (d dice) weighted(weights ...float64) int {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	x := total * d.Float64()
	for i, w := range weights {
		if x -= w; x < 0 {
			return i
		}
	}
	return 0
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// A piece is the plan that all the players share. Its time is counted in slots, the shortest notes.
type piece struct {
	dice
	seconds    float64
	bpm        float64
	meter      int // beats in a bar
	division   int // slots in a beat: 2, 3 or 4
	swing      float64
	sectionLen int // slots
	slots      int
	beats      []float64 // the time of each, of which the first may lie before the excerpt
	free       bool      // no pulse: each note falls at random
	metronome  bool
	jitter     float64 // seconds

	scale  [7]int
	tonic  float64 // a MIDI key from C2, out of tune perhaps
	chords []int   // by slot: the degree of the root
}

// Random makes the song of a seed.
func Random(seed uint64, seconds float64) Song {
	p := &piece{dice: dice{rand.New(rand.NewPCG(seed, 0))}, seconds: seconds}
	p.planTime()
	p.planHarmony()
	song := Song{Samples: p.perform()}
	for i, t := range p.beats[:p.slots/p.division] {
		if t >= 0 && t < seconds && !p.free {
			song.Beats = append(song.Beats, t)
			if i%p.meter == 0 {
				song.Downbeats = append(song.Downbeats, t)
			}
		}
	}
	return song
}

func (p *piece) bar() int { return p.meter * p.division }

func (p *piece) planTime() {
	p.bpm = pick(p.dice, p.scaled(48, 205), p.within(62, 195), p.within(80, 150))
	if p.metronome = p.chance(0.05); p.metronome {
		p.bpm = p.scaled(42, 220)
	}
	p.meter = []int{4, 3, 6, 5, 7}[p.weighted(72, 21, 3, 2.5, 1.5)]
	sixteenths := min(max((215-p.bpm)/45, 0.7), 4) // slow music has room for short notes
	p.division = 2 + p.weighted(1, 0.22, sixteenths)
	if p.division == 2 && p.chance(0.3) || p.division == 4 && p.bpm < 120 && p.chance(0.15) {
		p.swing = p.within(0.12, 0.4)
	}
	p.sectionLen = p.bar() * pick(p.dice, 4, 4, 8, 8, 8)
	p.free = p.chance(0.09)
	p.jitter = pick(p.dice, 0, 0, p.within(0, 0.006), p.within(0, 0.014))

	period := 60 / p.bpm
	t, end := -p.within(0, float64(p.sectionLen/p.division)*period), p.seconds+1
	if p.chance(0.15) {
		t = pick(p.dice, 0, p.within(0, 0.3), p.within(0, 3))
	}
	if p.chance(0.1) {
		end -= p.within(2, 7)
	}
	var wander, trend float64
	if p.chance(0.3) {
		wander, trend = p.within(0, 0.015), p.NormFloat64()*0.003
	}
	for len(p.beats)%p.meter != 0 || t < end {
		if len(p.beats)*p.division%p.sectionLen == 0 && p.chance(0.02) {
			period *= p.scaled(0.75, 1.33)
		}
		p.beats = append(p.beats, t)
		t += period * (1 + wander*p.NormFloat64())
		period *= 1 + trend + wander*p.NormFloat64()/2
	}
	p.slots = len(p.beats) * p.division
	p.beats = append(p.beats, t)
}

// time gives the seconds at which a slot is written.
func (p *piece) time(slot int) float64 {
	slot = min(max(slot, 0), p.slots)
	beat, part := slot/p.division, float64(slot%p.division)
	if part == 0 {
		return p.beats[beat]
	}
	if slot%2 == 1 {
		part += p.swing
	}
	return p.beats[beat] + (p.beats[beat+1]-p.beats[beat])*part/float64(p.division)
}

// played gives the seconds at which a player reaches a slot.
func (p *piece) played(slot int) float64 {
	if p.free {
		return p.time(slot) + p.within(-1, 1)
	}
	return p.time(slot) + p.jitter*p.NormFloat64()
}

func (p *piece) planHarmony() {
	p.scale = pick(p.dice, [7]int{0, 2, 4, 5, 7, 9, 11}, [7]int{0, 2, 3, 5, 7, 8, 10}, [7]int{0, 2, 3, 5, 7, 9, 10}, [7]int{0, 1, 3, 5, 7, 8, 10})
	p.tonic = 31 + float64(p.IntN(12)) + pick(p.dice, 0, 0, p.within(-0.5, 0.5))
	pushes := pick(p.dice, 0, 0, 0, 0, 0.3, 0.7) // how often a chord comes an eighth early
	p.chords = make([]int, p.slots+p.sectionLen)
	degree := 0
	for section := 0; section < p.slots; section += p.sectionLen {
		halves := []int{1, 2, 4, 8, 16}[p.weighted(1400/p.bpm, 50, p.bpm/6, p.bpm/20, 7)] // of a bar, for each chord
		for half := 0; half*p.bar() < 2*p.sectionLen; half += halves {
			start := section + half/2*p.bar() + half%2*(p.meter+1)/2*p.division
			p.changeChord(&degree, start, pushes)
			if halves == 2 && p.chance(0.12) {
				p.changeChord(&degree, start+pick(p.dice, (p.meter+1)/2, p.meter-1)*p.division, pushes)
			}
		}
	}
}

func (p *piece) changeChord(degree *int, start int, pushes float64) {
	if start > 0 && p.chance(pushes) {
		start -= p.eighth()
	}
	if p.chance(0.9) {
		*degree = (*degree + 1 + p.IntN(6)) % 7
	}
	for slot := start; slot < len(p.chords); slot++ {
		p.chords[slot] = *degree
	}
}

// eighth is the slots from an off-beat to the next beat.
func (p *piece) eighth() int { return p.division / 2 }

// key gives the MIDI key of a degree of the scale, from 0 up.
func (p *piece) key(degree int) float64 { return p.tonic + float64(degree/7*12+p.scale[degree%7]) }
