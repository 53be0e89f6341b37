package render

import (
	"slices"

	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// mostRounds bounds how long pieces and handlers may go on setting each other off on one frame.
const mostRounds = 64

// conductor holds the pieces that are playing, and all that waits for them.
type conductor struct {
	pieces    []*piece // oldest first
	piecePool pool[piece]
	numbered  uint64
	takes     uint64
	metronome *piece // what is followed when no music plays
	// leader is the piece that others follow, and pacer the one whose tempo they take. Either may be nil.
	leader, pacer *piece

	musicDue   Frame
	performing bool // a player is being run, and must not be polled
	rounds     int
	roundsAt   Frame
	changed    program.Reads // of the music, since patches were last told

	uploads
	audience
	timetable
	foresight
}

func (r *Renderer) hireConductor() {
	r.pieces, r.piecePool, r.musicDue = make([]*piece, 0, MaxPieces), newPool[piece](MaxPieces), never
	r.followers = make([]follower, 0, MaxSubscriptions)
	r.timetable, r.metronome = newTimetable(), &piece{r: r, viewedAt: -1}
	r.metronome.player.Start(&music.Score{Style: music.Style{Meter: music.CommonTime, Key: music.CMajor}}, r.metronome, music.Cue{Rate: int(r.rate)}, 0)
}

// pieceOf returns the piece that an instance is or follows.
func (r *Renderer) pieceOf(in *instance) *piece {
	for ; in != nil; in = in.parent {
		if in.piece != nil {
			return in.piece
		}
	}
	if r.leader != nil {
		return r.leader
	}
	return r.metronome
}

// elect finds the newest piece that runs. One with a tempo comes before one without, and then one that is not paused.
func (r *Renderer) elect() {
	var leader *piece
	best := 0
	for _, p := range r.pieces {
		if !p.runs() || p.in.stopped {
			continue
		}
		if rank := int(2*number(p.event.Piece.HasTempo) + number(!p.paused)); rank >= best {
			leader, best = p, rank
		}
	}
	if leader == r.leader {
		return
	}
	if r.leader, r.pacer = leader, nil; leader != nil && leader.event.Piece.HasTempo {
		r.pacer = leader
	}
	r.changed |= program.ReadsTempo | program.ReadsMusic
	r.retimeDue = true
	r.nudgeAll()
}

// nudge has an instance's music look at its expressions again on this frame.
func (r *Renderer) nudge(in *instance) {
	if p := in.piece; p != nil {
		p.stale, p.viewedAt, r.musicDue = true, -1, r.now
	}
}

// repace is for an instance that has been frozen or thawed.
func (r *Renderer) repace(in *instance) {
	if r.nudge(in); in.timed > 0 {
		r.retimeDue, r.musicDue = true, r.now
	}
}

func (r *Renderer) nudgeAll() {
	for _, p := range r.pieces {
		p.stale, p.viewedAt, r.musicDue = true, -1, r.now
	}
}

// review brings the pieces and the timetable up to date with what has happened on this frame. It makes no sound.
func (r *Renderer) review() {
	for _, p := range r.pieces {
		if p.stale && !p.gone {
			p.stale, p.viewedAt = false, -1
			if paused := p.in.group.mode == frozen; paused != p.paused {
				p.paused, p.revised = paused, true
			}
			p.player.Poll(p.time())
		}
		if revision := p.player.Revision(); revision != p.revision || p.revised {
			p.revision, p.revised, p.forecastStale, r.retimeDue = revision, false, true, true
		}
	}
	if r.elect(); r.retimeDue {
		r.retime()
	}
}

// conduct does one round of the music's work on this frame. What has waited for a line goes before the notes on it.
func (r *Renderer) conduct() {
	if r.musicDue > r.now {
		return
	}
	if r.roundsAt != r.now {
		r.rounds, r.roundsAt = 0, r.now
	}
	if r.rounds++; r.rounds > mostRounds {
		r.musicDue = r.block + Block
		return
	}
	for _, p := range r.pieces {
		p.followSong()
	}
	r.musicDue = never
	if r.review(); r.fireWaits() {
		r.musicDue = r.now
		return
	}
	r.tellFollowers()
	for i := 0; i < len(r.pieces); i++ { // a note may be a piece itself
		if p := r.pieces[i]; p.due() <= r.now {
			p.run()
		}
	}
	r.review()
	r.sweep()
	r.broadcast()
	for _, p := range r.pieces {
		r.musicDue = min(r.musicDue, p.due())
	}
	if r.musicDue = min(r.musicDue, r.firstWait, r.tellFollowers()); r.retimeDue {
		r.musicDue = r.now
	}
}

// sweep frees the pieces that have gone. Nothing waits for them any more.
func (r *Renderer) sweep() {
	r.pieces = slices.DeleteFunc(r.pieces, func(p *piece) bool {
		if !p.gone {
			return false
		}
		r.forecast(p)
		r.piecePool.give(p)
		return true
	})
}

// broadcast tells patches what has changed in the music that they read.
func (r *Renderer) broadcast() {
	for _, p := range r.pieces {
		if p.gone {
			continue
		}
		at := p.view()
		if at.Tempo != p.told.Tempo || at.Meter != p.told.Meter {
			r.changed |= program.ReadsTempo
		}
		if at.Bar != p.told.Bar || at.Beat != p.told.Beat || at.Section != p.told.Section || at.Harmony != p.told.Harmony {
			r.changed |= program.ReadsMusic
		}
		p.told = *at
	}
	changed := r.changed
	if r.changed = 0; changed&program.ReadsTempo != 0 {
		r.nudgeAll()
		for _, instances := range [...][]*instance{r.stage.buses, r.all} {
			for _, in := range instances {
				if in.timers != nil && in.event.Reads&program.ReadsTempo != 0 {
					r.stretchEverys(in)
				}
			}
		}
	}
	r.reactAll(changed)
}

// expectBlocks is how often the clips that may be needed are read ahead.
const expectBlocks = 32

// tendMusic does the music's work between two blocks.
func (r *Renderer) tendMusic() {
	for _, p := range r.pieces {
		if p.gone {
			continue
		}
		if in := p.in; in.stopped && !p.event.Piece.BowsOut && !p.player.Over() && r.hasFinished(in, in.clock(r.now)) {
			p.halt()
		}
		if p.forecastStale || r.now/Block%expectBlocks == 0 {
			p.player.Expect(p)
		}
		if r.forecast(p); r.mayHaveMoved(p.in, p.event.Piece.Reads) || p.event.Piece.Reads&(program.ReadsTempo|program.ReadsMusic) != 0 {
			r.nudge(p.in)
		}
	}
	r.tellMoves()
}
