package rpc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"burble/cmd/internal/host"
	pb "burble/proto/burble/v1"
)

func encode(t testing.TB, request string) []byte {
	var message pb.SessionRequest
	if err := protojson.Unmarshal([]byte(request), &message); err != nil {
		t.Fatal(err)
	}
	data, err := proto.Marshal(&message)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (in *intake) summary() string {
	text := fmt.Sprint(in.messages, in.places, in.batch.GetSerial(), in.batch.GetWhen())
	for _, r := range in.unread {
		text += fmt.Sprint(r.place, r.cause)
	}
	return text
}

// FuzzDecode holds the short cut for sets and moves to what the generated decoder makes of the same bytes.
func FuzzDecode(f *testing.F) {
	usual := encode(f, `{"name": "game", "batch": {"serial": 7, "frame": 99, "messages": [
		{"move": {"id": "a", "x": 1, "y": -2}}, {"move": {"id": "b", "z": 0}}, {"move": {}},
		{"set": {"id": "a", "params": [{"name": "rpm", "number": 900}, {"name": "load"}]}},
		{"set": {"id": "a", "params": [{"name": "rpm", "number": 1}, {"name": "surface", "text": "mud"}]}},
		{"set": {"id": "a", "params": [{"name": "rpm", "number": 2}]}, "at": {"grid": "bar"}},
		{}, {"line": "set a"}, {"stop": {"id": "a"}}, {"move": {"id": "é", "y": 3}}]}}`)
	f.Add(usual)
	f.Add(slices.Concat(usual, usual)) // pieces merge
	f.Add(slices.Concat(encode(f, `{"name": "first"}`), usual))
	for i := range usual {
		f.Add(usual[:i])
		for _, flip := range []byte{1, 8, 0x80} {
			damaged := slices.Clone(usual)
			damaged[i] ^= flip
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		quick, slow := intake{session: &host.Session{}}, intake{session: &host.Session{}}
		err, want := quick.decode(data), slow.decodeSlowly(data)
		if (err == nil) != (want == nil) {
			t.Fatalf("the error is %v, want %v", err, want)
		}
		if err == nil && quick.summary() != slow.summary() {
			t.Errorf("got  %s\nwant %s", quick.summary(), slow.summary())
		}
	})
}

func TestSetsAndMovesAreDecodedWithoutAllocatingForEach(t *testing.T) {
	batch := &pb.Batch{}
	for i := range 500 {
		params := []*pb.Param{{Name: "rpm", Value: &pb.Param_Number{Number: float64(i)}}}
		batch.Messages = append(batch.Messages,
			&pb.Message{Verb: &pb.Message_Move{Move: &pb.Move{Id: strconv.Itoa(i), X: math.Sin(float64(i))}}},
			&pb.Message{Verb: &pb.Message_Set{Set: &pb.Set{Id: strconv.Itoa(i), Params: params}}})
	}
	data, err := proto.Marshal(&pb.SessionRequest{Batch: batch})
	in := intake{session: &host.Session{}}
	allocations := testing.AllocsPerRun(5, func() { err = in.decode(data) })
	if err != nil || len(in.messages) != 1000 || allocations > 10 {
		t.Errorf("%d messages took %v allocations: %v", len(in.messages), allocations, err)
	}
}
