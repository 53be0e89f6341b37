package render

import (
	"math"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

// follow returns where the music that an instance follows is, for a formula that reads it. Finding
// that out may evaluate the piece's own formulas, so it is done before the registers are filled.
func (r *Renderer) follow(in *instance) followed {
	p := r.pieceOf(in)
	return followed{p, p.view()}
}

type followed struct {
	piece *piece
	at    *music.Position
}

func (f followed) beatSeconds() float64 { return 60 / f.at.Tempo * 4 / float64(f.at.Meter.Unit) }

func (f followed) barSeconds() float64 { return f.beatSeconds() * float64(f.at.Meter.Beats) }

func (f followed) read(what program.Reading, band string) program.Value {
	h := &f.at.Harmony
	hertz := func(key float64) program.Value { return program.Number(quantity.KeyHertz(key)) }
	middleOf := func(step program.Reading) float64 { return (float64(step) + 0.5) * 12 / program.SnapSteps }
	switch {
	case what == program.ReadBar:
		return program.Number(float64(f.at.Bar))
	case what == program.ReadBeat:
		return program.Number(float64(f.at.Beat))
	case what == program.ReadSection:
		return program.Text(f.piece.viewedSection)
	case what == program.ReadIntensity || what == program.ReadBand:
		return program.Number(f.piece.readSong(what, band))
	case what == program.ReadKey:
		return hertz(h.Tonic)
	case what < program.ReadKeySnap:
		return hertz(h.Chord[what-program.ReadChord])
	case what < program.ReadChordSnap:
		return hertz(h.Tonic + h.Scale.Snap(middleOf(what-program.ReadKeySnap)))
	}
	return hertz(h.Chord[0] + h.ChordScale.Snap(middleOf(what-program.ReadChordSnap)))
}

// stretchEverys keeps each `every` that counts beats on its beat, by scaling what is left of its round.
func (r *Renderer) stretchEverys(in *instance) {
	var moved *timer
	now := float64(in.clock(r.now))
	for link := &in.timers; *link != nil; {
		t := *link
		period := t.period
		if t.every != 0 && !t.idle && in.event.Everys[t.every-1].Period.Reads&program.ReadsTempo != 0 {
			period = r.number(in, &in.event.Everys[t.every-1].Period) * r.rate
		}
		if period == t.period || !(period > 0 && period < 1e15) {
			link = &t.next
			continue
		}
		t.exact, t.period = now+(t.exact-now)*period/t.period, period
		t.at = Frame(max(math.Round(t.exact), now))
		*link, t.next, moved = t.next, moved, t
	}
	for moved != nil {
		t := moved
		moved = t.next
		r.arm(in, t)
	}
}
