package music

import "math"

// Player plays one score. It says when it next has something to do, and does it when it is run on
// that frame. Frames are in its own time, which stands still while it is paused.
type Player struct {
	stage Stage
	course
	now  int64
	next int64
	// zeroFrame is where bar 0 lies, which is before the start if the piece began at a later bar.
	zeroFrame int64

	planned   change // what the strands that are in waiting were made for
	changedAt Tick
	revision  uint64
	serial    uint32
	tuning    tuning
	bent      Scale // what `scale` asks for, if anything
	chordEnds Tick
	badTempo  bool
	badScale  bool

	moods   [MaxTracks]mood
	strands list[strand]
	held    list[heldNote]
}

// list is a slice with its own storage, so that a Player can be copied.
type list[T any] struct {
	count int
	items [MaxHeld]T
}

func (l *list[T]) all() []T   { return l.items[:l.count] }
func (l *list[T]) full() bool { return l.count == len(l.items) }

func (l *list[T]) add(item T) *T {
	l.items[l.count] = item
	l.count++
	return &l.items[l.count-1]
}

func (l *list[T]) remove(i int) {
	copy(l.items[i:], l.items[i+1:l.count])
	l.count--
}

// Cue says where and how a piece starts.
type Cue struct {
	Rate         int
	Seed         uint64
	Section, Bar int
	SongCue
}

// Start readies the player. Nothing is heard until it is run, so a `goto` can still come first.
func (p *Player) Start(score *Score, stage Stage, cue Cue, frame int64) {
	section := min(cue.Section, len(score.Sections)-1)
	style := score.styleOf(section)
	bar := score.barWithin(section, cue.Bar)
	at := Tick(bar) * style.Meter.Bar()
	p.stage, p.now, p.changedAt, p.badTempo, p.badScale = stage, frame, at, false, false
	p.course = course{
		score: score, clock: newClock(cue.Rate, DefaultTempo, at), section: section, meter: style.Meter,
		nextBeat: at, lastBeat: at - 1, unheard: true, unmarked: section >= 0, luck: mix(cue.Seed),
	}
	if p.held.count, p.bent = 0, 0; cue.Song != nil {
		p.startSong(cue, frame)
		return
	}
	tempo := p.tempoOf(style, stage)
	p.clock.originFrame, p.clock.tempo, p.clock.earlier = float64(frame), tempo, tempo
	p.zeroFrame = p.clock.frameOf(0)
	p.populate()
}

// barWithin wraps a bar that lies past the end of a section.
func (s *Score) barWithin(section, bar int) int {
	if bar = max(0, bar); section < 0 {
		return min(bar, MaxBars)
	}
	length := s.Sections[section].Meter.Bar()
	return bar % int((s.Sections[section].Length+length-1)/length)
}

// populate makes the strands for the present position, where there are none.
func (p *Player) populate() {
	p.strands.count, p.planned = 0, change{}
	for i := range p.score.Tracks {
		p.moods[i] = mood{stem: -1, from: p.now}
	}
	if p.section >= 0 {
		p.addSection(p.section, p.origin, p.changedAt, playing, p.luck)
	}
	p.revise()
	p.Poll(p.now)
}

// Next returns the frame on which the player must be run.
func (p *Player) Next() int64 { return p.next }

// Revision changes whenever a line or a mark that was foreseen may have moved.
func (p *Player) Revision() uint64 { return p.revision }

// Over reports whether the piece has passed its last beat.
func (p *Player) Over() bool { return p.over }

// Done reports whether it is over and has let go of all its voices, which may still ring.
func (p *Player) Done() bool { return p.over && p.strands.count == 0 && p.held.count == 0 }

