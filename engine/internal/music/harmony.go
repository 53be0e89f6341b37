package music

import (
	"math"
	"sort"
	"strings"
)

// Chord is up to six pitches, in semitones above the C below its root. The root is first.
type Chord struct {
	Steps [6]uint8
	Count int
}

// Progression is a round of chords. One with none has no Length.
type Progression struct {
	Starts []Tick
	Chords []Chord // one with a Count of 0 is a rest
	Length Tick
}

var chordShapes = map[string][]uint8{
	"": {0, 4, 7}, "maj": {0, 4, 7}, "m": {0, 3, 7}, "min": {0, 3, 7}, "5": {0, 7},
	"dim": {0, 3, 6}, "aug": {0, 4, 8}, "sus2": {0, 2, 7}, "sus4": {0, 5, 7}, "sus": {0, 5, 7},
	"6": {0, 4, 7, 9}, "m6": {0, 3, 7, 9}, "7": {0, 4, 7, 10}, "maj7": {0, 4, 7, 11}, "m7": {0, 3, 7, 10},
	"mmaj7": {0, 3, 7, 11}, "m7b5": {0, 3, 6, 10}, "dim7": {0, 3, 6, 9}, "7sus4": {0, 5, 7, 10},
	"add9": {0, 4, 7, 14}, "madd9": {0, 3, 7, 14}, "9": {0, 4, 7, 10, 14}, "maj9": {0, 4, 7, 11, 14},
	"m9": {0, 3, 7, 10, 14}, "7b9": {0, 4, 7, 10, 13}, "m11": {0, 3, 7, 10, 14, 17}, "13": {0, 4, 7, 10, 14, 21},
}

// parseChord reads a symbol such as F#m7. The bass of C/G is allowed, and changes nothing.
func parseChord(symbol string) (chord Chord, ok bool) {
	symbol, bass, slashed := strings.Cut(symbol, "/")
	if _, rest, isNote := pitchClass(bass); slashed && (!isNote || rest != "") {
		return chord, false
	}
	root, shape, ok := pitchClass(symbol)
	for i, step := range chordShapes[shape] {
		chord.Steps[i], chord.Count = uint8(root)+step, i+1
	}
	return chord, ok && chord.Count > 0
}

// at returns the chord at a tick from the start, and the tick at which it gives way.
func (g *Progression) at(t Tick) (Chord, Tick) {
	within := modulo(t, g.Length)
	i := sort.Search(len(g.Starts), func(i int) bool { return g.Starts[i] > within })
	until := g.Length
	if i < len(g.Starts) {
		until = g.Starts[i]
	}
	if i == 0 {
		return Chord{}, t - within + until
	}
	return g.Chords[i-1], t - within + until
}

// Harmony is the key and chord as they sound. Pitches are as in MIDI, from middle C up before any transposition.
type Harmony struct {
	Tonic float64
	Scale Scale // on Tonic
	// Chord is its root and next three notes; a triad's fourth is the octave.
	Chord      [4]float64
	ChordScale Scale // all its notes, on its root
}

// Key returns the key that is nearest to what sounds.
func (h Harmony) Key() Key { return Key{(int(math.Round(h.Tonic))%12 + 12) % 12, h.Scale} }

const middleC = 60

// harmony takes no chord to mean that on the tonic.
func (t tuning) harmony(chord Chord) Harmony {
	if chord.Count == 0 {
		chord.Count = 3
		for i, near := range [...]float64{0, 3.6, 7} {
			chord.Steps[i] = uint8(t.key.Tonic + int(t.key.Scale.Snap(near)))
		}
	}
	h := Harmony{Tonic: float64(middleC+t.key.Tonic) + t.transpose, Scale: t.scale}
	for i := range max(chord.Count, len(h.Chord)) {
		pitch := t.pitch(middleC + int(chord.Steps[i%chord.Count]) + 12*(i/chord.Count))
		if i < len(h.Chord) {
			h.Chord[i] = pitch
		}
		h.ChordScale |= 1 << (int(math.Round(pitch-h.Chord[0])) % 12)
	}
	return h
}

// tuningIn returns the present tuning, for notes that are written in a key.
func (p *Player) tuningIn(key Key) tuning {
	t := tuning{key, key.Scale, p.tuning.transpose}
	if p.bent != 0 {
		t.scale = p.bent
	}
	return t
}

// widestTransposition is in semitones.
const widestTransposition = 120

// tune works out the tuning and when the chord changes, and moves the notes that are down if the tuning has changed.
func (p *Player) tune() {
	if p.over {
		p.chordEnds = endless
		return
	}
	before, bent := p.tuning, p.bent
	if p.score.Scale != 0 {
		name := p.stage.Text(p.score.Scale)
		scale := ScaleNamed(name)
		bad := scale == 0 && name != ""
		if !bad {
			p.bent = scale
		} else if !p.badScale {
			p.stage.Fault(p.score.ScaleFault, name, 0)
		}
		p.badScale = bad
	}
	p.tuning.transpose = max(-widestTransposition, min(p.optional(p.score.Transpose, 0), widestTransposition))
	if p.tuning = p.tuningIn(p.key()); p.tuning.transpose != before.transpose || p.bent != bent {
		for i := range p.held.all() {
			if note := &p.held.items[i]; note.pitched && p.clock.frameOf(note.until) > p.now {
				p.stage.Retune(note.voice, note.pitch(p.tuning))
			}
		}
	}
	if _, p.chordEnds = p.chordAt(p.clock.firstAt(p.now+1) - 1); p.clock.frameOf(p.chordEnds) <= p.now {
		p.chordEnds = p.clock.firstAt(p.now + 1)
	}
}

// chordAt returns the chord at a tick of the present section, and the tick at which it gives way.
func (c *course) chordAt(t Tick) (Chord, Tick) {
	chords, origin := &c.score.styleOf(c.section).Chords, c.origin
	if chords.Length == 0 {
		chords, origin = &c.score.Chords, 0
	}
	if chords.Length == 0 {
		return Chord{}, endless
	}
	chord, until := chords.at(t - origin)
	return chord, origin + until
}
