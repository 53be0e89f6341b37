package music

import (
	"slices"
	"sort"
)

type role uint8

const (
	playing role = iota // in the present section
	waiting             // in the next; only its pickup is heard
	leaving             // fading out
	stem
)

// strand is one playing of one part.
type strand struct {
	id      uint32
	role    role
	again   bool // while it leaves, it goes round as its section would have
	hushed  bool // it starts no more notes
	resumed bool // it is taken up in the middle, and the notes that are down there are yet to start
	part    int
	section int   // -1 for a stem
	first   Tick  // where the first bar of the material lies
	origin  Tick  // the same for the round that is being played
	from    Tick  // nothing is heard before this
	end     Tick  // nothing starts from here on
	cursor  int   // the next note; for a clip, 1 once this round has started
	began   int64 // the frame on which its clip's first frame lies
	clip    Voice
	level   ramp
	luck    uint64
}

// ramp is a level that moves in a straight line between two frames.
type ramp struct {
	from, to   float64
	start, end int64
}

var fullLevel = ramp{from: 1, to: 1}

func (r ramp) at(frame int64) float64 {
	if frame >= r.end {
		return r.to
	}
	return r.from + (r.to-r.from)*float64(frame-r.start)/float64(r.end-r.start)
}

// newStrand plays a part whose first bar lies at origin, from a tick up to another.
func (p *Player) newStrand(part int, origin, from, end Tick) strand {
	s := strand{part: part, section: -1, first: origin, origin: origin, from: from, end: end, level: fullLevel}
	material := &p.score.Parts[part]
	if material.Loop && material.Length > 0 && from > origin {
		s.origin += (from - origin) / material.Length * material.Length
	}
	if from > origin-material.Pickup {
		s.resumed, s.cursor = true, material.firstNote(from-s.origin-material.Longest)
	}
	return s
}

// firstNote returns the index of the first note that does not start before a tick.
func (part *Part) firstNote(t Tick) int {
	return sort.Search(len(part.Notes), func(i int) bool { return part.Notes[i].Start >= t })
}

func (p *Player) addStrand(s strand) *strand {
	for i := 0; p.strands.full(); i++ { // the limits leave room for all but those that are leaving
		if p.strands.items[i].role == leaving {
			p.stopStrand(i)
		}
	}
	p.serial++
	s.id = p.serial
	return p.strands.add(s)
}

// addSection makes the strands of a section that is entered at a tick.
func (p *Player) addSection(section int, origin, at Tick, r role, luck uint64) {
	for _, part := range p.score.Sections[section].Parts {
		from := at
		if r == waiting && at == origin {
			from = max(at-p.score.Parts[part].Pickup, min(at, p.clock.firstAt(p.now)))
		}
		s := p.newStrand(part, origin, from, origin+p.score.Sections[section].Length)
		s.role, s.section, s.luck = r, section, luck
		p.addStrand(s)
	}
}

func (p *Player) count(r role) (n int) {
	for i := range p.strands.all() {
		if p.strands.items[i].role == r {
			n++
		}
	}
	return n
}

// strandDue returns the frame of a strand's next action.
func (p *Player) strandDue(s *strand) int64 {
	due := p.startDue(s)
	if s.role == leaving {
		due = min(due, s.level.end, p.clock.frameOf(s.end))
	}
	return due
}

// startDue returns the frame on which a strand next starts a note, a clip or a round.
func (p *Player) startDue(s *strand) int64 {
	part := &p.score.Parts[s.part]
	switch {
	case s.cursor < 0:
	case part.Clip != nil && s.cursor == 0:
		if s.resumed {
			return max(p.clipStart(s), p.clock.frameOf(s.from))
		}
		return p.clipStart(s)
	case p.gapAfter(s, part) > 0:
		return s.began + part.Clip.Frames
	case s.cursor < len(part.Notes):
		if start := s.origin + part.Notes[s.cursor].Start; start < s.end {
			return p.clock.frameOf(max(p.swung(s, start), s.from))
		}
	case part.Loop && part.Length > 0 && s.origin+part.Length < s.end:
		return p.clock.frameOf(s.origin + part.Length)
	}
	return Never
}

func (p *Player) runStrands() {
	for i := 0; i < p.strands.count; i++ {
		s := &p.strands.items[i]
		if s.role == leaving && s.level.end <= p.now {
			p.stopStrand(i)
			i--
			continue
		}
		if s.role == leaving && p.clock.frameOf(s.end) <= p.now {
			p.roundOff(s)
		}
		for part := &p.score.Parts[s.part]; p.startDue(s) <= p.now; {
			switch {
			case part.Clip != nil && s.cursor == 0:
				p.startClip(s, part)
			case p.gapAfter(s, part) > 0:
				p.fillGap(s, part)
			case s.cursor < len(part.Notes):
				p.startNote(s, part)
			default:
				p.endRound(s, part, true)
				s.origin, s.cursor, s.resumed = s.origin+part.Length, part.firstNote(0), false
			}
		}
	}
}

// roundOff deals with a strand that meets the end of its section while it fades.
func (p *Player) roundOff(s *strand) {
	part := &p.score.Parts[s.part]
	if !s.again {
		s.end, s.cursor = endless, -1
		return
	}
	p.endRound(s, part, true)
	s.origin, s.from, s.cursor, s.resumed = s.end, s.end, part.firstNote(0), false
	s.end += p.score.Sections[s.section].Length
}

// closeStrand ends a strand at the end of its section, and reports whether it has yet to fade.
func (p *Player) closeStrand(s *strand, next int) bool {
	part := &p.score.Parts[s.part]
	joins := next != Stop && slices.ContainsFunc(p.score.Sections[next].Parts, func(i int) bool {
		return p.score.Parts[i].Track == part.Track && p.score.Parts[i].Clip != nil
	})
	if p.endRound(s, part, joins); part.Clip == nil || part.Clip.Wraps || part.Clip.Tail < 0 {
		return false
	}
	p.fadeOut(s, p.frames(part.Clip.Tail))
	return true
}

func (p *Player) fadeOut(s *strand, frames int64) {
	s.role = leaving
	p.fade(s, 0, frames)
}

func (p *Player) fade(s *strand, to float64, frames int64) {
	s.level = ramp{s.level.at(p.now), to, p.now, p.now + frames}
	if frames > 0 || to > 0 { // a stop fades by itself
		p.stage.Fade(Voice{Strand: s.id}, to, frames)
	}
}

// newVoice names a strand's next voice.
func (p *Player) newVoice(s *strand) Voice {
	p.serial = max(p.serial+1, 1)
	return Voice{s.id, p.serial}
}

// follow keeps a new voice on its strand's fade.
func (p *Player) follow(v Voice, level ramp) {
	if level.end > p.now {
		p.stage.Fade(v, level.to, level.end-p.now)
	}
}

func (p *Player) stopStrand(i int) {
	id := p.strands.items[i].id
	if p.strands.items[i].clip.Serial != 0 {
		p.stage.Stop(Voice{Strand: id})
	}
	for j := p.held.count - 1; j >= 0; j-- {
		if p.held.items[j].voice.Strand == id {
			p.release(j)
		}
	}
	p.strands.remove(i)
}

func (p *Player) stopAll(r role) {
	for i := p.strands.count - 1; i >= 0; i-- {
		if p.strands.items[i].role == r {
			p.stopStrand(i)
		}
	}
}
