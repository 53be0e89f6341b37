package analysis

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"burble/engine/internal/quantity"
)

const (
	maxBands                          = 16
	highestLow                        = 20000 // Hz
	leastSensitivity, mostSensitivity = 0.1, 10
)

// A Band is a range of frequencies with onsets and an energy of its own.
type Band struct {
	Name string  `json:"name"` // letters, digits and underscores, as in a patch
	Low  float64 `json:"low"`  // Hz
	High float64 `json:"high"`
	// Sensitivity divides the rise that an onset needs. It runs from 0.1 to 10, and 0 stands for 1.
	Sensitivity float64 `json:"sensitivity"`
}

var defaultBands = []Band{{"low", 20, 200, 1}, {"mid", 200, 4000, 1}, {"high", 4000, 20000, 1}}

// ParseBand reads NAME=LOW..HIGH or NAME=LOW..HIGH:SENSITIVITY, as in "kick=40..120Hz" or "lead=C4..B5:1.5".
func ParseBand(text string) (Band, error) {
	name, rest, named := strings.Cut(text, "=")
	span, sensitivity, sensitive := strings.Cut(rest, ":")
	low, high, ranged := strings.Cut(span, "..")
	if !named || !ranged {
		return Band{}, fmt.Errorf("band %q: write NAME=LOW..HIGH, as in kick=40..120Hz, or lead=C4..B5:1.5 with a sensitivity", text)
	}
	b := Band{Name: strings.TrimSpace(name), Sensitivity: 1}
	var lowErr, highErr, sensitivityErr error
	b.Low, lowErr = parse(low, quantity.Hertz, "a frequency or a note, such as 120Hz, 2kHz or C#3")
	b.High, highErr = parse(high, quantity.Hertz, "a frequency or a note, such as 120Hz, 2kHz or C#3")
	if sensitive {
		b.Sensitivity, sensitivityErr = parse(sensitivity, quantity.Percent, "a sensitivity, such as 1.5")
	}
	if err := cmp.Or(lowErr, highErr, sensitivityErr); err != nil {
		return Band{}, fmt.Errorf("band %q: %w", b.Name, err)
	}
	if _, unit, _ := quantity.Parse(strings.TrimSpace(low)); unit == quantity.None && b.Low > 0 && b.Low < 20 && b.High >= 1000*b.Low {
		return Band{}, fmt.Errorf("band %q: write the unit of %g too: Hz or kHz", b.Name, b.Low)
	}
	return b, b.check()
}

func parse(text string, want quantity.Unit, what string) (float64, error) {
	word := strings.Join(strings.Fields(text), "")
	if word != "" {
		word = strings.ToUpper(word[:1]) + word[1:] // c4 can only be a note
	}
	value, unit, err := quantity.Parse(word)
	if err != nil || unit != want && unit != quantity.None {
		return 0, fmt.Errorf("%q is not %s", text, what)
	}
	return value, nil
}

func (b Band) check() error {
	switch {
	case !isName(b.Name):
		return fmt.Errorf("band %q: a name is up to 64 letters, digits and underscores, and does not start with a digit", b.Name)
	case !(b.Low >= 0 && b.Low <= highestLow):
		return fmt.Errorf("band %q: its low end must be from 0 to %d Hz", b.Name, highestLow)
	case !(b.High >= b.Low):
		return fmt.Errorf("band %q: its high end, %.6g Hz, is below its low end, %.6g Hz", b.Name, b.High, b.Low)
	case !(b.High >= 10 && b.High <= 1e6):
		return fmt.Errorf("band %q: its high end must be from 10 Hz to 1000 kHz", b.Name)
	case !(b.Sensitivity >= leastSensitivity && b.Sensitivity <= mostSensitivity):
		return fmt.Errorf("band %q: its sensitivity must be from %g to %d", b.Name, leastSensitivity, mostSensitivity)
	}
	return nil
}

func isName(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != "" && len(text) <= 64
}

// settleBands checks bands, and gives a copy with the defaults filled in.
func settleBands(bands []Band) ([]Band, error) {
	if len(bands) == 0 {
		bands = defaultBands
	}
	if len(bands) > maxBands {
		return nil, fmt.Errorf("there are %d bands, and the limit is %d", len(bands), maxBands)
	}
	settled, named := make([]Band, len(bands)), map[string]bool{}
	for i, b := range bands {
		b.Sensitivity = cmp.Or(b.Sensitivity, 1)
		if err := b.check(); err != nil {
			return nil, err
		}
		if named[b.Name] {
			return nil, fmt.Errorf("there are two bands named %q", b.Name)
		}
		settled[i], named[b.Name] = b, true
	}
	return settled, nil
}
