package osc

import (
	"slices"
	"sync"
	"time"

	"burble/cmd/internal/osc/wire"
)

const (
	maxUnread      = 1 << 16 // notifications that a reliable client has not confirmed
	maxUnreadBytes = 8 << 20 // of those
	maxNote        = 8000    // bytes; LuaSocket reads no packet over 8,192
	packetBytes    = 1300    // of notifications in a bundle, which then fits an Ethernet frame
	resendAfter    = 20 * time.Millisecond
	resendPackets  = 8 // for one sync
)

// outbox numbers a reliable client's notifications, and keeps them until they are confirmed.
type outbox struct {
	key   int64
	write func(packet []byte)

	mu    sync.Mutex
	first int32 // the number of notes[0]
	notes []note
	bytes int // in their messages
	sent  int // how many of them have been sent
}

type note struct {
	message []byte
	made    time.Time
}

func (out *outbox) add(message []byte) {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.notes, out.bytes = append(out.notes, note{message, time.Now()}), out.bytes+len(message)
}

// flush sends what is new, and reports whether the client has fallen too far behind.
func (out *outbox) flush() (overflowed bool) {
	out.mu.Lock()
	defer out.mu.Unlock()
	for out.sent < len(out.notes) {
		out.sent = out.sendFrom(out.sent)
	}
	return len(out.notes) > maxUnread || out.bytes > maxUnreadBytes
}

// confirm forgets the notifications before a number, and repeats those after it that seem lost.
func (out *outbox) confirm(received int32, now time.Time) {
	out.mu.Lock()
	defer out.mu.Unlock()
	count := int(received - out.first)
	if count < 0 || count > len(out.notes) {
		return // a later sync has overtaken this one
	}
	for _, confirmed := range out.notes[:count] {
		out.bytes -= len(confirmed.message)
	}
	out.notes, out.first, out.sent = slices.Delete(out.notes, 0, count), received, max(out.sent-count, 0)
	for i, packets := 0, 0; packets < resendPackets && i < out.sent && now.Sub(out.notes[i].made) >= resendAfter; packets++ {
		i = out.sendFrom(i)
	}
}

// sendFrom sends one bundle, and returns the index of the first note that did not fit.
func (out *outbox) sendFrom(i int) int {
	header := new(wire.Builder).Begin("/burble/notes").Int64(out.key).Int32(out.first + int32(i))
	elements := [][]byte{header.Append(nil)}
	for size := 0; i < len(out.notes) && (size == 0 || size+len(out.notes[i].message) <= packetBytes); i++ {
		elements = append(elements, out.notes[i].message)
		size += 4 + len(out.notes[i].message)
	}
	out.write(wire.AppendBundle(nil, wire.Immediately, elements...))
	return i
}
