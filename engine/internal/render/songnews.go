package render

import (
	"math"
	"sort"

	"burble/engine/internal/music"
)

// tellSong tells of the onsets, segments or features that have come within reach.
func (p *piece) tellSong(f *follower) {
	now, n := p.time(), f.about
	n.Song, n.Name, f.next = p.song, f.Band, music.Never
	if !p.suits(f) {
		return
	}
	if f.Kind == Segment && f.introduced != p.take {
		f.introduced, n.Seconds = p.take, p.songSeconds(now)
		if n.Index = p.firstSegment(now+1) - 1; n.Index >= 0 {
			p.tell(f, &n, now)
		}
		f.from = now + 1
	}
	for ahead := int64(p.r.frames(f.Ahead)); ; {
		found := p.findNext(f, &n)
		time := p.songTime(n.Seconds)
		if !found || time >= p.player.SongFrame()+p.song.Frames {
			return
		}
		if time > now+ahead {
			f.next = time - ahead
			return
		}
		p.tell(f, &n, time)
		f.from = time + 1
	}
}

// suits reports whether the piece has what a subscription asks for, and tells the client if not.
func (p *piece) suits(f *follower) bool {
	n := p.about
	n.Kind, n.Subscription = Failed, f.Tag
	switch {
	case p.song == nil:
		n.Reason, n.Name = "it plays no song, so there is nothing for the subscription", f.Tag
	case f.Band != "" && p.song.Frames > 0 && p.song.Band(f.Band) == nil:
		n.Reason, n.Name = "the song has no band", f.Band
	default:
		return p.song.Frames > 0
	}
	p.r.notify(&n)
	return false
}

// songTime is the inverse of songSeconds.
func (p *piece) songTime(seconds float64) int64 {
	return p.player.SongFrame() + int64(math.Round(seconds*p.r.rate))
}

// firstSegment returns the index of the first that does not start before a time.
func (p *piece) firstSegment(time int64) int {
	segments := p.song.Analysis.Segments
	return sort.Search(len(segments), func(i int) bool { return p.songTime(segments[i].Start) >= time })
}

// findNext puts in a notice the Index and Seconds of the first thing that has not been told.
func (p *piece) findNext(f *follower, n *Notice) (found bool) {
	switch f.Kind {
	case Segment:
		segments := p.song.Analysis.Segments
		if n.Index = p.firstSegment(f.from); n.Index == len(segments) {
			return false
		}
		n.Seconds = segments[n.Index].Start
	case Onset:
		times, strengths := p.song.Onsets(f.Band)
		i := sort.Search(len(times), func(i int) bool { return p.songTime(times[i]) >= f.from })
		for i < len(times) && strengths[i] < float32(f.Above) {
			i++
		}
		if i == len(times) {
			return false
		}
		n.Index, n.Seconds = i, times[i]
	default:
		n.Index = int(p.songSeconds(f.from) / f.Every)
		for p.songTime(float64(n.Index)*f.Every) < f.from {
			n.Index++
		}
		n.Seconds = float64(n.Index) * f.Every
	}
	return true
}
