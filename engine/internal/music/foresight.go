package music

// Line returns the frame of a grid's first line on or after a frame, as things stand.
func (p *Player) Line(g Grid, frame int64) int64 {
	ahead := p.course
	return ahead.lineAhead(g, frame, p.stage)
}

// Foresee appends the marks that are yet to come, up to and on a frame, for as long as dst has room.
// They hold until the Revision changes.
func (p *Player) Foresee(dst []Mark, until int64) []Mark {
	c, changedAt := p.course, p.changedAt
	next := c.plan(p.stage, false)
	for len(dst) < cap(dst) {
		var m Mark
		switch changeFrame := c.clock.frameOf(next.at); {
		case c.over:
			return dst
		case c.unmarked && changeFrame > c.clock.frameOf(changedAt):
			m = c.sectionMark(changedAt)
		case changeFrame <= c.clock.frameOf(c.nextBeat):
			c.advance(p.stage)
			changedAt = next.at
			next = c.plan(p.stage, false)
			continue
		default:
			m = c.beatMark()
		}
		if m.Frame > until {
			break
		}
		dst = append(dst, m)
	}
	return dst
}

// Position returns where the piece is on a frame, whether or not it has been run there yet.
func (p *Player) Position(frame int64) Position {
	c := p.course
	for next := c.plan(p.stage, false); c.clock.frameOf(next.at) <= frame && next.section != Stop; next = c.plan(p.stage, false) {
		c.advance(p.stage)
	}
	t := min(c.clock.firstAt(frame+1), c.end()) - 1
	beat := t - modulo(t-c.origin, c.meter.Beat())
	at := Position{Mark: c.markAt(beat), Next: -1}
	at.Fraction = max(0, float64(c.clock.tickAt(float64(frame))-beat)/float64(c.meter.Beat()))
	if c.request.set {
		at.Next = c.request.section
	} else if c.onward.set {
		at.Next = c.onward.section
	}
	chord, _ := c.chordAt(t)
	at.Harmony = p.tuningIn(c.key()).harmony(chord)
	return at
}

// Tempo returns the quarter notes a minute.
func (p *Player) Tempo() float64 { return p.clock.tempo }

// Expecter is told which frame of a part's clip may be played soon.
type Expecter interface {
	Expect(part int, offset int64)
}

// Expect names the clips that may start from their middle, so that they can be read ahead from disk.
func (p *Player) Expect(e Expecter) {
	for i := range p.score.Tracks {
		at := max(p.now, p.moods[i].due)
		for _, stem := range p.score.Tracks[i].Stems {
			if stem.Part != Silence && p.score.Parts[stem.Part].Clip != nil && at != Never {
				s := p.newStrand(stem.Part, 0, p.clock.firstAt(at), endless)
				e.Expect(stem.Part, p.clipOffset(&s, at))
			}
		}
	}
	for i := range p.strands.all() {
		if s := &p.strands.items[i]; s.role == waiting && s.cursor == 0 && p.score.Parts[s.part].Clip != nil {
			e.Expect(s.part, p.clipOffset(s, max(p.now, p.strandDue(s))))
		}
	}
}
