package control

import (
	"slices"

	"burble/engine/internal/render"
)

// Parcels that are kept for reuse hold no more than this many orders in all.
const mostKeptOrders = 1 << 14

// parcel is a batch with the memory of its settings.
type parcel struct {
	render.Batch
	settings []render.Setting
	ears     []*ear // of its subscriptions to buses
}

// take hands out the settings of one order.
func (p *parcel) take(count int) []render.Setting {
	first := len(p.settings)
	p.settings = p.settings[:first+count]
	return p.settings[first : first+count : first+count]
}

// parcels reuses batches of sets and moves, which would otherwise be most of a daemon's garbage.
// The renderer may hold on to any other kind of order after its batch has landed.
type parcels struct {
	sent  []*parcel // a ring
	first int
	count int
	room  int // in the orders of those
}

// open returns an empty parcel with room for the messages.
func (ps *parcels) open(frame render.Frame, messages []Message) *parcel {
	settings := 0
	for i := range messages {
		settings += min(len(messages[i].Params), MaxParams)
		if messages[i].Verb == Move {
			settings += len(messages[i].Args)
		}
	}
	var p *parcel
	if ps.count > 0 && ps.sent[ps.first].Landed.Load() {
		p, ps.sent[ps.first] = ps.sent[ps.first], nil
		ps.first, ps.count, ps.room = (ps.first+1)%len(ps.sent), ps.count-1, ps.room-cap(p.Orders)
		p.Landed.Store(false)
	} else {
		p = new(parcel)
	}
	p.Frame, p.Orders, p.settings = frame, slices.Grow(p.Orders[:0], len(messages)), slices.Grow(p.settings[:0], settings)
	return p
}

// keep is told of a parcel that has been submitted.
func (ps *parcels) keep(p *parcel, onlySets bool) {
	// One for a later frame would hold up those behind it.
	if !onlySets || p.Frame != render.Immediately || ps.room+cap(p.Orders) > mostKeptOrders || cap(p.settings) > 8*cap(p.Orders) {
		return
	}
	if ps.sent == nil {
		ps.sent = make([]*parcel, mostKeptOrders)
	}
	ps.sent[(ps.first+ps.count)%len(ps.sent)] = p
	ps.count, ps.room = ps.count+1, ps.room+cap(p.Orders)
}
