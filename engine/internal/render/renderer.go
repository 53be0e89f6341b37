// Package render is the audio thread. It lands orders on their frames, runs handlers, and renders
// the instances of each event side by side. Nothing that Render calls allocates, locks or waits.
//
// A block is rendered lazily: a group of voices is brought up to a frame only when something on that
// frame is about to change it, and kernels give the same bits in pieces as whole.
package render

import (
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"burble/engine/internal/arena"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
	"burble/engine/internal/ring"
)

// Block is the number of frames that Render makes.
const Block = kernel.Block

const (
	fadeSeconds = 0.005
	never       = Frame(math.MaxInt64)
	// slowBlocks is the shortest period on which virtual voices are moved on, and all voices are ranked.
	slowBlocks = 16
)

// Config holds what is fixed for the life of a renderer.
type Config struct {
	Seed    uint64
	Threads int
	Limits  Limits
	Kernels *kernel.Set // nil for the fastest
	NoJIT   bool
	// Drain makes the renderer an offline one. It is called from Render when the notices are full, and
	// must read them, so none is lost.
	Drain func()
	// Clock, if set, times the blocks, and voices go virtual while those run late.
	Clock func() time.Duration
}

// Renderer plays one project. One goroutine calls Render, one at a time Submit, and one at a time Notice.
type Renderer struct {
	config Config
	rate   float64
	fade   Frame // the length of the shortest fade
	stage  *Stage
	arena  *arena.Arena

	block  Frame // the first frame of the block being rendered
	now    Frame // the frame on which things are happening
	poured Frame // up to here, all groups have been added to their buses

	population
	seating
	intake
	outbox
	interpreter
	ranking
	governor
	conductor
	listener listener
	wakes    heap[*instance]
	worker   *worker
	crew     crew
	jobs     *ring.Ring[Job]

	output  inlet
	limiter limiter
	counts  Counters
	tally   tally
	census  atomic.Pointer[censusRequest]
	desk    desk
	onlooker
}

// New makes a renderer, with its buses running.
func New(project *program.Project, config Config) (*Renderer, error) {
	if config.Kernels == nil {
		config.Kernels = kernel.Sets()[0]
	}
	limits, threads := config.Limits, max(config.Threads, 1)
	memory, err := arena.New(limits.Memory + threads*2*workerBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot reserve memory for voices: %w", err)
	}
	r := &Renderer{
		config: config, rate: float64(project.Rate), arena: memory, stage: &Stage{},
		population: newPopulation(limits), seating: newSeating(limits), intake: newIntake(limits), outbox: newOutbox(limits),
		interpreter: newInterpreter(limits), ranking: newRanking(limits), wakes: newWakes(limits), limiter: newLimiter(project.Rate),
	}
	r.jobs = ring.New[Job](64)
	r.listener.rows = new([program.EarRowCount]kernel.Row)
	r.fade, r.worker = r.frames(fadeSeconds), newWorker(r)
	r.hireConductor()
	r.crew.hire(r, threads-1)
	memory.Overlook()
	r.reload(Prepare(project))
	for _, bus := range r.stage.buses {
		if bus.group == nil {
			r.Close()
			return nil, fmt.Errorf("the buses need more memory than the limit of %d MB: shorten their delays", limits.Memory>>20)
		}
	}
	return r, nil
}

// Close frees the renderer. Render must have returned for the last time.
func (r *Renderer) Close() {
	r.crew.dismiss()
	r.arena.Close()
}

func (r *Renderer) frames(seconds float64) Frame {
	return Frame(math.Round(min(max(seconds, 0), 1e9) * r.rate))
}

// Render makes the next block, left and right in turn.
func (r *Renderer) Render(out *[2 * Block]float32) {
	defer kernel.FlushDenormals().Restore()
	end := r.block + Block
	r.openBlock()
	for next := r.nextDue(); next < end; next = r.nextDue() {
		if next > r.now {
			r.tickAll()
			r.now = next
		}
		// Messages go first, so that one exactly on a line of the music takes that line.
		r.landBatches()
		r.wakeInstances()
		r.conduct()
		if r.rankDue {
			r.rank()
		}
	}
	r.now = end
	r.renderAll()
	r.limiter.apply(r.worker, r.output.heard(), out)
	r.block = end
	r.betweenBlocks()
	r.closeBlock()
}

func (r *Renderer) nextDue() Frame { return min(r.waiting.first(), r.wakes.first(), r.musicDue) }

// tickAll does the per-block work of every group before anything happens inside the block, so that
// what a voice sees there does not depend on whether a neighbour has been touched.
func (r *Renderer) tickAll() {
	if r.now == r.block {
		for _, g := range r.groups[live] {
			r.worker.tick(g)
		}
	}
}

// catchUp renders a group up to the present frame.
func (r *Renderer) catchUp(g *group) {
	switch {
	case g.done == r.now || g.mode == frozen:
	case g.mode == virtual:
		r.worker.skip(g, r.now-g.done)
	case g.event.ports > 0:
		r.renderAll()
	default:
		r.worker.render(g)
	}
}

// betweenBlocks does what belongs to the 64-frame grid.
func (r *Renderer) betweenBlocks() {
	turn := int(r.block / Block % slowBlocks)
	r.plays = 0
	r.look()
	r.tendDesk()
	r.drainInlets()
	r.listen()
	r.feedTaps()
	r.tendBuses(turn)
	for i := 0; i < len(r.groups[live]); i++ {
		r.poll(r.groups[live][i])
	}
	r.askForJobs(turn)
	for i := turn; i < len(r.groups[virtual]); i += slowBlocks {
		if g := r.groups[virtual][i]; !g.mayDoze(r.now, r.rate) {
			r.wantCode(g)
			r.catchUp(g)
			r.poll(g)
		}
	}
	for i := turn; i < len(r.groups[frozen]); i += slowBlocks {
		r.groups[frozen][i].expectSamples()
	}
	r.tendMusic()
	if r.rankDue || r.now >= r.rankAt {
		r.rank()
	}
	r.pack()
	r.flushEndings()
	r.publish()
	r.takeCensus()
}
