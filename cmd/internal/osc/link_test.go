package osc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"burble/cmd/internal/osc/wire"
)

func TestInboxGivesWholeBatchesOnceAndInOrder(t *testing.T) {
	const packets, parts = 240, 3
	for seed := range uint64(20) {
		first := int32(math.MaxInt32 - 100) // so that the serials wrap
		in, random := inbox{next: first}, rand.New(rand.NewPCG(seed, 0))
		var got, want []byte
		for _, n := range random.Perm(2 * packets) { // each comes twice
			n %= packets
			for _, batch := range in.add(first+int32(n), n%parts < parts-1, []byte{byte(n)}) {
				if len(batch) != parts {
					t.Fatalf("a batch came as %v", batch)
				}
				got = append(got, bytes.Join(batch, nil)...)
			}
		}
		for n := range packets {
			want = append(want, byte(n))
		}
		if !bytes.Equal(got, want) || len(in.early)+in.earlyBytes != 0 {
			t.Fatalf("seed %d gave %v", seed, got)
		}
	}
}

func TestInboxIsBoundedAndAsksForWhatItLacks(t *testing.T) {
	var in inbox
	in.add(1, false, nil)
	in.add(3, false, make([]byte, inboxBytes))
	in.add(4, false, []byte{1})
	in.add(inboxWindow, false, nil)
	if got := in.missing(6); !slices.Equal(got, []int32{0, 2, 4, 5}) || len(in.early) != 2 {
		t.Errorf("it keeps %d and lacks %v", len(in.early), got)
	}
	if len(in.missing(math.MaxInt32)) != maxMissing || in.missing(-5) != nil {
		t.Error("a wild count should get a short answer")
	}
	if len(in.add(0, false, []byte{1})) != 2 {
		t.Error("a full inbox should take the packet that is next")
	}
}

func TestOutboxRepeatsOnlyWhatIsOverdue(t *testing.T) {
	var sent [][2]int // each bundle's first number and count
	out := outbox{write: func(packet []byte) {
		messages, _ := wire.Parse(nil, packet)
		sent = append(sent, [2]int{int(messages[0].AppendArgs(nil)[1].Int), len(messages) - 1})
	}}
	before := time.Now()
	for range 5 {
		out.add(new(wire.Builder).Begin("/note").Append(nil))
	}
	out.flush()
	out.confirm(1, before)
	late := time.Now().Add(resendAfter)
	for _, received := range []int32{2, 1, 99, 5} {
		out.confirm(received, late)
	}
	if want := [][2]int{{0, 5}, {2, 3}}; !slices.Equal(sent, want) || len(out.notes) != 0 {
		t.Errorf("sent %v, want %v", sent, want)
	}
}

func TestClientClockGoesByTheQuickestPacketAndFollowsDrift(t *testing.T) {
	var clock clientClock
	began, reading := time.Now(), func(seconds float64) float64 { return 1000 + seconds*(1-100e-6) }
	at := func(seconds float64) time.Time { return began.Add(time.Duration(seconds * float64(time.Second))) }
	for i := range 6000 {
		seconds := float64(i) / 10
		clock.observe(reading(seconds), at(seconds+float64((i+3)%7)*0.01))
	}
	if off := clock.at(at(600)) - reading(600); math.Abs(off) > 0.001 {
		t.Errorf("after 60 ms of drift, and with up to 60 ms of jitter, it is %v s off", off)
	}
}
