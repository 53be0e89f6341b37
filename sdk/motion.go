package sdk

import (
	"cmp"
	"math"
	"sort"
)

// The values in this file turn musical time or loudness into numbers for any renderer. They need
// no client. A time is Position.Beats, or for a Path also Position.SongSeconds.

func mix(from, to, share float64) float64 { return from + (to-from)*share }

func ease(share float64, smooth bool) float64 {
	if smooth {
		return share * share * (3 - 2*share)
	}
	return share
}

// wrap is the remainder that is never negative.
func wrap(x, period float64) float64 { return x - period*math.Floor(x/period) }

// BackAndForth swings a size, an angle, a coordinate or a brightness between two values.
type BackAndForth struct {
	From, To float64
	Beats    float64 // for each way; 0 stands for 1
	Offset   float64 // the beat on which it is at From
	Smooth   bool    // slows down at both ends
}

// At returns the value on a beat.
func (b BackAndForth) At(beats float64) float64 {
	ways := wrap((beats-b.Offset)/cmp.Or(b.Beats, 1), 2)
	return mix(b.From, b.To, ease(1-math.Abs(ways-1), b.Smooth))
}

// Toggle switches something on and off with the beat.
type Toggle struct {
	On, Off float64 // in beats; 0 stands for 1
	Offset  float64 // a beat on which it comes on
}

// At reports whether it is on.
func (t Toggle) At(beats float64) bool {
	on := cmp.Or(t.On, 1)
	return wrap(beats-t.Offset, on+cmp.Or(t.Off, 1)) < on
}

// A Checkpoint is a stop on a [Path]. Its times are all in beats, or all in seconds of a song.
type Checkpoint struct {
	Time     float64 // of arrival
	Wait     float64 // how long it stays before it leaves for the next
	Position [3]float64
	Target   [3]float64 // what a camera looks at from here
	Turn     float64    // how long before arrival it starts to turn to Target; 0 is all the way
}

// A Path leads an object or a camera through checkpoints, which are in the order of their times.
type Path struct {
	Checkpoints []Checkpoint
	// Loop, unless it is 0, is the length of one round, which leads back to the first checkpoint.
	// Without it the path stands still before its first checkpoint and after its last.
	Loop   float64
	Smooth bool // slows down at each checkpoint
}

// At returns the position at a time, and the point to look at.
func (p Path) At(time float64) (position, target [3]float64) {
	points := p.Checkpoints
	if len(points) == 0 {
		return position, target
	}
	if p.Loop > 0 {
		time = points[0].Time + wrap(time-points[0].Time, p.Loop)
	}
	next := sort.Search(len(points), func(i int) bool { return points[i].Time > time })
	from, to := points[max(next-1, 0)], points[next%len(points)]
	if next == 0 || next == len(points) && p.Loop <= 0 {
		return from.Position, from.Target
	}
	if next == len(points) {
		to.Time += p.Loop
	}
	// share is how far it has come of a way that ends at the next checkpoint.
	share := func(start float64) float64 {
		if time <= start {
			return 0
		}
		return ease((time-start)/(to.Time-start), p.Smooth)
	}
	leaves := from.Time + from.Wait
	moved, turned := share(leaves), share(leaves)
	if to.Turn > 0 {
		turned = share(max(to.Time-to.Turn, from.Time))
	}
	for axis := range position {
		position[axis] = mix(from.Position[axis], to.Position[axis], moved)
		target[axis] = mix(from.Target[axis], to.Target[axis], turned)
	}
	return position, target
}

// A Follower turns loudness into a smooth value for a light, fog or a size. The zero value goes from
// 0 at -50 dB to 1 at -10 dB.
type Follower struct {
	Quiet, Loud float64 // the levels, in dB, that give From and To
	From, To    float64 // fog that lifts with the music has From above To
	// Attack and Release are the seconds in which it goes 63% of the way up, and down.
	// 0 stands for 0.02 and 0.25.
	Attack, Release float64

	share float64
}

// Follow takes a level in dB, such as Notification.Level or Moment.Loudness, and the seconds since the
// last call. It returns the new value, which does not depend on the frame rate.
func (f *Follower) Follow(level, seconds float64) float64 {
	quiet, loud := f.Quiet, f.Loud
	if quiet == loud {
		quiet, loud = -50, -10
	}
	goal := min(max((level-quiet)/(loud-quiet), 0), 1)
	lag := cmp.Or(f.Release, 0.25)
	if goal > f.share {
		lag = cmp.Or(f.Attack, 0.02)
	}
	if seconds > 0 && lag > 0 && !math.IsNaN(goal) {
		f.share = mix(goal, f.share, math.Exp(-seconds/lag))
	}
	if f.From == 0 && f.To == 0 {
		return f.share
	}
	return mix(f.From, f.To, f.share)
}
