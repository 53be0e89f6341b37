package compose

import "slices"

// A role is what a pitched instrument does.
type role int

const (
	bass role = iota
	chords
	pad
	arpeggio
	melody
	riff
)

// A part is what one player repeats during a section.
type part struct {
	rhythm figure
	steps  []int   // by slot of the rhythm: degrees above the chord's root
	legato float64 // the share of the time up to the next note for which one is held
}

func (p *piece) newPart(r role) part {
	var rhythm figure
	switch r {
	case bass:
		rhythm = p.oneOf([]float64{1.5, 1.5, 2, 2.5, 0.5, 0.4, 1, 1.3, 6}, p.downbeatsOnly, p.strongBeats, p.quarters,
			p.eighths, p.everySlot, p.offBeats, p.cell, p.grouped, p.looseUpTo(0.9))
	case chords:
		rhythm = p.oneOf([]float64{1.5, 1.5, 1.5, 1.2, float64(1 + 4*(p.meter%2)), 1, 1.5, 4}, p.downbeatsOnly, p.quarters,
			p.eighths, p.offBeats, p.backbeat, p.cell, p.grouped, p.looseUpTo(0.9))
	case pad:
		rhythm = figure{0}
	case arpeggio:
		rhythm = p.oneOf([]float64{3, 3, 0.7, 1}, p.eighths, p.everySlot, p.quarters, p.cell)
	case melody:
		rhythm = p.loose(pick(p.dice, 2, 4, 4, 8), p.within(0.1, 0.9))
		for bar, phrase := p.bar(), pick(p.dice, 2, 4)*p.bar(); bar <= len(rhythm); bar += p.bar() {
			if bar%phrase == 0 && p.chance(0.7) { // a phrase ends on a long note, and the next may have a pick-up
				clear(rhythm[bar-p.bar()+1+p.IntN(2)*p.division : bar-p.IntN(2)*p.division])
			}
		}
	case riff:
		rhythm = p.oneOf([]float64{2, 2, 2, 1.5, 4}, p.eighths, p.everySlot, p.cell, p.grouped, p.looseUpTo(1))
	}
	rhythm = merged(rhythm, make(figure, p.bar()*pick(p.dice, 1, 1, 2)), 0)
	return part{rhythm, p.newSteps(r, len(rhythm)), pick(p.dice, 1, 0.95, p.within(0.3, 1))}
}

func (p *piece) newSteps(r role, slots int) []int {
	steps, roaming := make([]int, slots), pick(p.dice, 0, 0.2, 0.5, 0.9)
	cycle, step := pick(p.dice, slots, p.bar(), p.bar(), p.division*pick(p.dice, 1, 2), 3), 4
	for slot := range steps {
		switch {
		case r == melody:
			step = min(max(step+p.IntN(5)-2, 0), 10)
			steps[slot] = step
		case r == arpeggio && slot >= cycle:
			steps[slot] = steps[slot-cycle]
		case r == arpeggio && (slot > 0 || p.chance(0.3)):
			steps[slot] = pick(p.dice, 0, 2, 4, 4, 7, 7, 9, 11)
		case r == bass && p.stress(slot) < 4 && p.chance(roaming):
			steps[slot] = pick(p.dice, 4, 4, 7, 7, 2, 6, 1, 3)
		case r == riff && p.chance(roaming/2+0.4*float64(slot*slot)/float64(slots*slots)): // riffs turn around at their end
			steps[slot] = p.IntN(8)
		case r == riff && slot > 0 && p.stress(slot) < 2 && p.chance(0.6):
			steps[slot] = steps[slot-1]
		}
	}
	return steps
}

func (p *piece) playPart(track []float32, r role, heavy bool) {
	voice, part := p.newInstrument(r), p.newPart(r)
	octave := [...]int{bass: 0, chords: 2, pad: 2, arpeggio: 2, melody: 3, riff: 1}[r]
	if r != bass && r != riff {
		octave += pick(p.dice, -1, 0, 0, 0, 1)
	}
	stack := []int{0}
	switch {
	case r == chords || r == pad:
		stack = pick(p.dice, []int{0, 2, 4}, []int{0, 2, 4}, []int{2, 4, 7}, []int{0, 2, 4, 6}, []int{0, 4, 9})
	case r == riff && p.chance(0.7):
		stack = []int{0, 4}
	}
	follows, restrikes := r != melody && (r != riff || p.chance(0.6)), r == pad || r != melody && p.chance(0.6)
	unevenness, freedom := p.within(0, 0.25), 0.0
	if r == melody && p.chance(0.3) { // a singer
		freedom = p.within(0, 0.03)
	}
	for section := 0; section < p.slots; section += p.sectionLen {
		if p.chance(0.4) || r == melody {
			part = p.newPart(r)
		}
		if !heavy && p.chance(0.12) {
			continue
		}
		force := func(slot int) float64 {
			if restrikes && (slot == section || p.chords[slot] != p.chords[slot-1]) {
				return 1
			}
			return part.rhythm.at(slot)
		}
		end := min(section+p.sectionLen, p.slots)
		for slot, next := section, 0; slot < end; slot = next {
			for next = slot + 1; next < end && force(next) == 0; {
				next++
			}
			if force(slot) == 0 {
				continue
			}
			degree := 7*octave + part.steps[slot%len(part.steps)]
			if follows || r == melody && p.stress(slot) > 2 {
				degree += p.chords[slot]
			}
			start, length := p.played(slot)+freedom*p.NormFloat64(), (p.time(next)-p.time(slot))*part.legato
			if r == pad {
				length /= part.legato
			}
			for i, above := range stack {
				voice.play(track, start+float64(i)*voice.strum, length, p.key(degree+above), force(slot)*(1+unevenness*p.within(-1, 1)))
			}
		}
	}
	if r == riff && (heavy || p.chance(0.5)) {
		p.distort(track)
	}
	if r != bass && p.chance(0.1) { // an echo
		mixAt(track, slices.Clone(track), 60/p.bpm*pick(p.dice, 0.5, 0.75, 0.75, p.within(0.2, 1)), p.gain(-14, -4))
	}
}

// perform chooses the players, and mixes them.
func (p *piece) perform() []float32 {
	mix, track := make([]float32, int(p.seconds*Rate)), make([]float32, int(p.seconds*Rate))
	add := func(lowest, highest float64) { // decibels
		mixAt(mix, track, 0, p.gain(lowest, highest)/rms(track))
		clear(track)
	}
	if p.metronome {
		p.playMetronome(track)
		add(0, 0)
		return p.master(mix, false)
	}
	heavy := p.chance(0.25)
	if heavy && p.chance(0.95) || p.chance(0.68) {
		p.playDrums(track, heavy)
		add(-9, 5)
	}
	chances := [...]float64{bass: 0.85, chords: 0.6, pad: 0.4, arpeggio: 0.35, melody: 0.7, riff: 0.15}
	if heavy {
		chances = [...]float64{bass: 0.85, chords: 0.05, pad: 0.1, arpeggio: 0.1, melody: 0.35, riff: 1}
	}
	thinning := pick(p.dice, 1, 1, 1, 1, 1, 0.5)
	if p.free {
		thinning = p.Float64() * p.Float64()
	}
	for r, chance := range chances {
		for ; p.chance(chance * thinning); chance /= 5 {
			p.playPart(track, role(r), heavy)
			add(-10, 2)
		}
	}
	if rms(mix) < 1e-3 {
		p.playPart(track, pick(p.dice, chords, arpeggio, melody), true)
		add(0, 0)
	}
	return p.master(mix, heavy)
}