// Poll reads the expressions that steer the piece. Call it when they may have changed.
func (p *Player) Poll(frame int64) {
	p.now = frame
	style := p.score.styleOf(p.section)
	if style.Tempo != 0 && !p.over {
		asked := p.stage.Number(style.Tempo)
		if !(asked > 0) && !p.badTempo {
			p.stage.Fault(style.TempoFault, "", asked)
		}
		p.badTempo = !(asked > 0)
	}
	if tempo := p.tempoOf(style, p.stage); tempo != p.clock.tempo && !p.over && p.song == nil {
		p.clock.setTempo(p.clock.tickAt(float64(frame)), tempo)
		p.revise()
	}
	if p.score.Swing != 0 {
		if amount := p.stage.Number(p.score.Swing); !math.IsNaN(amount) {
			if s := (swing{p.score.SwingStep, max(leastSwing, min(amount, 1-leastSwing))}); s != p.swing {
				p.swing = s
				p.revise()
			}
		}
	}
	p.tune()
	p.prepare()
	p.next = p.nextAction()
}

const leastSwing = 0.1

// revise notes that lines have moved.
func (p *Player) revise() {
	p.revision++
	for i := range p.score.Tracks {
		p.moods[i].stale = true
	}
}

func (p *Player) nextAction() int64 {
	next := p.clock.frameOf(min(p.planned.at, p.nextBeat, p.chordEnds))
	if p.unmarked {
		next = min(next, p.now)
	}
	for i := range p.held.all() {
		next = min(next, p.clock.frameOf(p.held.items[i].until))
	}
	for i := range p.strands.all() {
		next = min(next, p.strandDue(&p.strands.items[i]))
	}
	return max(p.now, min(next, p.nextMood()))
}

// Run does all that is due by a frame: notes end, the section changes, and then notes start.
func (p *Player) Run(frame int64) {
	for p.Poll(frame); p.next <= p.now; p.next = p.nextAction() {
		p.releaseNotes()
		for p.clock.frameOf(p.planned.at) <= p.now {
			p.change()
		}
		p.tune()
		if p.unmarked {
			p.mark(p.sectionMark(p.changedAt))
		}
		for p.clock.frameOf(p.nextBeat) <= p.now {
			p.mark(p.beatMark())
		}
		p.chooseStems()
		p.runStrands()
	}
}

func (p *Player) mark(m Mark) {
	m.Frame = p.now
	p.stage.Mark(m)
}

// prepare keeps the strands of the next section waiting, so that their pickups can start.
func (p *Player) prepare() {
	next := p.plan(p.stage, false)
	if next == p.planned {
		return
	}
	same := next.at == p.planned.at && next.section == p.planned.section && next.bar == p.planned.bar
	if p.planned = next; !same || p.count(waiting) == 0 {
		p.stopAll(waiting)
		if next.section != Stop {
			origin := next.at - Tick(next.bar)*p.score.Sections[next.section].Meter.Bar()
			p.addSection(next.section, origin, next.at, waiting, mix(p.luck))
		}
	}
	p.revise()
}

// change goes over to the section that is planned.
func (p *Player) change() {
	next, atEnd := p.planned, p.planned.at == p.end()
	for i := p.strands.count - 1; i >= 0; i-- {
		switch s := &p.strands.items[i]; {
		case s.role == waiting:
			s.role = playing
			if next.fade > 0 && p.score.Parts[s.part].Pickup == 0 {
				s.level = ramp{0, 1, p.now, p.now + next.fade}
			}
		case s.role == leaving || s.role == stem && next.section != Stop:
		case p.unheard:
			p.strands.remove(i)
		case next.fade > 0:
			s.again = s.role == playing && p.repeats()
			p.fadeOut(s, next.fade)
		case atEnd && s.role == playing:
			if !p.closeStrand(s, next.section) {
				p.strands.remove(i)
			}
		default:
			p.stopStrand(i)
		}
	}
	p.advance(p.stage)
	p.changedAt, p.planned = next.at, change{}
	p.prepare()
}

// Halt ends the piece at once, and leaves its voices to the stage.
func (p *Player) Halt() {
	p.over, p.section, p.request, p.unmarked, p.unheard = true, -1, request{}, false, false
	p.strands.count, p.held.count = 0, 0
	p.nextBeat, p.chordEnds, p.planned, p.next = endless, endless, change{at: endless, section: Stop}, Never
	p.revision++
}
