package music

// What a `nearest` track has unless it says otherwise.
const (
	DefaultMargin   = 0.05
	DefaultStemFade = 0.1 // seconds
)

// mood is the state of a track that has stems.
type mood struct {
	stem  int   // the one that is heard, or -1
	from  int64 // it is not chosen again before this frame
	due   int64
	stale bool // due must be worked out again
}

// nearest returns the stem with the least squared distance to a mood. The current one stays until
// the mood is past the halfway point between the two by margin, as a share of their distance.
func nearest(stems []Stem, wanted []float64, current int, margin float64) int {
	best := 0
	for i := range stems {
		if squaredDistance(stems[i].Mood, wanted) < squaredDistance(stems[best].Mood, wanted) {
			best = i
		}
	}
	if current < 0 {
		return best
	}
	gain := squaredDistance(stems[current].Mood, wanted) - squaredDistance(stems[best].Mood, wanted)
	if gain > 2*margin*squaredDistance(stems[current].Mood, stems[best].Mood) {
		return best
	}
	return current
}

func squaredDistance(a, b []float64) (sum float64) {
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}

// moodInterval is how often a track that switches `at now` looks at its mood, in frames.
const moodInterval = 64

// nextMood returns the frame on which a stem is next chosen.
func (p *Player) nextMood() int64 {
	next := Never
	for i := range p.score.Tracks {
		track, m := &p.score.Tracks[i], &p.moods[i]
		switch {
		case len(track.Stems) == 0 || p.over || len(track.Stems) == 1 && m.stem == 0:
			m.due = Never
		case m.stem < 0:
			m.due = m.from
		case m.stale && track.Grid.Kind == Now:
			m.due = m.from + moodInterval - 1
		case m.stale && (m.due != p.now || m.from > p.now):
			ahead := p.course
			m.due = ahead.lineAhead(track.Grid, max(m.from, p.now), p.stage)
		}
		m.stale, next = false, min(next, m.due)
	}
	return next
}

func (p *Player) stemFade(track int) int64 {
	return p.frames(p.optional(p.score.Tracks[track].Fade, DefaultStemFade))
}

func (p *Player) chooseStems() {
	p.nextMood()
	for i := range p.score.Tracks {
		track, m := &p.score.Tracks[i], &p.moods[i]
		if m.due > p.now {
			continue
		}
		var wanted [MaxMood]float64
		for d, e := range track.Mood {
			wanted[d] = p.stage.Number(e)
		}
		if chosen := nearest(track.Stems, wanted[:], m.stem, track.Margin); chosen != m.stem {
			p.switchStem(i, m.stem, chosen)
			m.stem = chosen
		}
		m.from, m.stale = p.now+1, true
	}
}

// switchStem crossfades a track, from no stem at first. One that has not yet faded out is brought back.
func (p *Player) switchStem(track, from, to int) {
	part, frames := p.score.Tracks[track].Stems[to].Part, p.stemFade(track)
	for i := range p.strands.all() {
		switch s := &p.strands.items[i]; {
		case s.role == stem && p.score.Parts[s.part].Track == track:
			s.hushed = true
			p.fadeOut(s, frames)
		case s.part == part:
			s.role, s.hushed, part = stem, false, Silence
			p.fade(s, 1, frames)
		}
	}
	if part == Silence {
		return
	}
	s := p.newStrand(part, 0, max(0, p.clock.firstAt(p.now)), endless)
	if s.role, s.luck = stem, p.luck; from >= 0 && p.score.Parts[part].Clip != nil {
		s.level = ramp{0, 1, p.now, p.now + frames} // notes have attacks of their own
	}
	p.addStrand(s)
}
