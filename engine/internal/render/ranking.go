package render

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

const (
	// incumbency favours a voice that is being rendered, so that two near equals do not take turns.
	incumbency = 1.25
	// lookAhead is how far ahead a voice is judged, in seconds: as far as a move glides.
	lookAhead = program.DefaultSmoothing
)

// audibility is an instance's claim to be rendered. It never depends on its signal.
type audibility struct {
	level, distance    float64 // level is its gain with its distance and cone
	gain               float64 // this and the position are those of its pose
	position           vector
	assessedUntil      Frame     // they hold for all that was gliding until then
	posed              poseCells // that are gliding
	placed             bool      // it has a position, or follows one that has
	tooFar             bool
	essential          bool // music, which is always rendered
	benched            bool // it is to be virtual
	isVoice, isVirtual bool // as it has been counted
}

type contender struct {
	priority, level float64
	benched         bool
	serial          uint64
	in              *instance
}

func (a *contender) beats(b *contender) bool {
	switch {
	case a.priority != b.priority:
		return a.priority > b.priority
	case a.level != b.level:
		return a.level > b.level
	}
	return a.serial < b.serial
}

// ranking keeps the voices within the project's budget.
type ranking struct {
	contenders []contender
	// The weakest of those that were let in, if some were not, with the very weakest last. Each gives
	// way to one newcomer, which saves ranking them all.
	weakest  []contender
	mayBench bool // some instance has a distance, or is benched
	rankAt   Frame
	rankDue  bool
}

func newRanking(l Limits) ranking {
	return ranking{contenders: make([]contender, 0, l.Instances), weakest: make([]contender, 0, 32)}
}

func (in *instance) competes() bool {
	return len(in.event.Mixes) > 0 && in.bus == nil && !in.dying && !in.muted && !in.halted
}

// recount brings the counts in line with an instance's state.
func (r *Renderer) recount(in *instance) {
	isVoice, isVirtual := in.competes() && !in.benched, in.competes() && in.benched
	r.counts.Voices += number(isVoice) - number(in.isVoice)
	r.counts.Virtual += number(isVirtual) - number(in.isVirtual)
	in.isVoice, in.isVirtual = isVoice, isVirtual
}

