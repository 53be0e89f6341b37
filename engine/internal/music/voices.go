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

// lead returns the frames that a clip's pickup takes: it was recorded at its own section's tempo.
func (p *Player) lead(s *strand) int64 {
	pickup := p.score.Parts[s.part].Pickup
	if pickup == 0 {
		return 0
	}
	return int64(math.Round(p.clock.span(pickup, p.tempoOf(p.score.styleOf(s.section), p.stage))))
}

// clipStart returns the frame on which a round of a clip starts. Only the first has the pickup.
func (p *Player) clipStart(s *strand) int64 {
	if s.origin != s.first {
		return p.clock.frameOf(s.origin)
	}
	return p.clock.frameOf(s.origin) - p.lead(s)
}

// clipOffset returns the frame of its file that a strand's clip is at, which may be past the end.
func (p *Player) clipOffset(s *strand, frame int64) int64 {
	part := &p.score.Parts[s.part]
	origin := p.clock.frameOf(s.origin)
	switch {
	case s.section < 0 && part.Length == 0:
		origin = p.zeroFrame // a recording keeps its speed, whatever the tempo has done since
	case s.from > s.first && s.section >= 0: // a jump to a later bar, perhaps from another tempo
		origin = p.clock.frameOf(s.from) - int64(math.Round(p.clock.span(s.from-s.origin, p.tempoOf(p.score.styleOf(s.section), p.stage))))
	}
	offset := max(0, frame-origin+p.lead(s))
	if clip := part.Clip; clip.Wraps && offset >= clip.LoopEnd && clip.LoopEnd > clip.LoopStart {
		offset = clip.LoopStart + (offset-clip.LoopStart)%(clip.LoopEnd-clip.LoopStart)
	}
	return offset
}

// declick is how long a clip takes to fade in when it starts from its middle, in seconds.
const declick = 0.005

func (p *Player) startClip(s *strand, part *Part) {
	offset := p.clipOffset(s, p.now)
	if s.cursor = 1; offset >= part.Clip.Frames {
		return
	}
	level := s.level
	if offset > p.lead(s) && level.end <= p.now || offset > 0 && p.now < p.clock.frameOf(s.origin) {
		level = ramp{0, level.to, p.now, p.now + p.frames(declick)}
	}
	s.clip, s.began = p.newVoice(s), p.now-offset
	p.stage.StartClip(s.clip, s.part, offset, level.at(p.now))
	p.follow(s.clip, level)
}

// endRound stops a clip that would go on looping. At its seam it is cut, if another joins on.
func (p *Player) endRound(s *strand, part *Part, joins bool) {
	if s.clip.Serial == 0 || !part.Clip.Wraps {
		return
	}
	clip := part.Clip
	if past := p.now - s.began - clip.LoopEnd + loopSlack; joins && past >= 0 && past%max(1, clip.LoopEnd-clip.LoopStart) <= 2*loopSlack {
		p.stage.Fade(s.clip, 0, 0)
	}
	p.stage.Stop(s.clip)
	s.clip = Voice{}
}
