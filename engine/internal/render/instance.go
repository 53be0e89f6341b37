package render

import (
	"math/bits"
	"slices"
	"unsafe"

	"burble/engine/internal/arena"
	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// instance is one playing event, or a bus. Its signals are a lane of a group; the rest is here.
type instance struct {
	// What every block or every ranking reads comes first, in few cache lines.
	event  *eventState
	dest   destination
	serial uint64
	audibility
	rolloff               *program.Distance // its own or its parent's
	poseUntil, cellsUntil Frame             // its gain and place, or its other cells, glide until then

	// Its own time stands still while it is frozen. Glides and timers go by it.
	origin, frozenAt Frame
	group            *group
	lane             int
	cells            []cell
	source           *instance // a ghost is what an instance was before a reload; it reads that one's ports

	born, touchedAt Frame
	family
	life
	switching

	client     Client
	id         string // a child has that of its first ancestor
	keyed      bool   // messages can reach it by the ID
	nextKeyed  *instance
	index      int  // in all
	unreported bool // it has no started or ended notices

	seed, chance uint64
	timers       *timer // the earliest first
	wakeIndex    int    // in the heap, from 1
	reacting     bool

	song   *program.Song // that it plays for its piece
	piece  *piece        // its own music
	voice  voice
	timed  int        // its `at`s that are waiting
	defers blockCount // the `after`s and `at`s that it has set

	holdings
	bus *busState
}

// holdings is what an instance keeps in the arena, beside its cells. Its lines and players move into its group.
type holdings struct {
	memory, lineMemory arena.Block
	lines              []line
	players            []player
	decks              []deck
	conditions         []bool // of each `when`, as last seen
	ports              []inlet
}

type family struct {
	parent, firstChild, nextSibling, previousSibling *instance
	depth                                            int
}

// destination is a port of a bus, or of an instance with tracks. With no host it is the output.
type destination struct {
	host *instance
	port int
}

// followsParent reports whether a child takes its parent's gain and place. One that sounds through
// a track of its parent gets them there.
func (in *instance) followsParent() bool { return in.parent != nil && in.dest.host != in.parent }

// clock returns the instance's own time on a frame.
func (in *instance) clock(frame Frame) Frame {
	if in.group != nil && in.group.mode == frozen {
		return in.frozenAt
	}
	return frame - in.origin
}

func (in *instance) row(row program.Ref) *float32 { return &in.group.rows[row][in.lane] }

// population is all the instances, and the ways to find them.
type population struct {
	instances pool[instance]
	all       []*instance // without the buses
	hosts     []*instance // those with ports, each before the ones that it feeds
	buckets   []*instance // by client and ID
	texts     []string    // of text cells
	freeTexts []int32
	serials   uint64
}

func newPopulation(l Limits) population {
	return population{
		instances: newPool[instance](l.Instances), all: make([]*instance, 0, l.Instances), hosts: make([]*instance, 0, l.Groups),
		buckets: make([]*instance, 2<<bits.Len(uint(l.Instances-1))), texts: make([]string, 1, l.Texts+1), freeTexts: make([]int32, 0, l.Texts),
	}
}

func (p *population) bucket(client Client, id string) **instance {
	return &p.buckets[hashText(uint64(client), id)&uint64(len(p.buckets)-1)]
}

func (p *population) find(client Client, id string) *instance {
	in := *p.bucket(client, id)
	for in != nil && (in.client != client || in.id != id) {
		in = in.nextKeyed
	}
	return in
}

// foreseen is how many orders are fetched for at a time.
const foreseen = 8

// fetchFor starts to bring into the cache the instances that some orders name. Side by side, that takes little longer than for one.
func (p *population) fetchFor(orders []Order) {
	var found [foreseen]*instance
	for i := range orders {
		found[i] = *p.bucket(orders[i].Client, orders[i].ID)
	}
	for _, in := range found {
		if in != nil {
			kernel.Prefetch(unsafe.Pointer(in), unsafe.Sizeof(*in))
		}
	}
	for _, in := range found {
		if in != nil {
			kernel.Prefetch(unsafe.Pointer(unsafe.StringData(in.id)), 1)
			kernel.Prefetch(unsafe.Pointer(unsafe.SliceData(in.cells)), (program.CellZ+1)*unsafe.Sizeof(cell{}))
		}
	}
}

func (p *population) key(in *instance) {
	bucket := p.bucket(in.client, in.id)
	in.keyed, in.nextKeyed, *bucket = true, *bucket, in
}

// unkey frees an instance's ID.
func (p *population) unkey(in *instance) {
	if !in.keyed {
		return
	}
	link := p.bucket(in.client, in.id)
	for *link != in {
		link = &(*link).nextKeyed
	}
	*link, in.keyed, in.nextKeyed = in.nextKeyed, false, nil
}

// enlist gives an instance its place among all.
func (p *population) enlist(in *instance) {
	p.serials++
	in.serial, in.index, p.all = p.serials, len(p.all), append(p.all, in)
}

func (p *population) delist(in *instance) {
	last := p.all[len(p.all)-1]
	p.all[in.index], last.index, p.all = last, in.index, p.all[:len(p.all)-1]
}

// hostOrder puts children before their parents, and those before the buses.
func (in *instance) hostOrder() int {
	switch {
	case in.event.IsBus && in.source == in: // it has been removed, and feeds any bus
		return 1
	case in.event.IsBus:
		return 2 + in.event.Index
	}
	return -in.depth
}

func (p *population) addHost(in *instance) {
	at := len(p.hosts)
	for at > 0 && p.hosts[at-1].hostOrder() > in.hostOrder() {
		at--
	}
	p.hosts = slices.Insert(p.hosts, at, in)
}

func (p *population) removeHost(in *instance) {
	if at := slices.Index(p.hosts, in); at >= 0 {
		p.hosts = slices.Delete(p.hosts, at, at+1)
	}
}

func (in *instance) adopt(child *instance) {
	child.parent, child.nextSibling = in, in.firstChild
	if in.firstChild = child; child.nextSibling != nil {
		child.nextSibling.previousSibling = child
	}
}

func (in *instance) leaveFamily() {
	if in.nextSibling != nil {
		in.nextSibling.previousSibling = in.previousSibling
	}
	if in.previousSibling != nil {
		in.previousSibling.nextSibling = in.nextSibling
	} else if in.parent != nil && in.parent.firstChild == in {
		in.parent.firstChild = in.nextSibling
	}
}

// furnish gives an instance the memory that its event needs, with each cell at its default.
func (r *Renderer) furnish(in *instance) bool {
	e := in.event
	memory, ok := r.arena.TakeZeroed(arena.Size[cell](len(e.Cells)) + arena.Size[line](len(e.Lines)) +
		arena.Size[player](len(e.Players)) + arena.Size[deck](len(e.Decks)) + arena.Size[bool](len(e.Whens)) + arena.Size[inlet](e.ports) + 8)
	if in.memory, in.cells = memory, nil; !ok {
		return false
	}
	next := memory.Data
	in.ports = arena.Carve[inlet](&next, e.ports) // first, to start on a cache line
	in.cells, in.lines = arena.Carve[cell](&next, len(e.Cells)), arena.Carve[line](&next, len(e.Lines))
	in.players, in.decks = arena.Carve[player](&next, len(e.Players)), arena.Carve[deck](&next, len(e.Decks))
	in.conditions = arena.Carve[bool](&next, len(e.Whens))
	for i := range e.Cells {
		initial := &e.Cells[i].Default
		if in.cells[i].target = initial.Number; initial.IsText && !r.takeText(&in.cells[i], initial.Text) {
			return false
		}
	}
	return true
}

func (p *population) takeText(c *cell, text string) bool {
	if last := len(p.freeTexts) - 1; last >= 0 {
		c.text, p.freeTexts = p.freeTexts[last], p.freeTexts[:last]
	} else if len(p.texts) < cap(p.texts) {
		c.text, p.texts = int32(len(p.texts)), p.texts[:len(p.texts)+1]
	} else {
		return false
	}
	p.texts[c.text] = text
	return true
}

// unfurnish frees all of an instance's memory.
func (r *Renderer) unfurnish(in *instance) {
	for i := range in.cells {
		if text := in.cells[i].text; text != 0 {
			r.texts[text], r.freeTexts = "", append(r.freeTexts, text)
		}
	}
	r.arena.Give(&in.memory)
	r.arena.Give(&in.lineMemory)
	in.cells, in.holdings = nil, holdings{}
}
