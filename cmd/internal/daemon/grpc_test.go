//go:build linux

package daemon_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// game is a gRPC session.
type game struct {
	t      testing.TB
	stream pb.Burble_SessionClient
	vanish context.CancelFunc
	unread pb.SessionResponse
}

func (d *served) game() *game {
	ctx, cancel := context.WithCancel(d.t.Context())
	d.t.Cleanup(cancel)
	conn := dial(d.t, d.grpc, grpc.WithStaticStreamWindowSize(1<<16))
	stream, err := pb.NewBurbleClient(conn).Session(ctx)
	must(d.t, err)
	return &game{t: d.t, stream: stream, vanish: cancel}
}

func (g *game) send(batch *pb.Batch) {
	g.t.Helper()
	must(g.t, g.stream.Send(&pb.SessionRequest{Batch: batch, Name: "game"}))
}

func (g *game) readUntil(done func() bool) {
	g.t.Helper()
	defer time.AfterFunc(patience, g.vanish).Stop()
	for !done() {
		response, err := g.stream.Recv()
		must(g.t, err)
		proto.Merge(&g.unread, response)
	}
}

// expect checks the next notification, apart from its frames and time.
func (g *game) expect(want string) *pb.Notification {
	g.t.Helper()
	g.readUntil(func() bool { return len(g.unread.Notifications) > 0 })
	got := g.unread.Notifications[0]
	g.unread.Notifications = g.unread.Notifications[1:]
	wanted := fromJSON(g.t, want, &pb.Notification{})
	wanted.Frame, wanted.Due, wanted.HeardUnixNanos = got.Frame, got.Due, got.HeardUnixNanos
	if !proto.Equal(got, wanted) {
		g.t.Fatalf("got %v, want %v", got, wanted)
	}
	return got
}

func fromJSON[M proto.Message](t testing.TB, text string, message M) M {
	t.Helper()
	must(t, protojson.Unmarshal([]byte(text), message))
	return message
}

func TestASessionCarriesEveryMessage(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	g := d.game()
	send := func(messages string) { g.send(fromJSON(t, `{"messages": [`+messages+`]}`, &pb.Batch{})) }

	send(`{"start": {"id": "a", "event": "tone", "params": [{"name": "freq", "number": 330}]}},
		{"start": {"id": "p", "event": "probe"}}, {"play": {"event": "door"}}`)
	first := g.expect(`{"id": "a", "event": "tone", "started": {}}`)
	g.expect(`{"id": "p", "event": "probe", "started": {}}`)
	if last := g.expect(`{"event": "door", "started": {}}`); last.Frame != first.Frame {
		t.Errorf("one batch landed on frames %d and %d", first.Frame, last.Frame)
	}
	d.hears(330, 0.25)

	send(`{"set": {"id": "a", "params": [{"name": "freq", "text": "A5"}]}},
		{"send": {"id": "a", "command": "ping", "args": [{"text": "hi"}, {"number": 2}]}},
		{"move": {"id": "p", "x": 3, "y": 4, "z": 5}}, {"line": "send p report"}`)
	g.expect(`{"id": "a", "event": "tone", "emit": {"name": "pong", "args": [{"text": "hi"}, {"number": 2}]}}`)
	g.expect(`{"id": "p", "event": "probe", "emit": {"name": "values", "args": [{"number": 0}, {"number": 0}, {"number": 3}]}}`)
	d.hears(880, 0.25)

	send(`{"pause": {"id": "a"}}`)
	d.hears(0, 0)
	send(`{"resume": {"id": "a"}}`)
	d.hears(880, 0.25)
	send(`{"stop": {"id": "a", "now": true}}`)
	g.expect(`{"id": "a", "event": "tone", "ended": {"reason": "stopped"}}`)
}

func TestBatchesLandOnTheirFrameOrTime(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	g := d.game()
	for lead, late := int64(rate/2), int64(0); ; lead *= 2 { // again, with more lead, if the machine stalled
		clock, err := d.rpc.SyncClock(t.Context(), &pb.SyncClockRequest{})
		must(t, err)
		frame := clock.NextFrame + lead + 37
		byFrame, byTime := lines("play door"), lines("play door")
		byFrame.When = &pb.Batch_Frame{Frame: frame}
		byTime.When = &pb.Batch_UnixNanos{UnixNanos: clock.UnixNanos + (frame+4800-clock.Frame)*1e9/rate}
		g.send(byTime)
		g.send(byFrame)
		first, second := g.expect(`{"event": "door", "started": {}}`), g.expect(`{"event": "door", "started": {}}`)
		status := d.status()
		if status.Late > late {
			late = status.Late
			continue
		}
		if first.Frame != frame {
			t.Errorf("a batch for frame %d landed on %d", frame, first.Frame)
		}
		// An underrun steps the clock.
		if miss := second.Frame - frame - 4800; status.Underruns == 0 && max(miss, -miss) > 96 {
			t.Errorf("a batch for a time landed %d frames from it", miss)
		}
		return
	}
}

