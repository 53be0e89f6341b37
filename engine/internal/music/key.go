package music

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
)

// Scale is a set of pitches within an octave: bit n is n semitones above the root.
type Scale uint16

func scaleOf(steps ...int) (s Scale) {
	for _, step := range steps {
		s |= 1 << (step % 12)
	}
	return s
}

var major = scaleOf(0, 2, 4, 5, 7, 9, 11)

var scales = []struct {
	name  string
	scale Scale
}{
	{"major", major},
	{"minor", scaleOf(0, 2, 3, 5, 7, 8, 10)},
	{"ionian", major},
	{"dorian", scaleOf(0, 2, 3, 5, 7, 9, 10)},
	{"phrygian", scaleOf(0, 1, 3, 5, 7, 8, 10)},
	{"lydian", scaleOf(0, 2, 4, 6, 7, 9, 11)},
	{"mixolydian", scaleOf(0, 2, 4, 5, 7, 9, 10)},
	{"aeolian", scaleOf(0, 2, 3, 5, 7, 8, 10)},
	{"locrian", scaleOf(0, 1, 3, 5, 6, 8, 10)},
	{"harmonic minor", scaleOf(0, 2, 3, 5, 7, 8, 11)},
	{"melodic minor", scaleOf(0, 2, 3, 5, 7, 9, 11)},
	{"phrygian dominant", scaleOf(0, 1, 4, 5, 7, 8, 10)},
	{"major pentatonic", scaleOf(0, 2, 4, 7, 9)},
	{"minor pentatonic", scaleOf(0, 3, 5, 7, 10)},
	{"blues", scaleOf(0, 3, 5, 6, 7, 10)},
	{"whole tone", scaleOf(0, 2, 4, 6, 8, 10)},
	{"chromatic", 1<<12 - 1},
}

// ScaleNamed returns a scale by its name, in any letter case, or 0.
func ScaleNamed(name string) Scale {
	for _, s := range scales {
		if strings.EqualFold(s.name, name) {
			return s.scale
		}
	}
	return 0
}

// ScaleNames lists the scales.
func ScaleNames() (names []string) {
	for _, s := range scales {
		names = append(names, s.name)
	}
	return names
}

func (s Scale) has(step int) bool { return s&(1<<((step%12+12)%12)) != 0 }
func (s Scale) size() int         { return bits.OnesCount16(uint16(s)) }

// step returns the semitones from the root up to a degree, counted from 0.
func (s Scale) step(degree int) int {
	octaves := degree / s.size()
	for range degree % s.size() {
		s &= s - 1
	}
	return 12*octaves + bits.TrailingZeros16(uint16(s))
}

// Snap returns the pitch of the scale that is nearest to a number of semitones from its root: the lower of two.
func (s Scale) Snap(semitones float64) float64 {
	if s&(1<<12-1) == 0 || !(math.Abs(semitones) < 1e6) {
		return semitones
	}
	const hair = 1e-4 // so that rounding in a frequency does not decide a tie
	below, above := int(math.Floor(semitones)), int(math.Ceil(semitones))
	for !s.has(below) {
		below--
	}
	for !s.has(above) {
		above++
	}
	if float64(above)-semitones < semitones-float64(below)-hair {
		return float64(above)
	}
	return float64(below)
}

// Key is a tonic, in semitones above C, and a scale on it.
type Key struct {
	Tonic int
	Scale Scale
}

// CMajor is the key of a piece that names none.
var CMajor = Key{0, major}

// pitchClass reads a letter with its sharp or flat from the front of text.
func pitchClass(text string) (class int, rest string, ok bool) {
	if text == "" || text[0] < 'A' || text[0] > 'G' {
		return 0, text, false
	}
	class, rest = strings.IndexByte("C.D.EF.G.A.B", text[0]), text[1:]
	if after, sharp := strings.CutPrefix(rest, "#"); sharp {
		return (class + 1) % 12, after, true
	}
	if after, flat := strings.CutPrefix(rest, "b"); flat {
		return (class + 11) % 12, after, true
	}
	return class, rest, true
}

// ParseKey reads a key such as "F# minor", "Bb" or "Am".
func ParseKey(text string) (Key, error) {
	tonic, rest, ok := pitchClass(strings.TrimSpace(text))
	if !ok {
		return Key{}, fmt.Errorf("the key %.40q does not start with a note from A to G", text)
	}
	name := strings.Join(strings.Fields(rest), " ")
	switch name {
	case "":
		name = "major"
	case "m":
		name = "minor"
	}
	if ScaleNamed(name) == 0 {
		return Key{}, fmt.Errorf("unknown scale %.40q", name)
	}
	return Key{tonic, ScaleNamed(name)}, nil
}

var pitchNames = [12]string{"C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"}

func (k Key) String() string {
	for _, s := range scales {
		if s.scale == k.Scale {
			return pitchNames[k.Tonic] + " " + s.name
		}
	}
	return pitchNames[k.Tonic]
}

// tuning turns written notes into those that are played.
type tuning struct {
	key       Key
	scale     Scale // to bend the key's own to
	transpose float64
}

// pitch moves a note to the same degree of the other scale, or if that has more or fewer degrees
// to its nearest note. A note outside the key keeps its distance from the degree below it.
func (t tuning) pitch(key int) float64 {
	step := ((key-t.key.Tonic)%12 + 12) % 12
	switch written := t.key.Scale; {
	case t.scale == written:
	case t.scale.size() == written.size():
		degree := (written & (2<<step - 1)).size() - 1
		key += t.scale.step(degree) - written.step(degree)
	default:
		key += int(t.scale.Snap(float64(step))) - step
	}
	return float64(key) + t.transpose
}
