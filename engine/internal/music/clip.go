package music

import "math"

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
	case p.song != nil && s.part == p.score.Song.Part:
		origin = p.songFrame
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

// gapAfter returns the frames by which a clip that was cut to fill its bars falls short of them, since
// bars are seldom a whole number of frames. It is 0 if it does not, or if that is past.
func (p *Player) gapAfter(s *strand, part *Part) int64 {
	if s.clip.Serial == 0 || s.cursor != 1 || part.Clip.Wraps {
		return 0
	}
	seam, over := s.end, s.began+part.Clip.Frames
	if part.Loop {
		seam = min(seam, s.origin+part.Length)
	}
	if gap := p.clock.frameOf(seam) - over; over >= p.now && gap > 0 && gap <= min(loopSlack, part.Clip.Frames) {
		return gap
	}
	return 0
}

// fillGap plays a clip's last frames again, where silence would click.
func (p *Player) fillGap(s *strand, part *Part) {
	p.stage.StartClip(p.newVoice(s), s.part, part.Clip.Frames-p.gapAfter(s, part), s.level.at(p.now))
	s.cursor++
}

// endRound stops a clip that would go on looping. If another joins on, one that is within rounding of its own end is cut.
func (p *Player) endRound(s *strand, part *Part, joins bool) {
	if s.clip.Serial == 0 {
		return
	}
	clip, played := part.Clip, p.now-s.began
	atSeam := played < clip.Frames && clip.Frames-played <= loopSlack
	if past := played - clip.LoopEnd + loopSlack; clip.Wraps {
		atSeam = past >= 0 && past%max(1, clip.LoopEnd-clip.LoopStart) <= 2*loopSlack
	}
	if joins && atSeam {
		p.stage.Fade(s.clip, 0, 0)
	}
	if clip.Wraps {
		p.stage.Stop(s.clip)
		s.clip = Voice{}
	}
}
