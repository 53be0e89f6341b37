package rpc

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"burble/engine"
	pb "burble/proto/burble/v1"
)

// A game's traffic is nearly all sets and moves, and the generated decoder allocates five times for
// each. So those two are read here straight from the wire, when they are written the usual way.
// Everything else is left to that decoder.

// The tags that are read here. Each is one byte: a field's number, then its wire type.
const (
	delimited, fixed64 = byte(protowire.BytesType), byte(protowire.Fixed64Type)

	tagBatch   = 1<<3 | delimited // of SessionRequest
	tagMessage = 1<<3 | delimited // of Batch
	tagSet     = 4<<3 | delimited // of Message
	tagMove    = 5<<3 | delimited
	tagID      = 1<<3 | delimited // of Set and Move
	tagParam   = 2<<3 | delimited // of Set
	tagName    = 1<<3 | delimited // of Param
	tagNumber  = 2<<3 | fixed64
	tagX       = 2<<3 | fixed64 // of Move
	tagY       = 3<<3 | fixed64
	tagZ       = 4<<3 | fixed64
)

// codec is the usual one, except that it limits batches, and reads a session's request into an intake.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(grpcproto.Name)} }

func (c codec) Unmarshal(data mem.BufferSlice, into any) error {
	switch into.(type) {
	case *intake, *pb.SessionRequest, *pb.SendRequest:
	default:
		return c.CodecV2.Unmarshal(data, into)
	}
	buffer := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer buffer.Free()
	request := buffer.ReadOnlyData()
	if err := checkBatchSize(request); err != nil {
		return err
	}
	if in, ok := into.(*intake); ok {
		return in.decode(request)
	}
	return proto.Unmarshal(request, into.(proto.Message))
}

// decode takes in a SessionRequest, apart from its name.
func (in *intake) decode(request []byte) error {
	in.reset()
	whole := span(request) // the one copy, which IDs and names are cut from
	batch, ok := whole.field(tagBatch)
	if !ok {
		return in.decodeSlowly(request)
	}
	for {
		message, ok := batch.field(tagMessage)
		if !ok {
			break
		}
		if m, ok := in.decodeSetOrMove(message); ok {
			in.add(m, nil)
			continue
		}
		var other pb.Message
		if err := proto.Unmarshal([]byte(message), &other); err != nil {
			return err
		}
		in.add(in.translate(&other))
	}
	// Pieces of a protobuf message merge, so whatever is left of each can be read on its own.
	var rest pb.SessionRequest
	rest.Batch = &pb.Batch{}
	if err := proto.Unmarshal([]byte(batch), rest.Batch); err != nil {
		return err
	}
	if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal([]byte(whole), &rest); err != nil {
		return err
	}
	in.take(rest.Batch)
	return nil
}

func (in *intake) decodeSlowly(data []byte) error {
	var request pb.SessionRequest
	err := proto.Unmarshal(data, &request)
	in.take(request.Batch)
	return err
}

func (in *intake) decodeSetOrMove(message span) (m engine.Message, ok bool) {
	if move, ok := message.field(tagMove); ok {
		first, id := len(in.values), move.name(tagID)
		x, _ := move.number(tagX)
		y, _ := move.number(tagY)
		in.values = append(in.values, engine.Number(x), engine.Number(y))
		if z, ok := move.number(tagZ); ok {
			in.values = append(in.values, engine.Number(z))
		}
		return engine.Message{Verb: engine.Move, ID: id, Args: in.values[first:]}, move.empty() && message.empty()
	}
	set, ok := message.field(tagSet)
	first, id := len(in.params), set.name(tagID)
	for ok && !set.empty() {
		var param span
		param, ok = set.field(tagParam)
		name := param.name(tagName)
		number, _ := param.number(tagNumber)
		in.params, ok = append(in.params, engine.Param{Name: name, Value: engine.Number(number)}), ok && param.empty()
	}
	return engine.Message{Verb: engine.Set, ID: id, Params: in.params[first:]}, ok && message.empty()
}

// span is the unread part of a message. Its methods read the next field if it has the tag and is
// sound, and otherwise nothing.
type span string

func (s *span) empty() bool { return *s == "" }

func (s *span) field(tag byte) (span, bool) {
	text := *s
	if len(text) < 2 || text[0] != tag {
		return "", false
	}
	length, size := uint64(text[1]), 1
	if length >= 0x80 {
		length, size = protowire.ConsumeVarint([]byte(text[1:min(len(text), 1+binary.MaxVarintLen64)]))
	}
	if size < 0 || length > uint64(len(text)-1-size) {
		return "", false
	}
	text = text[1+size:]
	*s = text[length:]
	return text[:length], true
}

func (s *span) name(tag byte) string {
	before := *s
	field, _ := s.field(tag)
	if !utf8.ValidString(string(field)) {
		*s = before
	}
	return string(field)
}

func (s *span) number(tag byte) (float64, bool) {
	const size = 1 + 8
	text := *s
	if len(text) < size || text[0] != tag {
		return 0, false
	}
	*s = text[size:]
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(text[1:size]))), true
}
