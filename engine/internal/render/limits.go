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
