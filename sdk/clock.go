package sdk

import (
	"math"
	"slices"
	"time"

	pb "burble/proto/burble/v1"
)

// A Position is a place in a piece of music.
type Position struct {
	// Beats counts the beats since the piece began, with the fraction. It runs on through changes of
	// section and meter, so it is what to animate by. Only a clock gives it, not a notification.
	Beats     float64
	Bar, Beat int     // from 0: the bar of the piece, and the beat of that bar
	Phase     float64 // of the beat, from 0 to 1

	Section    string
	SectionBar int    // with Section, what a saved game needs
	Next       string // the section that a waiting goto leads to

	Tempo                 float64 // quarter notes a minute
	BeatsPerBar, BeatUnit int
	Key                   string // such as "F# dorian"
	Paused                bool

	SongSeconds float64 // the time in the file, if the piece plays a song
	Piece       int64   // numbers the daemon's pieces in the order of their starts

	song bool
}

// BeatSeconds returns the length of a beat, or 0 for the zero Position.
func (p Position) BeatSeconds() float64 {
	if p.Tempo <= 0 || p.BeatUnit <= 0 {
		return 0
	}
	return 240 / (p.Tempo * float64(p.BeatUnit))
}

func position(p *pb.MusicPosition) Position {
	return Position{
		Piece: p.GetPiece(), Bar: int(p.GetBar()), Beat: int(p.GetBeat()), Section: p.GetSection(), SectionBar: int(p.GetSectionBar()),
		Tempo: p.GetTempo(), BeatsPerBar: int(p.GetBeatsPerBar()), BeatUnit: int(p.GetBeatUnit()),
		SongSeconds: p.GetSongSeconds(), song: p != nil && p.SongSeconds != nil,
	}
}

// after returns the position some time later, or earlier, at a steady tempo.
func (p Position) after(seconds float64) Position {
	if p.Paused || p.BeatSeconds() == 0 || p.BeatsPerBar <= 0 {
		return p
	}
	beats := seconds / p.BeatSeconds()
	inBar := float64(p.Beat) + p.Phase + beats
	whole := math.Floor(inBar)
	bars := int(math.Floor(whole / float64(p.BeatsPerBar)))
	p.Beats, p.Bar, p.SectionBar = p.Beats+beats, p.Bar+bars, p.SectionBar+bars
	p.Beat, p.Phase = int(whole)-bars*p.BeatsPerBar, inBar-whole
	if p.song {
		p.SongSeconds += seconds
	}
	return p
}

// Clock returns the position of the newest piece as it is heard now, and whether there is one.
// It asks nobody, so call it as often as you like.
func (c *Client) Clock() (Position, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.leader.read(time.Now())
}

// Clock is [Client.Clock] for this piece or song. It is false until the daemon has started the
// piece, and once that has ended. While the daemon is away, the clock runs on at the last tempo.
func (in *Instance) Clock() (Position, bool) {
	if in == nil || in.client == nil {
		return Position{}, false
	}
	in.client.mu.Lock()
	defer in.client.mu.Unlock()
	return in.clock.read(time.Now())
}

// A fix is where the daemon said that a piece is at one time, which is usually still to come.
type fix struct {
	Position
	heard time.Time
	frame int64
}

// A clock follows one piece from the daemon's fixes.
type clock struct {
	instance *Instance // nil if the piece has no handle of its own
	fixes    []fix     // the last that has been heard, and those to come
	shown    Position
	wasShown bool
}

// jitter is the largest step back, in beats, that the clock hides by standing still.
const jitter = 0.5

func (k *clock) last() *fix { return &k.fixes[len(k.fixes)-1] }

func (k *clock) add(f fix, now time.Time) {
	if len(k.fixes) == 0 {
		f.Beats = float64(f.Bar*f.BeatsPerBar+f.Beat) + f.Phase
		k.fixes = append(k.fixes, f)
		return
	}
	last := k.last()
	if f.Piece == last.Piece && f.frame < last.frame {
		return
	}
	whole := math.Round(last.Beats - last.Phase)
	if f.Bar != last.Bar || f.Beat != last.Beat || f.Piece != last.Piece {
		expected := last.after(f.heard.Sub(last.heard).Seconds()).Beats - f.Phase
		// A goto may cut a bar short, but a gap in the sound adds no beats.
		if counted := (f.Bar-last.Bar)*last.BeatsPerBar + f.Beat - last.Beat; f.Piece == last.Piece && counted > 0 {
			if expected = min(expected, whole+float64(counted)); f.Bar == last.Bar {
				expected = whole + float64(counted)
			}
		}
		whole = max(whole+1, math.Round(expected))
	}
	f.Beats = whole + f.Phase
	k.fixes = append(k.fixes, f)
	k.prune(now)
}

