package compose

import "math"

// A figure is a rhythm that repeats: the force of the note in each slot, or 0.
type figure []float64

func (f figure) at(slot int) float64 { return f[slot%len(f)] }

// stress is how strong a slot's place in the bar is, from 0 (between eighths) to 4 (the downbeat).
func (p *piece) stress(slot int) int {
	slot %= p.bar()
	switch {
	case slot == 0:
		return 4
	case p.meter > 3 && slot == (p.meter+1)/2*p.division:
		return 3
	case slot%p.division == 0:
		return 2
	case slot%p.division == p.division-p.eighth():
		return 1
	}
	return 0
}

// byStress fills some bars, with a chance for each stress.
func (p *piece) byStress(bars int, chances ...float64) figure {
	f, accents := make(figure, bars*p.bar()), p.within(0, 0.12)
	for slot := range f {
		if stress := p.stress(slot); p.chance(chances[stress]) {
			f[slot] = 1 - accents*float64(4-stress)
		}
	}
	return f
}

// onBeats fills a bar with the beats, counted from 0, that are wanted.
func (p *piece) onBeats(wanted func(beat int) bool) figure {
	f := make(figure, p.bar())
	for beat := range p.meter {
		if wanted(beat) {
			f[beat*p.division] = 1
		}
	}
	return f
}

// backbeat is beats two and four, or the "pah-pah" of a waltz.
func (p *piece) backbeat() figure {
	if p.meter%3 == 0 {
		which := p.weighted(3, 1, 1)
		return p.onBeats(func(beat int) bool { return beat%3 != 0 && (which == 0 || beat%3 == which) })
	}
	return p.onBeats(func(beat int) bool { return beat%2 == 1 })
}

func (p *piece) strongBeats() figure   { return p.byStress(1, 0, 0, 0, 1, 1) }
func (p *piece) quarters() figure      { return p.byStress(1, 0, 0, 1, 1, 1) }
func (p *piece) eighths() figure       { return p.byStress(1, 0, 1, 1, 1, 1) }
func (p *piece) everySlot() figure     { return p.byStress(1, 1, 1, 1, 1, 1) }
func (p *piece) offBeats() figure      { return p.byStress(1, 0, 1, 0, 0, 0) }
func (p *piece) downbeatsOnly() figure { return p.byStress(1, 0, 0, 0, 0, 1) }

// cell repeats one beat's rhythm, as a gallop or a ride cymbal does.
func (p *piece) cell() figure {
	f := p.byStress(1, 0.45, 0.8, 1, 1, 1)
	length := p.division
	if p.meter%2 == 0 && p.chance(0.4) {
		length *= 2
	}
	for slot := length; slot < len(f); slot++ {
		f[slot] = f[slot-length]
	}
	return f
}

// grouped runs across the beat in threes and twos, as a tresillo or a clave does.
func (p *piece) grouped() figure {
	unit := pick(p.dice, 1, p.eighth())
	if p.division == 3 {
		return p.cell()
	}
	f := make(figure, p.bar()*pick(p.dice, 1, 1, 2))
	if p.meter == 4 && len(f) >= 16*unit && p.chance(0.4) {
		f = f[:len(f)/2]
	}
	for slot := 0; slot < len(f)-unit; slot += unit * pick(p.dice, 3, 3, 3, 3, 2, 2, 4, 1) {
		f[slot] = 1
	}
	return f
}

// loose is a made-up rhythm with a density from 0 to 1. It prefers strong places, but may come early for them.
func (p *piece) loose(bars int, density float64) figure {
	f := p.byStress(bars, 0.6*math.Pow(density, 2), 0.9*density, 0.15+0.85*math.Sqrt(density), 0.5+0.45*density, 0.92)
	pushes := pick(p.dice, 0, 0, 0.15, 0.4)
	for slot := p.division; slot <= len(f); slot += p.division {
		if at := slot % len(f); f[at] > 0 && p.chance(pushes) && (at > 0 || p.chance(0.4)) {
			f[slot-pick(p.dice, p.eighth(), p.eighth(), 1)], f[at] = 1, 0
		}
	}
	return f
}

// merged has the notes of both.
func merged(a, b figure, forceOfB float64) figure {
	f := make(figure, max(len(a), len(b)))
	for slot := range f {
		f[slot] = max(a.at(slot), forceOfB*b.at(slot))
	}
	return f
}

// oneOf makes one of several figures, each as often as its weight says.
func (p *piece) oneOf(weights []float64, makers ...func() figure) figure {
	return makers[p.weighted(weights...)]()
}

// looseUpTo is a maker of loose figures.
func (p *piece) looseUpTo(density float64) func() figure {
	return func() figure { return p.loose(pick(p.dice, 1, 1, 2), p.within(0.05, density)) }
}
