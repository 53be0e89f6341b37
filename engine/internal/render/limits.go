package render

// Limits bounds every resource of a renderer. Beside each is what happens when it is reached.
type Limits struct {
	Instances int // alive, children included: a start is dropped
	Groups    int // of lanes: a start is dropped
	Memory    int // bytes of state and delay lines: a start is dropped
	Texts     int // text params and vars of all instances: a start is dropped
	Timers    int // `after` and `every`, waiting: an error is reported
	Arguments int // waiting `after`s that keep a command's arguments: an error is reported
	Depth     int // of children under children: the `play` is dropped
	Plays     int // by handlers in one block: the `play` is dropped
	Waiting   int // orders that have not landed: a batch is refused, unless it only stops things
	Starts    int // waiting or alive: a batch is refused
	Intake    int // orders taken in by one block: the rest wait for the next
	Notices   int // unread: the loudest client's are then lost and counted, except for the one that ends each start
}

// DefaultLimits are those of a live engine.
func DefaultLimits() Limits {
	return Limits{
		Instances: 16384, Groups: 8192, Memory: 1 << 30, Texts: 65536, Timers: 65536, Arguments: 8192,
		Depth: 32, Plays: 1024, Waiting: 131072, Starts: 65536, Intake: 4096, Notices: 8192,
	}
}

// mostDeferred bounds the `after`s and `at`s of one instance: those that wait, and those set in one block.
const mostDeferred = 1024

// blockCount counts from 0 again in each block.
type blockCount struct {
	block Frame
	count int
}

func (c *blockCount) add(block Frame) int {
	if c.block != block {
		*c = blockCount{block: block}
	}
	c.count++
	return c.count
}

// runsAway counts an `after` or an `at`, and reports whether it is one too many. That ends a voice, whose handlers
// would otherwise take everyone's timers, or set each other off for ever on one frame. A bus only goes without.
func (r *Renderer) runsAway(in *instance) bool {
	if in.defers.add(r.block) <= mostDeferred && in.pending < mostDeferred && in.timed < MaxTimedOfOne {
		return false
	}
	if in.bus == nil {
		r.kill(in, "runaway")
	} else if r.now >= in.bus.complainAt {
		r.fail(in, "the bus has run away with too many `after`s or `at`s, so some were not set", "")
		in.bus.complainAt = r.now + r.frames(1)
	}
	return true
}

// overplayed counts a `play`, and drops it beyond its event's share of the block's, which leaves room for the other events.
// Only the first such drop of a block gets a notice.
func (r *Renderer) overplayed(e *eventState, parent *instance) bool {
	over := e.asChild.add(r.block) - r.config.Limits.Plays*3/4
	if over == 1 {
		r.drop(parent.client, parent.id, e.Name, true, "rate")
	} else if over > 1 {
		r.counts.Dropped++
	}
	return over > 0
}

// pool hands out values from memory that was reserved up front, and is touched only as it is used.
type pool[T any] struct {
	unused []T
	free   []*T
}

func newPool[T any](size int) pool[T] { return pool[T]{make([]T, size), make([]*T, 0, size)} }

// take returns a zero value, or nil if there are none left.
func (p *pool[T]) take() (item *T) {
	if last := len(p.free) - 1; last >= 0 {
		item, p.free = p.free[last], p.free[:last]
	} else if len(p.unused) > 0 {
		item, p.unused = &p.unused[0], p.unused[1:]
	}
	return item
}

func (p *pool[T]) give(item *T) {
	var zero T
	*item, p.free = zero, append(p.free, item)
}
