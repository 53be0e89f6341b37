package music

import "slices"

// course is a piece's way through its sections. It is small and draws its own random numbers, so
// a copy can be run ahead to see what is coming.
type course struct {
	score *Score
	clock clock
	swing swing
	recording

	section  int // -1 if there are none, or the piece is over
	meter    Meter
	origin   Tick // the first bar line of this round of the section
	entered  Tick // that of its first round
	firstBar int  // the piece's bar at origin
	nextBeat Tick
	lastBeat Tick
	unheard  bool // nothing has been played yet
	unmarked bool // the start of the section is yet to be marked
	over     bool

	onward  target // where a transition leads
	request request
	luck    uint64 // changes with each round
	decks   [MaxDecks]deck
}

// target is a bar of a section.
type target struct {
	set          bool
	section, bar int
}

// request is a `goto` that is waiting for its line.
type request struct {
	target
	at   Tick
	fade int64 // frames
}

// change is the next thing to happen to the section.
type change struct {
	at           Tick // endless if nothing will
	section, bar int
	onward       target
	fade         int64
	repeat       bool
	requested    bool
}

func (c *course) end() Tick {
	if c.song != nil && !c.over {
		return c.songEnd
	}
	if c.section < 0 {
		return endless
	}
	return c.origin + c.score.Sections[c.section].Length
}

// repeats reports whether the section goes round again if it is left alone.
func (c *course) repeats() bool {
	return c.section >= 0 && !c.onward.set && c.score.Sections[c.section].Then == nil
}

// plan returns the next change as things stand. If deal is set, it takes the cards that it draws.
func (c *course) plan(v Stage, deal bool) change {
	end := c.end()
	switch {
	case c.request.set && c.request.at <= end:
		next := c.route(c.request.target, c.request.at)
		next.fade, next.requested = c.request.fade, true
		return next
	case c.section < 0:
		return change{at: end, section: Stop}
	case c.onward.set:
		return change{at: end, section: c.onward.section, bar: c.onward.bar}
	case c.repeats():
		return change{at: end, section: c.section, repeat: true}
	}
	return c.route(target{set: true, section: c.choose(c.score.Sections[c.section].Then, v, c.luck, deal)}, end)
}

// forestalls reports whether a change at a tick comes before anything has been heard.
func (c *course) forestalls(at Tick) bool { return c.unheard && at == c.nextBeat }

// route puts a transition in the way to a target, if there is one: that which names most of the pair.
func (c *course) route(to target, at Tick) change {
	direct := change{at: at, section: to.section, bar: to.bar}
	if c.forestalls(at) || to.section == Stop || to.section == c.section || c.score.Sections[to.section].Transition {
		return direct
	}
	best, bestFit := direct, 0
	for i := range c.score.Sections {
		s := &c.score.Sections[i]
		if !s.Transition || i == c.section || !admits(s.From, c.section) || !admits(s.To, to.section) {
			continue
		}
		if len(s.To) == 0 && c.score.Sections[to.section].Ending {
			continue // an ending is timed to fit, so only a transition written for it may delay it
		}
		if fit := min(len(s.From), 1) + 2*min(len(s.To), 1); fit > bestFit {
			best, bestFit = change{at: at, section: i, onward: to}, fit
		}
	}
	return best
}

func admits(sections []int, section int) bool {
	return len(sections) == 0 || slices.Contains(sections, section)
}

