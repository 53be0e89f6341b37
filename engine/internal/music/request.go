package music

import "math"

// longestFade bounds a fade, in seconds.
const longestFade = 3600

func (p *Player) frames(seconds float64) int64 {
	if !(seconds > 0) {
		return 0
	}
	return int64(math.Round(min(seconds, longestFade) * p.clock.rate))
}

// FromStart is the bar of a `goto` that names none.
const FromStart = -1

// Goto asks for a section, or Stop, on the next line of a grid, in place of any request that is
// waiting. Unless it names a bar, a request for where the piece already is only cancels that one.
func (p *Player) Goto(frame int64, section, bar int, g Grid, fadeSeconds float64) {
	if p.Poll(frame); p.over {
		return
	}
	p.request = request{}
	there := section != Stop && (section == p.section || p.onward.set && section == p.onward.section)
	if !there || bar != FromStart {
		to := target{true, section, p.score.barWithin(section, bar)}
		p.request = request{to, p.line(g, p.now), p.frames(fadeSeconds)}
	}
	p.revise()
	p.Poll(frame)
}

// Finish ends the piece within some seconds. It takes the longest ending
// that fits from the next line of the grid, or else from the next beat. If none fits it fades out,
// unless it has all the time in the world: then it stops on the line.
func (p *Player) Finish(frame int64, g Grid, within, fadeSeconds float64) {
	if p.Poll(frame); p.over {
		return
	}
	deadline := float64(p.now) + max(0, within)*p.clock.rate + 0.5
	if p.section >= 0 && p.score.Sections[p.section].Ending && p.clock.exact(p.end()) <= deadline {
		p.Goto(frame, p.section, FromStart, g, 0)
		return
	}
	for _, g := range [...]Grid{g, EveryBeat} {
		if ending := p.bestEnding(p.line(g, p.now), deadline); ending >= 0 {
			p.Goto(frame, ending, 0, g, fadeSeconds)
			return
		}
	}
	if within > longestFade {
		p.Goto(frame, Stop, FromStart, g, fadeSeconds)
	} else {
		p.Goto(frame, Stop, FromStart, Grid{}, within)
	}
}

// bestEnding returns the longest ending that is over by a deadline if it starts at a tick, or -1.
// Of two that are as long, it prefers one that was written to follow this section.
func (p *Player) bestEnding(start Tick, deadline float64) int {
	lasts := func(section int) float64 {
		s := &p.score.Sections[section]
		return p.clock.span(s.Length, p.tempoOf(&s.Style, p.stage))
	}
	best, longest := -1, 0.0
	for i := range p.score.Sections {
		s := &p.score.Sections[i]
		if !s.Ending || !admits(s.From, p.section) {
			continue
		}
		frames := lasts(i)
		if way := p.route(target{set: true, section: i}, start); way.section != i {
			frames += lasts(way.section)
		}
		if p.clock.exact(start)+frames <= deadline && (frames > longest || frames == longest && len(s.From) > 0) {
			best, longest = i, frames
		}
	}
	return best
}

// Rebind goes over to a score that is the same as the present one.
func (p *Player) Rebind(score *Score) {
	p.score = score
	p.revise()
}

// Hush stops all the voices, ahead of a new Start.
func (p *Player) Hush() {
	for p.strands.count > 0 {
		p.stopStrand(p.strands.count - 1)
	}
	for _, note := range p.held.all() {
		p.stage.Stop(note.voice)
	}
	p.held.count, p.bent = 0, 0
}

// Reload goes over to a changed score, on the same bar and beat. Sections are matched by name.
// It stops its voices, and starts those of the new score from the middle when it is next run.
func (p *Player) Reload(frame int64, score *Score) {
	p.now = frame
	p.Hush()
	old, oldEnd := p.score, p.end()
	if p.Rebind(score); p.over {
		return
	}
	beatAt := p.lastBeat
	if p.clock.frameOf(p.nextBeat) <= p.now && p.nextBeat < oldEnd {
		beatAt = p.nextBeat
	}
	beat, was := p.markAt(beatAt), p.section
	rename := func(t *target) {
		if t.set && t.section != Stop {
			t.section = score.Section(old.Sections[t.section].Name)
			t.set, t.bar = t.section >= 0, score.barWithin(t.section, t.bar)
		}
	}
	here := target{set: was >= 0, section: was}
	rename(&here)
	rename(&p.onward)
	rename(&p.request.target)
	if p.section = here.section; !here.set {
		p.section, p.onward = min(score.Opening, len(score.Sections)-1), target{}
		p.unmarked = p.section >= 0
	}

	p.meter, p.swing, p.decks = score.styleOf(p.section).Meter, swing{}, [MaxDecks]deck{}
	bar := score.barWithin(p.section, beat.SectionBar)
	origin := beatAt - Tick(min(beat.Beat, p.meter.Beats-1))*p.meter.Beat() - Tick(bar)*p.meter.Bar()
	if origin != p.origin {
		p.origin, p.entered, p.firstBar = origin, origin, beat.Bar-bar
	}
	p.changedAt = max(p.clock.firstAt(p.now), beatAt)
	if beatAt == p.lastBeat {
		p.nextBeat = roundUp(max(p.changedAt, beatAt+1), p.origin, p.meter.Beat())
	}
	if p.end() < p.changedAt { // a section that now ends in the middle of this bar
		p.origin = p.nextBeat - score.Sections[p.section].Length
	}
	p.populate()
}

// Ending reports whether an ending is playing, or a transition that leads to one.
func (p *Player) Ending() bool {
	isEnding := func(section int) bool { return section >= 0 && p.score.Sections[section].Ending }
	return isEnding(p.section) || p.onward.set && isEnding(p.onward.section)
}

// MustEnd reports whether the piece is over, or its sections lead straight to a stop.
func (p *Player) MustEnd() bool {
	section := p.section
	for range p.score.Sections {
		if section < 0 {
			break
		}
		then := p.score.Sections[section].Then
		if then == nil || then.Kind != Fixed {
			break
		}
		if section = then.Section; section == Stop {
			return true
		}
	}
	return p.over
}

// StopsBy reports whether the piece is planned to be over by a frame.
func (p *Player) StopsBy(frame int64) bool {
	return p.planned.section == Stop && p.clock.frameOf(p.planned.at) <= frame
}
