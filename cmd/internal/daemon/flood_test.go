//go:build linux

package daemon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

func repeated(count int, message *pb.Message) *pb.Batch {
	return &pb.Batch{Messages: slices.Repeat([]*pb.Message{message}, count)}
}

func (g *game) expectRefusal(want string) {
	g.t.Helper()
	g.readUntil(func() bool {
		return slices.ContainsFunc(g.unread.Refusals, func(r *pb.Refusal) bool { return strings.Contains(r.Reason, want) })
	})
}

func TestAClientThatFillsItsShareLeavesRoomAndCanStillStop(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	greedy := d.game()
	greedy.send(lines("start a tone", "start b tone"))
	greedy.send(lines(slices.Repeat([]string{"at 64bars cue x"}, 1024)...))
	d.await("waiting", 768)
	greedy.send(lines("at 64bars stop a"))
	d.await("instances", 1)

	nextYear := &pb.Batch_Frame{Frame: 365 * 86400 * rate}
	for _, flood := range []*pb.Batch{
		repeated(32768, &pb.Message{Verb: &pb.Message_Move{Move: &pb.Move{Id: "b"}}}),
		repeated(2048, &pb.Message{Verb: &pb.Message_Stop{Stop: &pb.Stop{Id: "nobody"}}}),
	} {
		flood.When = nextYear
		for range 5 {
			greedy.send(flood)
		}
	}
	greedy.expectRefusal("this client's messages are waiting")
	greedy.send(lines("play tone", "stop b"))
	d.await("instances", 0)

	other := d.game()
	other.send(lines("start b door", "at beat cue mine"))
	other.readUntil(func() bool {
		return slices.ContainsFunc(other.unread.Notifications, func(n *pb.Notification) bool { return n.GetCue() != nil })
	})
	greedy.vanish()
	d.await("waiting", 0)
}

func TestABatchThatIsTooLargeIsRefusedUnread(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	many := repeated(65537, &pb.Message{})
	wide := repeated(600, &pb.Message{Verb: &pb.Message_Set{Set: &pb.Set{Params: slices.Repeat([]*pb.Param{{}}, 1000)}}})
	for want, batch := range map[string]*pb.Batch{"the limit is 65536": many, "the limit is 524288": wide} {
		if _, err := d.rpc.Send(t.Context(), &pb.SendRequest{Batch: batch}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v", err)
		}
	}
	g := d.game()
	g.send(lines("start a tone"))
	d.await("instances", 1)
	g.send(many)
	d.await("instances", 0)
}

func TestAnOSCFloodHoldsUpNobodyAndKeepsItsStops(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	flooder, other := d.session("flooder"), d.session("other")
	stops := [][]byte{
		packet("/burble/stop", "0"), packet("/burble/i/1/stop"), packet("/burble/line", "stop 2 now"), packet("/burble/at", "now", "stop", "3"),
	}
	for i := range stops {
		flooder.send("/burble/start", i, "door")
	}
	d.await("instances", int64(len(stops)))

	// Each of these takes the daemon far longer than it takes to send, and pads its backlog.
	costly := slices.Repeat([][]byte{packet("/burble/describe", "nothing")}, 20)
	flood := func(stop ...[]byte) []byte {
		return bundle(slices.Concat(costly, stop, [][]byte{packet("/burble/error", strings.Repeat("x", 50000))})...)
	}
	testrig.Eventually(t, "the flood to be noticed", func() bool {
		for range 3 {
			flooder.write(flood())
		}
		return d.status().Discarded > 0
	})
	// The system may still lose a packet before the daemon reads it.
	testrig.Eventually(t, "the stops, and the other's start", func() bool {
		flooder.write(flood())
		flooder.write(flood(stops...))
		other.send("/burble/start", "a", "door")
		s, err := d.rpc.Status(t.Context(), &pb.StatusRequest{ListInstances: true})
		must(t, err)
		return len(s.InstanceList) == 1 && s.InstanceList[0].Client == "other"
	})
	d.awaitLog("flood")
}

func TestAReliableClientThatConfirmsNothingLosesItsSession(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	deaf := d.peer()
	deaf.send("/burble/hello", "deaf", 600, "reliable", 1)
	deaf.send("/burble/start", "d", "door")
	d.await("instances", 1)
	knocks := bundle(slices.Repeat([][]byte{packet("/burble/i/d/knock", strings.Repeat("a", 4000))}, 15)...)
	testrig.Eventually(t, "its session to end", func() bool {
		deaf.write(knocks)
		deaf.write(knocks)
		return d.status().Sessions == 0
	})
	if held := d.status().Applied * 4000; held > 16<<20 {
		t.Errorf("it was sent %d bytes first", held)
	}
}
