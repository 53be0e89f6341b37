package sdk

import (
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "burble/proto/burble/v1"
)

// The tags of the fields that are written by hand. The generated code allocates for every message.
const (
	delimited, fixed64 = byte(protowire.BytesType), byte(protowire.Fixed64Type)

	tagBatch   = 1<<3 | delimited // of SessionRequest
	tagMessage = 1<<3 | delimited // of Batch
	tagSerial  = 4<<3 | byte(protowire.VarintType)
	tagSet     = 4<<3 | delimited // of Message
	tagMove    = 5<<3 | delimited
	tagID      = 1<<3 | delimited // of Set and Move
	tagParam   = 2<<3 | delimited // of Set
	tagName    = 1<<3 | delimited // of Param
	tagNumber  = 2<<3 | fixed64   // of Param; and x of Move, which y and z follow

	numberSize   = 1 + 8
	maxShortName = 256
)

// encoder writes one batch at a time in protobuf's wire format.
type encoder struct {
	messages []byte
	next     place
}

func fieldSize(content int) int { return 1 + protowire.SizeBytes(content) }

func open(b []byte, tag byte, size int) []byte {
	return protowire.AppendVarint(append(b, tag), uint64(size))
}

func (e *encoder) begin(verb byte, id string, rest int) []byte {
	e.next.index++
	size := fieldSize(len(id)) + rest
	b := open(open(e.messages, tagMessage, fieldSize(size)), verb, size)
	return protowire.AppendString(append(b, tagID), id)
}

// move is the hottest path, so it writes the lengths as single bytes. An ID that is too long for
// that, as only a bus's can be, goes the general way.
func (e *encoder) move(id string, position *[3]float64) {
	var numbers [3 * numberSize]byte
	for axis, value := range position {
		numbers[axis*numberSize] = tagNumber + byte(axis)<<3
		binary.LittleEndian.PutUint64(numbers[axis*numberSize+1:], math.Float64bits(value))
	}
	if size := 2 + len(id) + len(numbers); size+2 < 1<<7 {
		e.next.index++
		b := append(e.messages, tagMessage, byte(size+2), tagMove, byte(size), tagID, byte(len(id)))
		e.messages = append(append(b, id...), numbers[:]...)
	} else {
		e.messages = append(e.begin(tagMove, id, len(numbers)), numbers[:]...)
	}
}

func (e *encoder) set(id, name string, value float64) {
	size := fieldSize(len(name)) + numberSize
	b := open(e.begin(tagSet, id, fieldSize(size)), tagParam, size)
	b = protowire.AppendString(append(b, tagName), name)
	e.messages = protowire.AppendFixed64(append(b, tagNumber), math.Float64bits(value))
}

func (e *encoder) message(message *pb.Message) error {
	size := proto.Size(message)
	if size > maxMessage {
		return fmt.Errorf("a message has %d bytes; the limit is %d", size, maxMessage)
	}
	b, err := proto.MarshalOptions{}.MarshalAppend(open(e.messages, tagMessage, size), message)
	if err == nil {
		e.messages = b
		e.next.index++
	}
	return err
}

// finish appends the batch to request as a SessionRequest, and begins the next.
func (e *encoder) finish(request []byte) []byte {
	batch := protowire.AppendVarint(append(e.messages, tagSerial), e.next.serial)
	e.messages, e.next = batch[:0], place{serial: e.next.serial + 1}
	return protowire.AppendBytes(append(request, tagBatch), batch)
}
