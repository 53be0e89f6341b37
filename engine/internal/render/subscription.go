package render

import (
	"slices"

	"burble/engine/internal/music"
)

// MaxSubscriptions is how many all clients may have. One more gets a Failed notice.
const MaxSubscriptions = 256

// Subscription asks for notices about the piece that one of a client's IDs is, whenever it is one,
// or else for a copy of a bus. With Ahead, each notice is a forecast and comes once; one that is
// Withdrawn takes back all of them from its Due on.
type Subscription struct {
	Tag, ID string
	Kind    NoticeKind // Beat, Onset, Segment or Features
	Ahead   float64    // seconds

	Beat      int // the one of each bar that is wanted, from 1, or 0
	Odd, Even bool
	Band      string  // of onsets; empty for the overall ones
	Above     float64 // their least strength
	Every     float64 // seconds between features

	Tap *Tap // set instead of Kind, if ID is the name of a bus
}

// follower is a subscription with how far it has come. Its times are in its piece's own.
type follower struct {
	*Subscription
	client Client
	about  Notice

	take, introduced uint64 // of the piece that it follows, and of the last whose segment it has named
	from             int64  // all before this has been told
	next             int64  // when to look again
	foretold         Frame  // the Due of its last forecast, or -1

	// For beats, which can move.
	revision  uint64
	checkedAt int64
	last      music.Mark
}

// audience is all the subscriptions, oldest first.
type audience struct {
	followers []follower
	taps      int
}

// enlistFollower replaces a client's subscription with a tag. With nil it only ends that.
func (r *Renderer) enlistFollower(client Client, tag string, asked *Subscription) {
	r.dismissFollowers(func(f *follower) bool { return f.client == client && f.Tag == tag })
	switch {
	case asked == nil:
	case len(r.followers) == MaxSubscriptions:
		if asked.Tap != nil {
			asked.Tap.Ended.Store(true)
		}
		r.notify(&Notice{Kind: Failed, Client: client, Subscription: tag, Reason: "there are too many subscriptions for", Name: tag})
	default:
		r.followers, r.musicDue = append(r.followers, follower{Subscription: asked, client: client, foretold: -1}), r.now
		r.taps += int(number(asked.Tap != nil))
	}
}

func (r *Renderer) dismissFollowers(goes func(*follower) bool) {
	for i := len(r.followers) - 1; i >= 0; i-- {
		if f := &r.followers[i]; goes(f) {
			if f.Tap != nil {
				f.Tap.Ended.Store(true)
				r.taps--
			}
			r.followers = slices.Delete(r.followers, i, i+1)
		}
	}
}

// pieceFollowed returns the running piece that a subscription's ID is, or else the newest that it has started.
func (r *Renderer) pieceFollowed(f *follower) *piece {
	in := r.find(f.client, f.ID)
	if in == nil {
		return nil
	}
	p := in.piece
	for i := len(r.pieces) - 1; p == nil && i >= 0; i-- {
		if other := r.pieces[i]; other.runs() && other.in.root() == in {
			p = other
		}
	}
	if p == nil || !p.runs() || p.paused {
		return nil
	}
	return p
}

func (in *instance) root() *instance {
	for in.parent != nil {
		in = in.parent
	}
	return in
}

// tellFollowers sends what is due to each subscription, and returns when it must next be called.
// A beat is told while it is yet to be played, so this goes before the pieces are run as well as after.
func (r *Renderer) tellFollowers() Frame {
	due := never
	for i := range r.followers {
		f := &r.followers[i]
		if f.Tap != nil {
			continue
		}
		p := r.pieceFollowed(f)
		if p == nil || p.take != f.take {
			r.retract(f)
			f.take = 0
		}
		if p == nil {
			continue
		}
		if f.take == 0 {
			f.take, f.from, f.next, f.about = p.take, p.time(), p.time(), p.about
			f.about.Kind, f.about.Subscription, f.about.Forecast, f.last.Frame = f.Kind, f.Tag, f.Ahead > 0, -1
		}
		if f.Kind == Beat {
			p.tellBeats(f)
		} else if f.next <= p.time() {
			p.tellSong(f)
		}
		due = min(due, p.frameOf(f.next))
	}
	return due
}

// retract takes back the forecasts that are yet to come true.
func (r *Renderer) retract(f *follower) {
	if f.foretold >= r.now {
		n := f.about
		n.Due, n.Withdrawn = r.now, true
		r.notify(&n)
	}
	f.foretold = -1
}

// tell sends a notice of something that happens at a time of the piece.
func (p *piece) tell(f *follower, n *Notice, time int64) {
	if n.Due = p.frameOf(time); n.Forecast {
		f.foretold = n.Due
	}
	p.r.notify(n)
}

func (f *follower) wants(m *music.Mark) bool {
	isOdd := m.Beat%2 == 0 // they count from 1
	return !m.IsSection && (f.Beat == 0 || f.Beat == m.Beat+1) && (!f.Odd || isOdd) && (!f.Even || !isOdd)
}

// tellBeats tells of those that have come within reach, and tells them all again if they have moved.
func (p *piece) tellBeats(f *follower) {
	r, now := p.r, p.time()
	if f.revision != p.revision {
		// A gliding tempo moves them on every block.
		if f.next = min(f.next, f.checkedAt+int64(r.frames(retellSeconds))); p.due() <= r.now || f.foretold < r.now {
			f.next = now
		}
	}
	if f.next > now {
		return
	}
	reach, further := now+int64(r.frames(f.Ahead)), int64(r.frames(1))
	marks := p.player.Foresee(r.marks[:0], reach+further)
	if f.revision != p.revision && f.last.Frame > now && !slices.Contains(marks, f.last) {
		r.retract(f)
		f.from, f.last.Frame = now, -1
	}
	f.revision, f.checkedAt, f.next = p.revision, now, now+further
	for i := range marks {
		m := &marks[i]
		if m.Frame < f.from || !f.wants(m) || f.last.Frame >= 0 && m.Bar == f.last.Bar && m.Beat == f.last.Beat {
			continue
		}
		if m.Frame > reach {
			f.next = now + m.Frame - reach
			return
		}
		n := f.about
		n.Place, f.last, f.from = p.placeOf(m), *m, m.Frame+1
		p.tell(f, &n, m.Frame)
	}
}