func number(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// assess works out how audible an instance is about to be, if that may have changed.
func (r *Renderer) assess(in *instance) {
	moved := in.assessedUntil <= in.poseUntil
	if !moved && (!in.placed || in.assessedUntil > r.listener.until) {
		return
	}
	frame := r.now + Frame(lookAhead*r.rate)
	var p pose
	if moved || in.event.Cone != nil {
		p = r.poseOf(in, frame)
		in.gain, in.position = p.gain, p.position
	}
	if in.level, in.distance, in.tooFar, in.assessedUntil = in.gain, 0, false, r.now; in.placed {
		toward := in.position.minus(r.listener.positionAt(frame))
		in.distance = toward.length()
		falloff := rolloff(in.rolloff, in.distance)
		in.level, in.tooFar = in.level*falloff*coneGain(in.event.Cone, p.facing, toward), falloff == 0
	}
}

// reach is the greatest gain with which an instance's buses pass it on.
func (r *Renderer) reach(in *instance) float64 {
	reach := 1.0
	if host := in.dest.host; host != nil && host.bus != nil {
		reach = host.bus.reach
	}
	for _, mix := range in.event.Mixes {
		if mix.Bus != program.OwnBus {
			reach = max(reach, in.event.stage.buses[mix.Bus].bus.reach)
		}
	}
	return reach
}

func (r *Renderer) contend(in *instance) contender {
	c := contender{in.event.Priority, in.level * r.reach(in), in.benched, cmp.Or(in.serial, math.MaxUint64), in} // a newcomer has no serial yet
	if !in.benched {
		c.level *= incumbency
	}
	return c
}

// audition decides whether a new instance starts virtual. When the budget is full, one that
// outranks the weakest voice takes its place.
func (r *Renderer) audition(in *instance) {
	if !in.competes() {
		return
	}
	full := int(r.counts.Voices) >= r.voiceBudget()
	if in.essential {
		r.rankDue = r.rankDue || full
	} else if full || in.rolloff != nil {
		r.assess(in)
		in.benched, r.mayBench = full || in.tooFar, true
		if full && !in.tooFar && r.outranks(in) {
			in.benched = !r.displace()
		}
	}
}

// outranks reports whether a virtual instance is stronger than the weakest voice, or may be.
func (r *Renderer) outranks(in *instance) bool {
	c := r.contend(in)
	return len(r.weakest) == 0 || c.beats(&r.weakest[len(r.weakest)-1])
}

// displace makes the weakest voice virtual. If that is no longer known, it has them all ranked.
func (r *Renderer) displace() bool {
	for last := len(r.weakest) - 1; last >= 0 && !r.rankDue; last-- {
		weakest := r.weakest[last]
		if r.weakest = r.weakest[:last]; weakest.in.serial == weakest.serial && weakest.in.isVoice {
			r.bench(weakest.in, true)
			return true
		}
	}
	r.rankDue = true
	return false
}

// reconsiderVoice brings a virtual instance back at once, if there is room or it outranks the weakest voice.
func (r *Renderer) reconsiderVoice(in *instance) {
	if !in.benched || r.rankDue || !in.competes() {
		return
	}
	if r.assess(in); !in.tooFar {
		if int(r.counts.Voices) < r.voiceBudget() || r.outranks(in) && r.displace() {
			r.bench(in, false)
		}
	}
}

func (r *Renderer) rank() {
	room := r.voiceBudget()
	if r.rankDue, r.rankAt = false, r.now+slowBlocks*Block; !r.mayBench && int(r.counts.Voices) <= room {
		return
	}
	// The more there are, the less often. A voice that starts or moves has its own look at once.
	r.rankAt = r.now + slowBlocks*Block*Frame(min(1+len(r.all)/1024, 4))
	r.measureReach()
	r.mayBench, r.contenders = false, r.contenders[:0]
	for i, in := range r.all {
		kernel.Prefetch(unsafe.Pointer(r.all[min(i+foreseen, len(r.all)-1)]), unsafe.Offsetof(in.origin))
		r.mayBench = r.mayBench || in.rolloff != nil || in.benched
		if !in.isVoice && !in.isVirtual {
			continue
		}
		if in.essential {
			room--
		} else if r.assess(in); in.tooFar {
			r.bench(in, true)
		} else {
			r.contenders = append(r.contenders, r.contend(in))
		}
	}
	if r.weakest = r.weakest[:0]; room > 0 && room <= len(r.contenders) {
		selectBest(r.contenders, room-1)
		strong := max(room-cap(r.weakest), 0)
		selectBest(r.contenders[:room], strong)
		r.weakest = append(r.weakest, r.contenders[strong:room]...)
		slices.SortFunc(r.weakest, func(a, b contender) int { return int(number(b.beats(&a)) - number(a.beats(&b))) })
	}
	for i := range r.contenders {
		if c := &r.contenders[i]; c.benched != (i >= room) {
			r.bench(c.in, i >= room)
		}
	}
}

func (r *Renderer) bench(in *instance, benched bool) {
	if in.benched != benched {
		in.benched, r.mayBench = benched, true
		r.recount(in)
		r.steer(in)
	}
}

// selectBest puts the contender of rank nth at that index, with the better ones before it (Hoare's selection).
func selectBest(c []contender, nth int) {
	for low, high := 0, len(c)-1; low < high; {
		pivot, i, j := c[(low+high)/2], low, high
		for i <= j {
			for c[i].beats(&pivot) {
				i++
			}
			for pivot.beats(&c[j]) {
				j--
			}
			if i <= j {
				c[i], c[j], i, j = c[j], c[i], i+1, j-1
			}
		}
		if nth <= j {
			high = j
		} else if nth >= i {
			low = i
		} else {
			return
		}
	}
}
