package compose

// A groove is a figure for each drum.
type groove struct{ kick, snare, hat, open, extra figure }

func (p *piece) newGroove(heavy bool) groove {
	rest := figure{0}
	g := groove{open: rest, extra: rest}
	runs := 0.2
	if heavy {
		runs = 4
	}
	g.kick = p.oneOf([]float64{2, 2.5, 0.7, 6, 1.2, runs, runs / 2, runs / 2},
		p.strongBeats, p.quarters, p.downbeatsOnly, p.looseUpTo(0.5), p.grouped, p.everySlot, p.eighths, p.cell)
	g.hat = p.oneOf([]float64{6, 2 + runs, 1.5, 1, 1.5, 0.7, 0.4, 1},
		p.eighths, p.quarters, p.everySlot, p.offBeats, p.cell, p.looseUpTo(1), p.backbeat, func() figure { return rest })

	halfTime, doubleTime := min(max((p.bpm-125)/50, 0), 0.7), 0.25
	if p.bpm > 105 {
		doubleTime = 0.3 + runs/5
	}
	style := p.weighted(11, halfTime, doubleTime, 1, 0.6, 1.2, 0.4, runs/10)
	g.snare = []func() figure{
		p.backbeat,
		func() figure { return p.onBeats(func(beat int) bool { return beat == (p.meter+1)/2 }) },
		p.offBeats, p.looseUpTo(0.9), p.grouped,
		func() figure { return rest },
		func() figure { return p.onBeats(func(beat int) bool { return beat == p.meter-1 }) },
		p.quarters,
	}[style]()
	if style == 2 {
		g.kick = merged(p.quarters(), p.byStress(1, 0.15, 0, 0, 0, 0), 1)
	}
	if style < 2 && p.chance(0.65) { // the foot rests while the hand strikes
		for slot := range g.kick {
			g.kick[slot] *= 1 - g.snare.at(slot)
		}
	}
	if p.chance(0.3) {
		g.snare = merged(g.snare, p.byStress(2, 0.15, 0.15, 0, 0, 0), p.within(0.2, 1))
	}
	if p.chance(0.35) {
		g.open = pick(p.dice, p.offBeats(), p.byStress(2, 0.02, 0.2, 0.05, 0, 0))
	}
	if p.chance(0.4) {
		g.extra = p.oneOf([]float64{2, 2, 1, 1, 1, 1, 1}, p.looseUpTo(1), p.grouped, p.everySlot, p.backbeat, p.offBeats, p.quarters, p.cell)
	}
	return g
}

func (p *piece) playDrums(track []float32, heavy bool) {
	k, g := p.newKit(heavy), p.newGroove(heavy)
	unevenness, slips := p.within(0, 0.2), pick(p.dice, 0, 0.02, 0.08)
	hit := func(slot int, drum []float32, force float64) {
		if force > 0 {
			mixAt(track, drum, p.played(slot), force*(1+unevenness*p.within(-1, 1)))
		}
	}
	for section := 0; section < p.slots; section += p.sectionLen {
		if p.chance(0.5) {
			g = p.newGroove(heavy)
		}
		if p.chance(0.1) {
			continue
		}
		for slot := section; slot < min(section+p.sectionLen, p.slots); slot++ {
			if slot == section && p.chance(0.5) || p.stress(slot) == 4 && p.chance(slips*2) || heavy && p.stress(slot) > 0 && p.chance(slips/3) {
				hit(slot, k.crash, 1)
			}
			if left := section + p.sectionLen - slot; left <= p.bar() && left%p.division == 0 && p.chance(0.18) {
				for ; slot < min(section+p.sectionLen, p.slots); slot++ { // a fill
					if p.chance(0.8) {
						hit(slot, pick(p.dice, k.snare, k.snare, k.toms[0], k.toms[1], k.kick), p.within(0.6, 1))
					}
				}
				break
			}
			if p.chance(slips / 2) {
				hit(slot, pick(p.dice, k.kick, k.snare), p.within(0.3, 1))
			}
			hit(slot, k.kick, g.kick.at(slot))
			hit(slot, k.snare, g.snare.at(slot))
			hit(slot, k.hat, g.hat.at(slot))
			hit(slot, k.open, g.open.at(slot))
			hit(slot, k.extras[slot*7/3%2], g.extra.at(slot))
		}
	}
}

// playMetronome marks the beats alone, and perhaps the bars.
func (p *piece) playMetronome(track []float32) {
	hertz, length, noise := p.scaled(50, 3000), p.scaled(0.004, 0.15), pick(p.dice, 0, 0, 1, p.Float64())
	tick := p.strike(hertz, 0, length, 1-noise, noise, hertz)
	tock := pick(p.dice, tick, tick, p.strike(hertz*p.within(1.2, 2), 0, length, 1-noise, noise, hertz))
	accent, kick := pick(p.dice, 1, p.within(1.3, 3), 2), pick(p.dice, nil, nil, p.newKit(false).kick)
	between := pick(p.dice, 0, 0, 0, p.within(0.1, 0.5))
	for slot := range p.slots {
		switch p.stress(slot) {
		case 4:
			mixAt(track, tock, p.played(slot), accent)
			mixAt(track, kick, p.played(slot), 1)
		case 3, 2:
			mixAt(track, tick, p.played(slot), 1)
		case 1:
			mixAt(track, tick, p.played(slot), between)
		}
	}
}
