package osc

import (
	"container/heap"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"burble/cmd/internal/osc/wire"
)

var one, other = netip.MustParseAddrPort("127.0.0.1:1"), netip.MustParseAddrPort("127.0.0.1:2")

// drain serves what waits.
func drain(b *backlog, handle func(p packet, flooding bool)) {
	b.serve(func(p packet, flooding bool) {
		handle(p, flooding)
		b.closed = b.bytes == 0
	})
}

func TestSendersAreServedInOrderUntilOneHasHadItsTurn(t *testing.T) {
	for served, want := range map[time.Duration]string{0: "abcde", time.Hour: "bdace"} {
		b, began := newBacklog(), time.Now()
		for i, from := range []netip.AddrPort{one, other, one, other, one} {
			b.put([]byte{'a' + byte(i)}, nil, from)
		}
		got := ""
		b.flows[one].served = served
		heap.Init(&b.next)
		drain(b, func(p packet, _ bool) { got += string(p.data) })
		if got != want && time.Since(began) < turnTime { // on a busy machine a turn may have run out
			t.Errorf("after %v they came as %s", served, got)
		}
	}
}

func TestAFloodIsBoundedButKeepsEveryStop(t *testing.T) {
	const stops = 100
	b, junk := newBacklog(), make([]byte, 60000)
	for i := range stops {
		for range 10 {
			b.put(junk, nil, one)
		}
		for range 10 {
			b.put(fmt.Appendf(nil, "/burble/stop %1000d", i), nil, one)
		}
	}
	if queued := b.put(junk, nil, other); !queued || b.bytes > floodBytes+4*len(junk) {
		t.Errorf("%d bytes wait, and another sender's packet is queued: %v", b.bytes, queued)
	}
	var got []string
	shed := 0
	drain(b, func(p packet, flooding bool) {
		if mayStop(p.data) {
			got = append(got, string(p.data))
		}
		if flooding && p.from == other {
			t.Error("the other is not flooding")
		} else if flooding {
			shed++
		}
	})
	if got = slices.Compact(got); len(got) != stops || shed == 0 || len(b.flows) != 0 {
		t.Errorf("%d stops came, and %d packets as a flood", len(got), shed)
	}
}

func TestOfAFloodsPacketOnlyTheStopsAreKept(t *testing.T) {
	message := func(words ...string) []byte {
		b := new(wire.Builder).Begin(words[0])
		for _, word := range words[1:] {
			b.Text(word)
		}
		return b.Append(nil)
	}
	stops := [][]byte{
		message("/burble/stop", "a"), message("/burble/i/a*/stop"), message("/burble/line", "at bar stop a now"),
		message("/burble/at", "bar within 2", "stop", "a"), message("/burble/bye"),
	}
	others := [][]byte{
		message("/burble/start", "stop", "stop"), message("/burble/line", "play stop"), message("/burble/i/stop/gain"), message("/burble/at", "bar", "play", "stopwatch"),
	}
	for want, packets := range map[bool][][]byte{true: stops, false: others} {
		for _, data := range packets {
			var s Server
			s.parsed, _ = wire.Parse(nil, data)
			if s.keepStops(); (len(s.parsed) == 1 && mayStop(data)) != want {
				t.Errorf("%q is kept: %v", data, !want)
			}
		}
	}
}