func TestRefusalsNameTheirPlaceAndSpareTheRest(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	g := d.game()
	batch := lines("play tonne", "set a", "start a tone", "set a freq=1s")
	batch.Messages, batch.Serial = append(batch.Messages, &pb.Message{}), 9
	g.send(batch)
	g.readUntil(func() bool { return len(g.unread.Refusals) == 4 })
	for i, want := range []struct {
		index  int32
		reason string
	}{{0, `did you mean "tone"`}, {1, "nothing to set"}, {3, "a frequency"}, {4, "empty"}} {
		if got := g.unread.Refusals[i]; got.Serial != 9 || got.Index != want.index || !strings.Contains(got.Reason, want.reason) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	d.hears(440, 0.25)
	d.await("refused", 4)
}

func TestInstancesFadeWhenTheirSessionEnds(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	d.send("start a door")
	polite, crashing := d.game(), d.game()
	polite.send(lines("start a tone"))
	crashing.send(lines("start a tone"))
	d.await("instances", 3)

	polite.send(lines("play nothing"))
	must(t, polite.stream.CloseSend())
	polite.readUntil(func() bool { return len(polite.unread.Refusals) == 1 })
	var err error
	for err == nil {
		_, err = polite.stream.Recv()
	}
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
	d.await("instances", 2)
	crashing.vanish()
	d.await("instances", 1)
	d.await("sessions", 0)
	d.hears(0, 0)
}

func TestAClientThatNeverReadsHoldsUpNobody(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	deaf := d.game()
	deaf.send(lines("start d door"))
	noise := lines(slices.Repeat([]string{"send d knock " + strings.Repeat("a", 200), "play nothing"}, 200)...)
	testrig.Eventually(t, "its notifications to overflow", func() bool {
		deaf.send(noise)
		return d.status().LostNotifications > 0 && d.status().Refused > 20000
	})

	deaf.send(lines("start a tone freq=500"))
	d.hears(500, 0.25)
	other := d.game()
	other.send(lines("start b door"))
	other.expect(`{"id": "b", "event": "door", "started": {}}`)
	deaf.readUntil(func() bool { return deaf.unread.LostRefusals > 0 })
}

func TestTextThatIsNotUTF8BreaksNoResponse(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	d.session("caf\xe9").send("/burble/start", "\xff", "door")
	d.await("instances", 1)
	status, err := d.rpc.Status(t.Context(), &pb.StatusRequest{ListInstances: true})
	must(t, err)
	if got := status.InstanceList[0]; got.Id != "\uFFFD" || got.Client != "caf\uFFFD" {
		t.Errorf("got %v", got)
	}
}

func TestDescribe(t *testing.T) {
	t.Parallel()
	got, err := serve(t, tones).rpc.Describe(t.Context(), &pb.DescribeRequest{})
	must(t, err)
	want := fromJSON(t, `{"name": "tone", "doc": "A plain tone.", "file": "main.burble",
		"params": [{"name": "freq", "unit": "Hz", "default_value": {"number": 440}, "range": {"min": 20, "max": 8000}}],
		"commands": [{"name": "ping", "args": [
			{"name": "word", "default_value": {"text": "x"}}, {"name": "n", "default_value": {"number": 1}}]}]}`, &pb.EventInfo{})
	tone := got.Events[slices.IndexFunc(got.Events, func(e *pb.EventInfo) bool { return e.Name == "tone" })]
	if !proto.Equal(tone, want) || got.Buses[0].Name != "master" {
		t.Errorf("got %v and the buses %v", tone, got.Buses)
	}
}

func TestReflectionAndHealth(t *testing.T) {
	t.Parallel()
	d := serve(t, tones)
	for _, service := range []string{"", "burble.v1.Burble"} {
		health, err := grpc_health_v1.NewHealthClient(d.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if err != nil || health.Status != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("the health of %q is %v, %v", service, health, err)
		}
	}
	stream, err := grpc_reflection_v1.NewServerReflectionClient(d.conn).ServerReflectionInfo(t.Context())
	must(t, err)
	must(t, stream.Send(fromJSON(t, `{"file_containing_symbol": "burble.v1.Burble"}`, &grpc_reflection_v1.ServerReflectionRequest{})))
	response, err := stream.Recv()
	must(t, err)
	var sent descriptorpb.FileDescriptorSet
	for _, encoded := range response.GetFileDescriptorResponse().GetFileDescriptorProto() {
		file := &descriptorpb.FileDescriptorProto{}
		must(t, proto.Unmarshal(encoded, file))
		sent.File = append(sent.File, file)
	}
	files, err := protodesc.NewFiles(&sent) // fails if an import is missing
	must(t, err)
	_, err = files.FindDescriptorByName("burble.v1.Burble.Session")
	must(t, err)
}