// advance makes the next change.
func (c *course) advance(v Stage) {
	next := c.plan(v, true)
	bar := c.firstBar + int((roundUp(next.at, c.origin, c.meter.Bar())-c.origin)/c.meter.Bar())
	if c.unheard = c.forestalls(next.at); c.unheard {
		bar = next.bar
	}
	if next.requested {
		c.request = request{}
	}
	c.luck, c.section, c.onward = mix(c.luck), next.section, next.onward
	if c.over = next.section == Stop; c.over {
		c.nextBeat, c.unmarked, c.unheard = endless, false, false
		return
	}
	style := c.score.styleOf(c.section)
	c.meter = style.Meter
	c.origin, c.firstBar = next.at-Tick(next.bar)*c.meter.Bar(), bar-next.bar
	if c.nextBeat = next.at; c.nextBeat <= c.lastBeat {
		c.nextBeat += c.meter.Beat()
	}
	if !next.repeat {
		c.entered, c.unmarked = c.origin, true
		c.clock.setTempo(next.at, c.tempoOf(style, v))
	}
}

// tempoOf returns the tempo that a style asks for, or the present one if that is not a tempo.
func (c *course) tempoOf(style *Style, v Stage) float64 {
	if style.Tempo == 0 {
		return v.Lead()
	}
	if tempo := v.Number(style.Tempo); tempo > 0 {
		return max(SlowestTempo, min(tempo, FastestTempo))
	}
	return c.clock.tempo
}

func (c *course) markAt(t Tick) Mark {
	bars, start, meter := c.barAt(t)
	return Mark{
		Frame: c.clock.frameOf(t), Bar: c.firstBar + bars, Beat: int((t - start) / meter.Beat()),
		Section: c.section, SectionBar: bars, Tempo: c.clock.tempoAt(t), Meter: meter,
	}
}

// sectionMark marks the start of the section, which was at a tick.
func (c *course) sectionMark(at Tick) Mark {
	m := c.markAt(at)
	m.IsSection, c.unmarked = true, false
	return m
}

func (c *course) beatMark() Mark {
	c.lastBeat, c.nextBeat, c.unheard = c.nextBeat, c.nextBeat+c.meter.Beat(), false
	c.clock.tempo = c.clock.tempoAt(c.lastBeat)
	return c.markAt(c.lastBeat)
}

// line returns the first line of a grid on or after a frame, if no `goto` comes first.
// The end of a section is a line of every grid, unless the grid is longer and the section repeats.
func (c *course) line(g Grid, frame int64) Tick {
	from, bar, end := c.clock.firstAt(frame), c.meter.Bar(), c.end()
	nextBar := roundUp(from, c.origin, bar)
	switch length := g.Length(c.meter); {
	case g.Kind == Now:
		if beat := min(roundUp(from, c.origin, c.meter.Beat()), end); c.clock.frameOf(beat) == frame {
			return beat
		}
		return min(c.clock.tickAt(float64(frame)), end)
	case c.song != nil:
		return c.songLine(g, from)
	case g.Kind == End && c.section >= 0:
		return end
	case g.Kind == End:
		return nextBar
	case g.Kind == Fraction && length <= bar:
		return min(c.swungLine(from, c.origin, bar, length), end)
	case length > bar && c.repeats():
		return roundUp(from, c.entered, length)
	default:
		return min(roundUp(from, c.origin, length), end)
	}
}

// swungLine returns the next line of a grid that is counted from each bar line, given any of those.
func (c *course) swungLine(from, barLine, bar, length Tick) Tick {
	nextBar := roundUp(from, barLine, bar)
	t := roundUp(from-c.swing.step, nextBar-bar, length)
	for t < nextBar && c.swing.bend(t, barLine, bar) < from {
		t += length
	}
	return min(c.swing.bend(t, barLine, bar), nextBar)
}

// lineAhead returns the frame of a grid's first line on or after a frame, with all that is planned.
// It runs the course on, so it is for a copy.
func (c *course) lineAhead(g Grid, frame int64, v Stage) int64 {
	if g.Kind == Now {
		return frame
	}
	for at := c.plan(v, false).at; c.clock.frameOf(at) < frame || c.forestalls(at); at = c.plan(v, false).at {
		c.advance(v)
	}
	line := c.line(g, frame)
	if c.request.set {
		line = min(line, c.request.at)
	}
	return c.clock.frameOf(line)
}