func (k *clock) prune(now time.Time) {
	for len(k.fixes) > 1 && !k.fixes[1].heard.After(now) {
		k.fixes = slices.Delete(k.fixes, 0, 1)
	}
}

func (k *clock) read(now time.Time) (Position, bool) {
	if k == nil {
		return Position{}, false
	}
	k.prune(now)
	f := &k.fixes[0]
	// Before its first fix is heard, a piece stands at most at the start of that beat.
	p := f.after(max(now.Sub(f.heard).Seconds(), -f.Phase*f.BeatSeconds()*(1-1e-9)))
	if back := k.shown.Beats - p.Beats; k.wasShown && back > 0 && back < jitter {
		k.shown.Paused = p.Paused
		return k.shown, true
	}
	k.shown, k.wasShown = p, true
	return p, true
}

// clockOf finds or makes the clock of a piece. An instance keeps its own from one daemon to the next.
func (c *Client) clockOf(piece int64, in *Instance) *clock {
	k := c.pieces[piece]
	if in != nil && in.clock != nil && k == nil {
		k = in.clock
		k.last().frame, k.last().Piece = 0, 0
	}
	if k == nil {
		k = &clock{}
	}
	if in != nil && in.clock == nil {
		in.clock, k.instance = k, in
	}
	c.pieces[piece] = k
	return k
}

func (c *Client) dropClock(k *clock) {
	if c.pieces[k.last().Piece] == k {
		delete(c.pieces, k.last().Piece)
	}
	if k.instance != nil {
		k.instance.clock = nil
	}
	if c.leader == k {
		c.leader = nil
		c.link.nudge()
	}
}

func (c *Client) beat(n *Notification) {
	in := n.Instance
	if n.Child || in != nil && in.state == fixed {
		in = nil
	}
	known := c.pieces[n.Position.Piece] != nil
	k := c.clockOf(n.Position.Piece, in)
	f := fix{n.Position, n.Heard, n.Frame}
	if len(k.fixes) > 0 {
		f.Key, f.Next = k.last().Key, k.last().Next
	}
	k.add(f, time.Now())
	if !known {
		c.link.nudge()
	}
	if c.leader == nil {
		c.leader = k
	}
}

// located takes the daemon's word on where every piece is. Beats alone would miss a pause.
func (c *Client) located(l *link, response *pb.PositionResponse) {
	heard, now := l.local(response.HeardUnixNanos), time.Now()
	for _, piece := range response.Pieces {
		var in *Instance
		if piece.Client == c.name && !piece.Child && piece.Id != "" {
			if in = c.instances[piece.Id]; in == nil {
				continue // its end has overtaken this answer
			}
		}
		p := position(piece.Position)
		p.Phase, p.Key, p.Next, p.Paused = piece.Fraction, piece.Key, piece.Next, piece.Paused
		if p.song {
			p.SongSeconds += p.Phase * p.BeatSeconds()
		}
		k := c.clockOf(p.Piece, in)
		k.add(fix{p, heard, response.Frame}, now)
		if piece.Leads {
			c.leader = k
		}
	}
	for _, k := range c.pieces {
		if k.instance == nil && k.last().frame < response.Frame {
			c.dropClock(k)
		}
	}
}

// bookmark returns the params that take a piece up where it was.
func (in *Instance) bookmark() []Param {
	if in.clock == nil {
		return nil
	}
	switch last := in.clock.last(); {
	case last.song:
		p, _ := in.clock.read(time.Now())
		return []Param{Number("bar", float64(max(p.Bar, 0)))}
	case last.Section != "":
		return []Param{Text("section", last.Section), Number("bar", float64(last.SectionBar))}
	}
	return nil
}
