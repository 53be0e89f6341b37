package music

import (
	"math"
	"sort"
)

// Song is what the clock needs to know of a recording that it follows.
type Song struct {
	Frames    int64     // at the engine's rate
	Beats     []float64 // seconds; with fewer than two, the clock is steady
	Downbeats []int     // indexes in Beats
	Meter     int       // the beats in a bar beyond the Downbeats
	Key       Key       // its Scale is 0 if it has none
}

// SongPart is the part of a score that plays a song, and what the score says in place of the song's own.
type SongPart struct {
	Part             int
	Name             Expr
	Tempo, Offset    Expr
	OwnMeter, OwnKey bool
}

// SongCue says which song a piece plays, and to what grid.
type SongCue struct {
	Song *Song
	// Tempo, if above 0, makes the grid a steady one whose bar 0 starts Offset seconds into the song.
	// Otherwise Offset moves the song's own beats.
	Tempo, Offset float64
	From          int64 // the frame of the song to start at, unless the Cue has a bar
}

// beatMap relates ticks to the beats of a recording. Tick 0 is its first downbeat.
type beatMap struct {
	beats []float64
	first int // the index of that downbeat
	beat  Tick
	zero  float64 // the frame from which the beats' times count
}

// interval returns the beat that a tick is measured from, and its length. Beyond the ends, the nearest goes on.
func (m *beatMap) interval(t Tick) (index int, seconds float64) {
	index = max(0, min(m.first+int((t-modulo(t, m.beat))/m.beat), len(m.beats)-2))
	return index, m.beats[index+1] - m.beats[index]
}

func (m *beatMap) exact(t Tick, rate float64) float64 {
	i, seconds := m.interval(t)
	return m.zero + rate*(m.beats[i]+seconds*float64(t-Tick(i-m.first)*m.beat)/float64(m.beat))
}

func (m *beatMap) tickAt(frame, rate float64) Tick {
	seconds := (frame - m.zero) / rate
	i := max(0, min(sort.SearchFloat64s(m.beats, seconds)-1, len(m.beats)-2))
	return Tick(i-m.first)*m.beat + Tick(math.Round((seconds-m.beats[i])/(m.beats[i+1]-m.beats[i])*float64(m.beat)))
}

// tempoAt returns the quarter notes a minute on a tick.
func (c *clock) tempoAt(t Tick) float64 {
	if c.beats == nil {
		return c.tempo
	}
	_, seconds := c.interval(t)
	return 60 / seconds * float64(c.beat) / float64(Quarter)
}

// recording is the song of a course.
type recording struct {
	song      *Song // nil if there is none
	songFrame int64 // on which its first frame lies
	songEnd   Tick
	ownKey    bool
	downbeats []int // nil if all its bars are alike
}

// cueSong sets the clock by a song, with its first frame on frame 0.
func (c *course) cueSong(cue SongCue) {
	song, rate := cue.Song, c.clock.rate
	c.song, c.ownKey = song, c.score.Song.OwnKey
	c.clock.originTick, c.clock.originFrame = 0, cue.Offset*rate
	switch {
	case cue.Tempo > 0:
		c.clock.tempo = max(SlowestTempo, min(cue.Tempo, FastestTempo))
		c.clock.earlier = c.clock.tempo
	case len(song.Beats) >= 2:
		if !c.score.Song.OwnMeter && len(song.Downbeats) > 0 {
			c.meter, c.downbeats = Meter{song.Meter, 4}, song.Downbeats
		}
		c.clock.beatMap = beatMap{beats: song.Beats, beat: c.meter.Beat(), zero: cue.Offset * rate}
		if len(song.Downbeats) > 0 {
			c.clock.first = song.Downbeats[0]
		}
	}
	c.songEnd = c.clock.tickAt(float64(song.Frames))
}

// startSong is Start for a piece that plays a song. Bar 0 stands for the very start, before any pickup.
func (p *Player) startSong(cue Cue, frame int64) {
	p.cueSong(cue.SongCue)
	from := cue.From
	if cue.Bar > 0 {
		from = p.clock.frameOf(p.barStart(min(cue.Bar, MaxBars)))
	}
	p.songFrame = frame - max(0, min(from, p.song.Frames))
	p.clock.originFrame += float64(p.songFrame)
	p.clock.zero += float64(p.songFrame)
	p.changedAt = p.clock.firstAt(frame)
	p.nextBeat, p.unheard = roundUp(p.changedAt, 0, p.meter.Beat()), false
	p.lastBeat, p.clock.tempo = p.nextBeat-p.meter.Beat(), p.clock.tempoAt(p.changedAt)
	p.zeroFrame = p.clock.frameOf(0)
	p.populate()

	s := p.newStrand(p.score.Song.Part, p.changedAt, p.changedAt, endless)
	s.role = stem
	p.addStrand(s)
	p.next = frame
}

// SongFrame returns the frame on which the first frame of the song lies.
func (p *Player) SongFrame() int64 { return p.songFrame }

// barAt returns the bar that holds a tick, counted from origin, with its first tick and its meter.
func (c *course) barAt(t Tick) (bar int, start Tick, meter Meter) {
	start, meter = c.origin, c.meter
	if c.downbeats != nil && t >= 0 {
		beat := c.downbeats[0] + int(t/Quarter)
		bar = sort.SearchInts(c.downbeats, beat+1) - 1
		if start = c.barStart(bar); bar+1 < len(c.downbeats) {
			meter.Beats = c.downbeats[bar+1] - c.downbeats[bar]
		}
	}
	whole := t - start - modulo(t-start, meter.Bar())
	return bar + int(whole/meter.Bar()), start + whole, meter
}

// barStart returns the first tick of one of a song's bars.
func (c *course) barStart(bar int) Tick {
	if c.downbeats == nil || bar < 0 {
		return Tick(bar) * c.meter.Bar()
	}
	known := min(bar, len(c.downbeats)-1)
	return Tick(c.downbeats[known]-c.downbeats[0])*Quarter + Tick(bar-known)*c.meter.Bar()
}

// songLine is line for a song, whose bars may differ in length.
func (c *course) songLine(g Grid, from Tick) Tick {
	bar, start, meter := c.barAt(from)
	switch length := g.Length(meter); {
	case g.Kind == End && !c.over:
		return c.songEnd
	case g.Kind == End:
		return roundUp(from, start, meter.Bar())
	case g.Kind == Bars && g.Per == 1:
		if from > start {
			bar++
		}
		return c.barStart(int(roundUp(Tick(bar), 0, Tick(g.Count))))
	case g.Kind == Fraction && length <= meter.Bar():
		return c.swungLine(from, start, meter.Bar(), length)
	case g.Kind == Bars && length <= meter.Bar():
		return min(roundUp(from, start, length), start+meter.Bar())
	}
	return roundUp(from, 0, g.Length(c.meter))
}

// key returns the key that the present notes are written in.
func (c *course) key() Key {
	if c.song != nil && c.song.Key.Scale != 0 && !c.ownKey {
		return c.song.Key
	}
	return c.score.styleOf(c.section).Key
}
