package sdk

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "burble/proto/burble/v1"
)

func TestHandWrittenMessagesDecodeAsProtobuf(t *testing.T) {
	e, want := encoder{next: place{serial: 300}}, &pb.Batch{Serial: 300}
	for size := 1; size < 200; size++ { // across the lengths that need a second byte
		name := strings.Repeat("a", size)
		e.move(name, &[3]float64{1, 0, -2.5})
		e.set(name, name, 0.1)
		want.Messages = append(want.Messages,
			&pb.Message{Verb: &pb.Message_Move{Move: &pb.Move{Id: name, X: 1, Z: new(-2.5)}}},
			setMessage(&Instance{id: name}, Number(name, 0.1)))
	}
	count := int(e.next.index)
	var got pb.SessionRequest
	if err := proto.Unmarshal(e.finish(nil), &got); err != nil || !proto.Equal(got.Batch, want) || count != len(want.Messages) {
		t.Errorf("%d messages decode as %v (%v)", count, &got, err)
	}
}

func TestAFrameOfSetsAndMovesAllocatesNothing(t *testing.T) {
	l := &link{}
	c := &Client{link: l}
	in := &Instance{client: c, id: "1", state: sounding}
	frame := func() {
		in.Move(1, 2, 3)
		in.Set("rpm", 900)
		c.Update()
		l.recycled, l.unsent = l.unsent[0], l.unsent[:0] // as the link's writer does
	}
	if allocations := testing.AllocsPerRun(100, frame); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
