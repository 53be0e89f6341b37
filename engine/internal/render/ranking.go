package render

import (
	"math"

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
	assessedUntil      Frame   // they hold for all that was gliding until then
	tooFar             bool
	essential          bool // music, which is always rendered
	benched            bool // it is to be virtual
	isVoice, isVirtual bool // as it has been counted
}

type contender struct {
	priority, level float64
	in              *instance
}

func (a *contender) beats(b *contender) bool {
	switch {
	case a.priority != b.priority:
		return a.priority > b.priority
	case a.level != b.level:
		return a.level > b.level
	}
	return a.in != nil && b.in != nil && a.in.serial < b.in.serial
}

// ranking keeps the voices within the project's budget.
type ranking struct {
	contenders []contender
	weakest    contender // of those that were let in, if some were not
	mayBench   bool      // some instance has a distance, or is benched
	rankDue    bool
}

func newRanking(l Limits) ranking {
	return ranking{contenders: make([]contender, 0, l.Instances), weakest: contender{priority: math.Inf(-1)}}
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
	stale := in.assessedUntil <= in.restlessUntil || in.placed && in.assessedUntil <= r.listener.until
	if !stale {
		return
	}
	frame := r.now + Frame(lookAhead*r.rate)
	pose := r.poseOf(in, frame)
	in.level, in.distance, in.tooFar, in.assessedUntil = pose.gain, 0, false, r.now
	if in.placed {
		ear := r.listener.vector(program.CellX, frame)
		toward := pose.position.minus(ear)
		in.distance = toward.length()
		falloff := rolloff(in.rolloff, in.distance)
		in.level, in.tooFar = in.level*falloff*coneGain(in.event.Cone, pose.facing, toward), falloff == 0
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
	c := contender{in.event.Priority, in.level * r.reach(in), in}
	if !in.benched {
		c.level *= incumbency
	}
	return c
}

// audition decides whether a new instance starts virtual. If it may deserve another's place, they
// are all ranked before this frame is rendered.
func (r *Renderer) audition(in *instance) {
	if !in.competes() {
		return
	}
	full := int(r.counts.Voices) >= r.stage.project.Settings.Voices
	if in.essential {
		r.rankDue = r.rankDue || full
	} else if full || in.rolloff != nil {
		r.assess(in)
		in.benched, r.mayBench = full || in.tooFar, true
		r.reconsiderVoice(in)
	}
}

// reconsiderVoice has the voices ranked at once if a virtual one may have earned a place.
func (r *Renderer) reconsiderVoice(in *instance) {
	if !in.benched || r.rankDue || !in.competes() {
		return
	}
	if r.assess(in); !in.tooFar {
		c := r.contend(in)
		r.rankDue = int(r.counts.Voices) < r.stage.project.Settings.Voices || c.beats(&r.weakest)
	}
}

func (r *Renderer) rank() {
	room := r.stage.project.Settings.Voices
	if r.rankDue = false; !r.mayBench && int(r.counts.Voices) <= room {
		return
	}
	r.measureReach()
	r.mayBench, r.contenders = false, r.contenders[:0]
	for _, in := range r.all {
		r.mayBench = r.mayBench || in.rolloff != nil || in.benched
		if !in.competes() {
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
	room, r.weakest = max(room, 0), contender{priority: math.Inf(-1)}
	if room == 0 {
		r.weakest.priority = math.Inf(1)
	} else if room <= len(r.contenders) {
		selectBest(r.contenders, room-1)
		r.weakest = r.contenders[room-1]
		r.weakest.in = nil
	}
	for i := range r.contenders {
		r.bench(r.contenders[i].in, i >= room)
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
