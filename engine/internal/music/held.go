package music

import "math"

// heldNote is a note that is down.
type heldNote struct {
	voice   Voice
	until   Tick
	shift   float64 // its part's own transposition
	key     uint8
	pitched bool
}

// swung returns where one of a strand's ticks is played.
func (p *Player) swung(s *strand, t Tick) Tick {
	return p.swing.bend(t, s.first, p.score.styleOf(s.section).Meter.Bar())
}

// optional computes an expression that may not have been written, or may not be finite.
func (p *Player) optional(e Expr, otherwise float64) float64 {
	if e != 0 {
		if x := p.stage.Number(e); !math.IsNaN(x) && !math.IsInf(x, 0) {
			return x
		}
	}
	return otherwise
}

func (p *Player) startNote(s *strand, part *Part) {
	note := &part.Notes[s.cursor]
	if s.cursor++; s.hushed {
		return
	}
	start, until := p.swung(s, s.origin+note.Start), p.swung(s, s.origin+note.Start+note.Length)
	// A note that is already down is taken up, unless it is a hit or a pickup, or is nearly over.
	late := p.clock.frameOf(start) < p.clock.frameOf(s.from)
	if late && (note.Drum || part.Unpitched || note.Start < 0 || until-s.from < shortestResumed) {
		return
	}
	// The draw depends only on the note and the round, so nothing else that is played can change it.
	luck := mix(s.luck ^ mix(uint64(s.origin)^mix(uint64(s.part)<<32|uint64(s.cursor))))
	if uniform(luck) >= float64(note.Chance)*p.optional(part.Chance, 1) {
		return
	}
	velocity := float64(note.Velocity) * p.optional(part.Velocity, 1)
	if velocity <= 0 {
		return
	}
	if p.held.full() {
		p.release(0)
	}
	held := p.held.add(heldNote{
		voice: p.newVoice(s), until: until, shift: p.optional(part.Transpose, 0), key: note.Key, pitched: !note.Drum && !part.Unpitched,
	})
	tuning := p.tuning
	if s.section >= 0 {
		tuning = p.tuningIn(p.score.Sections[s.section].Key)
	}
	seconds := (p.clock.exact(until) - float64(p.now)) / p.clock.rate
	p.stage.StartNote(held.voice, part.Track, held.pitch(tuning), velocity, seconds, s.level.at(p.now))
	p.follow(held.voice, s.level)
}

const shortestResumed = Quarter / 8

func (n *heldNote) pitch(t tuning) float64 {
	if !n.pitched {
		return float64(n.key) + n.shift
	}
	return t.pitch(int(n.key)) + n.shift
}

func (p *Player) release(i int) {
	p.stage.Stop(p.held.items[i].voice)
	p.held.remove(i)
}

func (p *Player) releaseNotes() {
	for i := 0; i < p.held.count; {
		if p.clock.frameOf(p.held.items[i].until) <= p.now {
			p.release(i)
		} else {
			i++
		}
	}
}
