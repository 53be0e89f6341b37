package osc

import (
	"bytes"
	"cmp"
	"container/heap"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// A sender is flooding when so much of its packets waits, or they have kept the server busy so
	// long that the next is stale.
	floodBytes = 4 << 20
	floodTime  = 2 * time.Second
	// backlogBytes is the most that waits from all senders. Beyond it the sockets are not read.
	backlogBytes = 32 << 20
	packetCost   = 128 // bytes that a waiting packet takes beyond its own
	// turnTime is how long a sender is served in the order of arrival, before it has to let others by.
	turnTime = 10 * time.Millisecond
)

// backlog stands between the sockets' readers and the server, so that one sender's packets cannot
// crowd another's out of the system's buffer. Those who have been served least go first.
type backlog struct {
	mu          sync.Mutex
	work, space sync.Cond
	flows       map[netip.AddrPort]*flow
	next        flowHeap // those that are not being served
	bytes       int
	arrivals    uint64
	closed      bool
}

// flow is what waits from one sender. It lasts until nothing does.
type flow struct {
	from    netip.AddrPort
	packets []packet
	bytes   int
	served  time.Duration
}

type packet struct {
	data    []byte
	socket  *net.UDPConn
	from    netip.AddrPort
	arrived time.Time
	number  uint64
}

func newBacklog() *backlog {
	b := &backlog{flows: map[netip.AddrPort]*flow{}}
	b.work.L, b.space.L = &b.mu, &b.mu
	return b
}

// mayStop is true of every packet that holds a stop or a bye, unless by a pattern.
func mayStop(data []byte) bool {
	return bytes.Contains(data, []byte("stop")) || bytes.Contains(data, []byte("/burble/bye"))
}

// put queues a copy of a packet, unless it is part of a flood and stops nothing new. With no room it waits.
func (b *backlog) put(data []byte, socket *net.UDPConn, from netip.AddrPort) (queued bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if f := b.flows[from]; f != nil && f.bytes > floodBytes && (!mayStop(data) || bytes.Equal(data, f.packets[len(f.packets)-1].data)) {
		return false
	}
	for b.bytes > backlogBytes {
		b.space.Wait()
	}
	f, known := b.flows[from]
	if !known {
		f = &flow{from: from}
		b.flows[from] = f
	}
	b.arrivals++
	f.packets = append(f.packets, packet{slices.Clone(data), socket, from, time.Now(), b.arrivals})
	f.bytes, b.bytes = f.bytes+len(data)+packetCost, b.bytes+len(data)+packetCost
	if !known {
		heap.Push(&b.next, f)
		b.work.Signal()
	}
	return true
}

// serve hands over each packet in its turn, until the backlog is closed and empty.
func (b *backlog) serve(handle func(p packet, flooding bool)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.next) > 0 || !b.closed {
		if len(b.next) == 0 {
			b.work.Wait()
			continue
		}
		f, began := heap.Pop(&b.next).(*flow), time.Now()
		p := f.packets[0]
		f.packets[0], f.packets = packet{}, f.packets[1:]
		f.bytes, b.bytes = f.bytes-len(p.data)-packetCost, b.bytes-len(p.data)-packetCost
		flooding := b.closed || f.bytes > floodBytes || min(f.served, began.Sub(p.arrived)) > floodTime
		b.space.Broadcast()
		b.mu.Unlock()
		handle(p, flooding)
		b.mu.Lock()
		if f.served += time.Since(began); len(f.packets) > 0 {
			heap.Push(&b.next, f)
		} else {
			delete(b.flows, f.from)
		}
	}
}

func (b *backlog) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.work.Signal()
}

type flowHeap []*flow

func (h flowHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	return cmp.Or(cmp.Compare(a.served/turnTime, b.served/turnTime), cmp.Compare(a.packets[0].number, b.packets[0].number)) < 0
}

func (h flowHeap) Len() int      { return len(h) }
func (h flowHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *flowHeap) Push(f any)   { *h = append(*h, f.(*flow)) }

func (h *flowHeap) Pop() any {
	last := len(*h) - 1
	f := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return f
}
