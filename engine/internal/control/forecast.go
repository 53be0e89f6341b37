package control

import (
	"fmt"
	"slices"

	"burble/engine/internal/quantity"
	"burble/engine/internal/render"
)

// Foresight says what a client wants to be told ahead of time. With none of Beats, Bars and
// Sections it stands for all of them.
type Foresight struct {
	Ahead    float64 // seconds; 0 ends the forecasts
	Beats    bool
	Bars     bool // only the first beat of each
	Sections bool
	Everyone bool // of other clients' pieces too
}

var foresightWords = []string{"beats", "bars", "sections", "everyone"}

// flags are in the order of foresightWords.
func (f *Foresight) flags() []*bool { return []*bool{&f.Beats, &f.Bars, &f.Sections, &f.Everyone} }

func readForesight(values []Value) (*Foresight, error) {
	ahead, err := numberIn(values[0], quantity.Seconds)
	if err != nil {
		return nil, err
	}
	f := &Foresight{Ahead: ahead}
	for _, v := range values[1:] {
		i := slices.Index(foresightWords, v.text)
		if i < 0 {
			return nil, unknown("word", v.Text(), "forecast", foresightWords)
		}
		*f.flags()[i] = true
	}
	return f, nil
}

func (f *Foresight) words() []string {
	words := []string{formatNumber(f.Ahead)}
	for i, flag := range f.flags() {
		if *flag {
			words = append(words, foresightWords[i])
		}
	}
	return words
}

func (f *Foresight) resolve() (*render.Foresight, error) {
	if !(f.Ahead >= 0 && f.Ahead <= render.MaxAhead) {
		return nil, fmt.Errorf("a forecast looks from 0 to %d seconds ahead, not %v", render.MaxAhead, f.Ahead)
	}
	all := !f.Beats && !f.Bars && !f.Sections
	return &render.Foresight{Ahead: f.Ahead, Beats: f.Beats || all, Bars: f.Bars, Sections: f.Sections || all, Everyone: f.Everyone}, nil
}
