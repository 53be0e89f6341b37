package render

import (
	"fmt"
	"sync/atomic"

	"burble/engine/internal/ring"
)

// withdrawn is the verb of an order that was cancelled while it waited.
const withdrawn Verb = 255

// intake carries batches to the audio thread, and keeps them until their frame.
type intake struct {
	submitted *ring.Ring[*Batch]
	orders    atomic.Int64 // submitted, and not yet landed
	starts    atomic.Int64 // submitted, and their last notice not yet read

	waiting heap[arrival]
	turns   uint64
	latest  Frame // of any batch taken in
	landing entry[arrival]

	own       Batch // of the orders that the renderer gives itself
	fadeAsked atomic.Bool
	journal   *Journal // or nil
}

type arrival struct {
	*Batch
	overtakes bool // a batch that came before it waits for a later frame
}

// roomWithStops is how many orders may wait if the newest only stop things.
func (l Limits) roomWithStops() int { return l.Waiting + l.Instances }

func newIntake(l Limits) intake {
	return intake{
		submitted: ring.New[*Batch](l.roomWithStops()),
		waiting:   heap[arrival]{entries: make([]entry[arrival], 0, l.roomWithStops()+1)},
		own:       Batch{Frame: Immediately, Orders: make([]Order, 0, 2)},
	}
}

// Submit hands a batch to the audio thread, or says which limit it would pass.
func (r *Renderer) Submit(b *Batch) error {
	limits, starts := &r.config.Limits, int64(0)
	room := limits.roomWithStops()
	for i := range b.Orders {
		switch b.Orders[i].Verb {
		case Stop, Leave:
		case Start:
			starts++
			fallthrough
		default:
			room = limits.Waiting
		}
	}
	if r.orders.Load()+int64(len(b.Orders)) > int64(room) {
		return fmt.Errorf("too many messages are waiting: the limit is %d", limits.Waiting)
	}
	if starts > 0 && r.config.Drain == nil && r.starts.Load()+starts > int64(limits.Starts) {
		return fmt.Errorf("too many starts are waiting: the limit is %d", limits.Starts)
	}
	if len(b.Orders) > 0 {
		r.orders.Add(int64(len(b.Orders)))
		r.starts.Add(starts)
		r.submitted.Push(&b)
	}
	return nil
}

// FadeOut fades the output to silence for good, from the next block on.
func (r *Renderer) FadeOut() { r.fadeAsked.Store(true) }

func (r *Renderer) takeIn() {
	r.takeInOwn()
	var b *Batch
	for taken := 0; (taken < r.config.Limits.Intake || r.config.Drain != nil) && r.submitted.Pop(&b); taken += len(b.Orders) {
		if b.Frame != Immediately && b.Frame < r.block {
			r.counts.Late++
		}
		r.journal.add(&Entry{Block: r.block, Frame: r.queue(b), Client: b.Orders[0].Client, Transcript: b.Transcript})
	}
}

// takeInOwn makes orders of what the wall clock has decided, so that a replay can give the same ones.
func (r *Renderer) takeInOwn() {
	orders := r.own.Orders[:0]
	if r.wanted != r.ordered {
		orders, r.ordered = append(orders, Order{Verb: Budget, Voices: r.wanted}), r.wanted
		r.journal.add(&Entry{Kind: Budgeted, Block: r.block, Frame: r.block, Voices: int32(r.wanted)})
	}
	if !r.limiter.closing && r.fadeAsked.Load() {
		orders = append(orders, Order{Verb: Fade})
		r.journal.add(&Entry{Kind: Faded, Block: r.block, Frame: r.block})
	}
	if r.own.Orders = orders; len(orders) > 0 {
		r.orders.Add(int64(len(orders)))
		r.counts.Applied -= int64(len(orders)) // they are no client's messages
		r.queue(&r.own)
	}
}

// queue makes a batch wait for its frame, and returns that.
func (r *Renderer) queue(b *Batch) Frame {
	frame := max(b.Frame, r.block)
	r.turns++
	r.waiting.push(frame, r.turns, arrival{b, frame < r.latest})
	r.latest = max(r.latest, frame)
	return frame
}

func (r *Renderer) landBatches() {
	for r.waiting.first() <= r.now {
		r.landing = r.waiting.remove(0)
		orders := r.landing.item.Orders
		for i := range orders {
			if i%foreseen == 0 && i+foreseen <= len(orders) {
				r.fetchFor(orders[i : i+foreseen])
			}
			if orders[i].Verb != withdrawn {
				r.counts.Applied++
				r.land(&orders[i])
			}
		}
		r.orders.Add(-int64(len(orders)))
		if waiting := r.landing.item.Waiting; waiting != nil {
			waiting.Add(-int64(len(orders)))
		}
		r.landing.item.Landed.Store(true)
	}
	r.landing = entry[arrival]{}
}

// withdraw cancels a client's orders that came before the one now landing, but wait for a later
// frame: the starts of one ID, or with no ID all of them. It reports whether there were any.
func (r *Renderer) withdraw(client Client, id string) (found bool) {
	if found = r.withdrawTimed(client, id); !r.landing.item.overtakes {
		return found
	}
	for index, waiting := range r.waiting.entries {
		if id == "" && waiting.turn < r.landing.turn && waiting.item.Orders[0].Client == client {
			// It gives its room back now. That moves only the entries that have been visited.
			r.waiting.settle(index, entry[arrival]{r.now, waiting.turn, waiting.item})
		}
		for i := range waiting.item.Orders {
			o := &waiting.item.Orders[i]
			if waiting.turn > r.landing.turn || o.Client != client {
				break
			}
			if id == "" || o.Verb == Start && o.ID == id {
				if o.Verb == Start {
					r.drop(o.Client, o.ID, o.Event.Name, false, "cancelled")
				}
				o.Verb, found = withdrawn, true
			}
		}
	}
	return found
}
