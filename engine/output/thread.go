package output

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// The system clock takes over from a card that has asked for nothing for
	// this long, or for two buffers if that is longer.
	cardPatience = 100 * time.Millisecond
	// By the system clock, a delay up to this long is made up, so that a busy
	// machine keeps time. Anything longer is a stall, and the clock slips.
	maxCatchUp = 100 * time.Millisecond
	// Load is averaged over about this much sound.
	loadWindow = 500 * time.Millisecond
)

// A pump is the audio thread and what it shares with the output it feeds.
type pump struct {
	render func([]float32)
	fifo   *fifo
	clock  clock
	alarm  *alarm
	buffer time.Duration
	period int64 // frames
	keep   bool  // the FIFO's reader is a file, which wants frames whose time has passed

	depth     atomic.Int64 // frames to keep queued for a card; 0 when there is none
	pulls     atomic.Int64 // how often a card has asked for sound
	unplugged atomic.Bool  // the system clock sets the pace
	underruns atomic.Int64
	load      atomic.Uint64 // float64 bits
	realTime  atomic.Bool
	stopping  atomic.Bool
	ended     atomic.Bool // the last block has been rendered
	doze      doze

	// The audio thread's own.
	seenPulls int64
	quiet     time.Duration // spent waiting since the last pull
}

func newPump(c Config, render func([]float32)) *pump {
	rate := sampleRate(c.Rate)
	room := 2*c.Buffer + 2*maxCatchUp
	if c.isFile() {
		room += fileBacklog
	}
	return &pump{
		render: render,
		fifo:   newFIFO(rate.frames(room)),
		clock:  clock{rate: rate, epoch: time.Now()},
		alarm:  newAlarm(),
		doze:   doze{alarm: newAlarm()},
		buffer: c.Buffer,
		period: c.period(),
		keep:   c.isFile(),
	}
}

// run is the audio thread. It closes started once the FIFO is full.
func (p *pump) run(started chan<- struct{}) {
	// Never unlocked: the thread ends with the goroutine, and its priority with it.
	runtime.LockOSThread()
	p.realTime.Store(raisePriority())
	p.clock.set(p.clock.now() + p.buffer)
	pause := p.step()
	close(started)
	for {
		p.alarm.wait(pause)
		if p.stopping.Load() {
			p.ended.Store(true)
			return
		}
		pause = p.step()
	}
}

// step renders what is due, and returns the longest that the thread may then sleep.
func (p *pump) step() time.Duration {
	dozing := p.doze.on.Load() // before pulls, which a waking card counts first
	// Counting the thread's own waits, and not the time, keeps a stall of the
	// whole process from being blamed on the card.
	if pulls := p.pulls.Load(); pulls != p.seenPulls {
		p.seenPulls, p.quiet = pulls, 0
	}
	depth, patience := p.depth.Load(), max(cardPatience, 2*p.buffer)
	if depth > 0 && p.quiet < patience && !dozing {
		p.unplugged.Store(false)
		p.fill(p.fifo.read.Load() + depth)
		pause := max(p.buffer, cardPatience/4)
		p.quiet += pause
		return pause
	}
	p.quiet = patience // only a pull hands the pace back to a card
	return p.followSystemClock(dozing)
}

// followSystemClock renders what is due when no card sets the pace.
func (p *pump) followSystemClock(dozing bool) time.Duration {
	// The margin is how early the next frame should be when the thread wakes.
	pause, margin := p.buffer*3/4, p.buffer/2+time.Duration(p.doze.latency.Load())
	now, next := p.clock.now(), p.fifo.written.Load()
	late, takingOver := now-p.clock.heardAt(next), !p.unplugged.Swap(true)
	if late > maxCatchUp || late > 0 && takingOver {
		p.clock.set(p.clock.originOf(next, now+margin))
	}
	if late > 0 && !takingOver && !dozing {
		p.underruns.Add(1)
	}
	end := p.clock.frameAt(now + pause + margin)
	if p.keep && p.fifo.discard(end+blockFrames-p.fifo.capacity()) {
		p.underruns.Add(1) // the disk is seconds behind
	}
	p.fill(end)
	switch {
	case dozing && p.doze.soundEnd.Load() > p.fifo.read.Load():
		p.doze.alarm.ring()
	case dozing:
		p.fifo.discard(p.fifo.written.Load())
	case !p.keep:
		p.fifo.discard(end - p.depth.Load())
	}
	return pause
}

// fill renders every block that begins before the frame end.
func (p *pump) fill(end int64) {
	began, first := p.clock.now(), p.fifo.written.Load()
	for p.fifo.written.Load() < end {
		block := p.fifo.vacant()
		if block == nil {
			break
		}
		clear(block)
		p.render(block)
		p.doze.hear(block, p.fifo.written.Load())
		p.fifo.publish()
	}
	if sound := p.clock.rate.duration(p.fifo.written.Load() - first); sound > 0 {
		share := float64(p.clock.now()-began) / float64(sound)
		load := math.Float64frombits(p.load.Load())
		load += (share - load) * float64(sound) / float64(sound+loadWindow)
		p.load.Store(math.Float64bits(load))
	}
}

// pull gives a card up to a dst-full, as fifo.take does, and has it replaced.
func (p *pump) pull(dst []float32) (first, frames int64) {
	first, frames = p.fifo.take(dst)
	p.pulls.Add(1)
	p.alarm.ring()
	return first, frames
}

// starved counts a gap in a card's sound, unless there was no sound to play.
func (p *pump) starved() {
	if p.fifo.read.Load() > 0 && !p.stopping.Load() && !p.doze.on.Load() {
		p.underruns.Add(1)
	}
}
